package pmpi

import (
	"os/exec"
	"testing"

	"github.com/gongbench/gong/record/internal/cbuild"
)

func TestCompilesWithoutWarnings(t *testing.T) {
	t.Setenv(cbuild.CacheVariable, t.TempDir())
	for _, mpicc := range []string{"mpicc.openmpi", "mpicc.mpich"} {
		t.Run(mpicc, func(t *testing.T) {
			if _, err := exec.LookPath(mpicc); err != nil {
				t.Skip("needs", mpicc)
			}
			build, err := newBuild(mpicc)
			if err != nil {
				t.Fatal(err)
			}
			build.Args = append(build.Args, "-Wall", "-Wextra", "-Werror", "-fsyntax-only")
			if _, err := build.Folder(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}
