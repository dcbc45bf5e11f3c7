package bsplib_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/record/bsplib"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gong": func() { cli.Main(suite.All()...) }})
}

func TestScripts(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler")
	}
	built, source := t.TempDir(), must(filepath.Abs("."))
	t.Setenv("GONG_CACHE", filepath.Join(built, "cache"))
	strict := []string{"-Wall", "-Wextra", "-Werror", "-O1"}
	for _, args := range [][]string{
		{"runtime/runtime.c", "-fsyntax-only"},
		{"testdata/scenes.c", "-fno-strict-aliasing", "-o", filepath.Join(built, "scenes")},
	} {
		line := must(bsplib.Compilation{Args: slices.Concat(strict, args)}.Command(t.Context()))
		if output, err := exec.Command(line[0], line[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, output)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GONG_CACHE", os.Getenv("GONG_CACHE"))
			env.Setenv("SOURCE", source)
			// A name of its own lets each script look for its stray processes.
			return os.Link(filepath.Join(built, "scenes"), filepath.Join(env.WorkDir, "scenes"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"mistake": mistake, "costs": costs, "nostrays": noStrays},
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mistake plays a scene on both transports, and wants status 1 and one line that begins with the scene's own:
// mistake SCENE TEXT
func mistake(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.Split(ts.ReadFile(filepath.Join(ts.Getenv("SOURCE"), "testdata/scenes.c")), "\n")
	line := 1 + slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "static void "+args[0]+"(") })
	for _, transport := range []string{"shm", "tcp"} {
		err := ts.Exec("gong", "bsprun", "--p", "3", "--timeout", "1m", "--transport", transport, "./scenes", args[0])
		said, site := ts.ReadFile("stderr"), fmt.Sprintf("testdata/scenes.c:%d", line)
		if fmt.Sprint(err) != "exit status 1" || !strings.HasPrefix(said, "testdata/scenes.c:") ||
			!strings.Contains(said, site) || !strings.Contains(said, args[1]) || strings.Count(said, "\n") != 1 {
			ts.Fatalf("on %s: %v, want status 1 and a line with %s and %q", transport, err, site, args[1])
		}
		noStrays(ts, false, nil)
	}
}

// costs compares a report's counts, and the h out and in of each line, with a text: costs FILE TEXT
func costs(ts *testscript.TestScript, _ bool, args []string) {
	var report struct {
		Counts struct{ H, S int }
		Lines  []bsplib.Cost
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &report))
	got := fmt.Sprintf("H=%d S=%d", report.Counts.H, report.Counts.S)
	for _, line := range report.Lines {
		got += fmt.Sprintf(" %d/%d", line.Out, line.In)
	}
	if got != args[1] {
		ts.Fatalf("the costs are %s, want %s", got, args[1])
	}
}

// noStrays waits until no process runs this script's copy of the scenes. It finds none without Linux's /proc.
func noStrays(ts *testscript.TestScript, _ bool, _ []string) {
	ours := func(link string) bool {
		program, _ := os.Readlink(link)
		return program == ts.MkAbs("scenes")
	}
	for deadline := time.Now().Add(time.Minute); slices.ContainsFunc(must(filepath.Glob("/proc/*/exe")), ours); {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			ts.Fatalf("a rank is still running")
		}
	}
}
