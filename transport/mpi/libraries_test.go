//go:build !mpi

package mpi

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
)

func TestAbsentTransportSaysHowToGetIt(t *testing.T) {
	if _, err := Join(); !usage.Is(err) || !strings.Contains(err.Error(), "make build TAGS=mpi") {
		t.Errorf("got %v", err)
	}
}

// TestLibraries builds this package's other tests with each MPI library, and runs them under its launcher.
func TestLibraries(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, library := range []struct {
		packages, compiler string
		launcher           []string
	}{
		{"libopenmpi-dev", "mpicc.openmpi",
			[]string{"mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"}},
		{"libmpich-dev", "mpicc.mpich", []string{"mpiexec.hydra"}},
	} {
		t.Run(library.compiler, func(t *testing.T) {
			for _, program := range []string{library.compiler, library.launcher[0]} {
				if _, err := exec.LookPath(program); err != nil {
					t.Skipf("needs %s (Debian: %s)", program, library.packages)
				}
			}
			tests := filepath.Join(t.TempDir(), "mpi.test")
			build := exec.CommandContext(t.Context(), "go", "test", "-c", "-tags", "mpi", "-o", tests)
			build.Env = append(os.Environ(), "CGO_ENABLED=1", "CC="+library.compiler)
			if output, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			arguments := append(library.launcher[1:], "-n", "3", tests, "-test.timeout", "2m")
			output, err := exec.CommandContext(t.Context(), library.launcher[0], arguments...).CombinedOutput()
			if err != nil || strings.Count(string(output), "PASS") != 3 {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
