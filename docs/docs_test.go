// Package docs_test keeps the manual true. development.md describes the blocks that it runs and compares.
package docs_test

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
)

const module = "github.com/gongbench/gong"

// TestMain puts the commands on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"gong":    func() { cli.Main(suite.All()...) },
		"predict": func() { cli.Predict(suite.All()...) },
	})
}

func TestLinksResolve(t *testing.T) {
	eachPage(t, func(t *testing.T, path string, p page) {
		for _, link := range p.links {
			address, err := url.Parse(link)
			must(t, err)
			if address.IsAbs() {
				continue
			}
			target := path
			if address.Path != "" {
				target = filepath.Join(filepath.Dir(path), address.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("the link %s is broken: %v", link, err)
			} else if address.Fragment != "" && filepath.Ext(target) == ".md" && !readPage(t, target).anchors[address.Fragment] {
				t.Errorf("the link %s names no heading", link)
			}
		}
	})
}

func TestExamplesAreShownAsTheyAre(t *testing.T) {
	eachPage(t, func(t *testing.T, _ string, p page) {
		for _, b := range p.blocks {
			if path, ok := b.example(); ok && b.content != read(t, filepath.Join(root, path)) {
				t.Errorf("the page's copy of %s differs from the file", path)
			}
		}
	})
}

// example returns the path of the program that the block shows, if it shows one.
func (b block) example() (path string, ok bool) {
	path = strings.TrimPrefix(b.option, "file=")
	return path, strings.HasPrefix(path, "examples/") || strings.HasPrefix(path, "kernels/")
}

func TestCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the examples, and runs every command of the manual")
	}
	examples := buildExamples(t)
	eachPage(t, func(t *testing.T, _ string, p page) {
		folder, output := t.TempDir(), ""
		for _, b := range p.blocks {
			if name, ok := strings.CutPrefix(b.option, "file="); ok {
				must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
				must(t, os.WriteFile(filepath.Join(folder, name), []byte(b.content), 0o666))
			}
		}
		tested := []string{"gong", "predict"}
		for _, example := range examples {
			must(t, os.Symlink(example, filepath.Join(folder, filepath.Base(example))))
			tested = append(tested, "./"+filepath.Base(example))
		}
		for _, b := range p.blocks {
			switch {
			case b.language == "sh" && b.option == "":
				output = ""
				for line := range strings.Lines(strings.ReplaceAll(b.content, "\\\n", "")) {
					if program, _, _ := strings.Cut(strings.TrimSpace(line), " "); slices.Contains(tested, program) {
						output += run(t, folder, "sh", "-c", line)
					}
				}
			case b.option == "checked":
				if line, found := firstMissing(b.content, output); found {
					t.Errorf("the page shows %q, but the commands print:\n%s", line, output)
				}
			}
		}
	})
}

// buildExamples builds them in a module of their own, as a user would, and returns the programs' paths.
func buildExamples(t *testing.T) []string {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(root, "examples"))))
	// Our requirements and checksums spare the module a download.
	for _, name := range []string{"go.mod", "go.sum"} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(read(t, filepath.Join(root, name))), 0o666))
	}
	clone, err := filepath.Abs(root)
	must(t, err)
	run(t, folder, "go", "mod", "edit", "-module=student", "-require="+module+"@v0.0.0", "-replace="+module+"="+clone)
	run(t, folder, "go", "build", "-buildvcs=false", "-o", "bin/", "./...")
	programs, err := filepath.Glob(filepath.Join(folder, "bin", "*"))
	must(t, err)
	return programs
}

// run returns what a command writes to standard output and standard error.
func run(t *testing.T, folder string, command ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.WaitDelay = folder, time.Second
	process.Env = append(process.Environ(), "GOPROXY=off", "GOWORK=off")
	start := time.Now()
	output, err := process.CombinedOutput()
	line := strings.TrimSpace(strings.Join(command, " "))
	if t.Logf("%.1f s: %s", time.Since(start).Seconds(), line); err != nil {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

var rule = regexp.MustCompile(`-{2,}`)

// firstMissing looks for the excerpt's lines, whole and in order, in the output. The widths of columns do not matter.
func firstMissing(excerpt, output string) (line string, found bool) {
	squeeze := func(line string) string { return strings.Join(strings.Fields(rule.ReplaceAllString(line, " ")), " ") }
	rest := strings.Split(output, "\n")
	for line := range strings.Lines(excerpt) {
		if squeeze(line) == "" {
			continue
		}
		at := slices.IndexFunc(rest, func(printed string) bool { return squeeze(printed) == squeeze(line) })
		if at < 0 {
			return line, true
		}
		rest = rest[at+1:]
	}
	return "", false
}

func TestAnExcerptMustMatchInOrder(t *testing.T) {
	const output = "p  time\n-  ----\n2    10\n4     5\n"
	for excerpt, wrong := range map[string]bool{"p time\n4 5\n": false, "4 5\n2 10\n": true, "2 1\n": true, "4 -5\n": true} {
		if _, found := firstMissing(excerpt, output); found != wrong {
			t.Errorf("%q: refused is %v, want %v", excerpt, found, wrong)
		}
	}
}
