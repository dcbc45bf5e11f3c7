package cbuild

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/gongbench/gong/internal/usage"
)

// fakeBuild has a shell script for a compiler. It also returns a count of the script's runs.
func fakeBuild(t *testing.T, script string) (Build, func() int) {
	t.Setenv(CacheVariable, t.TempDir())
	compiler := filepath.Join(t.TempDir(), "cc")
	if err := os.WriteFile(compiler, []byte("#!/bin/sh\necho >> \"$0.log\"\n"+script), 0o777); err != nil {
		t.Fatal(err)
	}
	build := Build{
		Name: "toy", Compiler: compiler, Remedy: "install one",
		Files: map[string][]byte{"a.c": []byte("one")}, Args: []string{"a.c", "out"},
	}
	return build, func() int {
		log, _ := os.ReadFile(compiler + ".log")
		return len(log)
	}
}

func TestCompilesOnceForEachSource(t *testing.T) {
	build, runs := fakeBuild(t, `cp "$1" "$2"`)
	for i, source := range []string{"one", "two"} {
		build.Files["a.c"] = []byte(source)
		var callers errgroup.Group
		for range 8 {
			callers.Go(func() error {
				folder, err := build.Folder(t.Context())
				if out, _ := os.ReadFile(filepath.Join(folder, "out")); string(out) != source {
					t.Errorf("built %q from %q", out, source)
				}
				return err
			})
		}
		if err := callers.Wait(); err != nil || runs() != i+1 {
			t.Fatalf("%d sources took %d runs of the compiler: %v", i+1, runs(), err)
		}
	}
}

func TestFailureIsExplainedAndNotCached(t *testing.T) {
	build, runs := fakeBuild(t, "echo no mpi.h; exit 1")
	for range 2 {
		_, err := build.Folder(t.Context())
		if !usage.Is(err) || !strings.Contains(err.Error(), "install one\nno mpi.h") {
			t.Errorf("got %v", err)
		}
	}
	if runs() != 2 {
		t.Errorf("the compiler ran %d times", runs())
	}
	build.Compiler += "-absent"
	if _, err := build.Folder(t.Context()); !usage.Is(err) || !strings.Contains(err.Error(), "cc-absent: install one") {
		t.Errorf("got %v", err)
	}
}
