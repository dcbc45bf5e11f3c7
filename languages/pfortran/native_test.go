package pfortran_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gongbench/gong/languages/pfortran"
)

func need(t testing.TB, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("it needs", program)
		}
	}
}

func command(t testing.TB, words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	c := exec.CommandContext(ctx, words[0], words[1:]...)
	c.Dir, c.WaitDelay, c.Stderr = t.TempDir(), time.Second, new(strings.Builder)
	// These let Open MPI run in a container with few cores, and mean nothing to other libraries.
	c.Env = append(c.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
		"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
		"OMPI_MCA_pml=ob1", "GFORTRAN_UNBUFFERED_PRECONNECTED=y")
	return c
}

func output(t testing.TB, c *exec.Cmd, input string) string {
	t.Helper()
	c.Stdin = strings.NewReader(input)
	printed, err := c.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", c, err, printed, c.Stderr)
	}
	return string(printed)
}

// build compiles free-form Fortran, and returns the program's path.
func build(t testing.TB, text string, compiler ...string) string {
	t.Helper()
	c := command(t, append(compiler, "-o", "program", "program.f90")...)
	must(t, os.WriteFile(filepath.Join(c.Dir, "program.f90"), []byte(text), 0o666))
	output(t, c, "")
	return filepath.Join(c.Dir, "program")
}

func (tr trial) translated(t testing.TB, flags ...string) string {
	t.Helper()
	program, err := pfortran.Compile(tr.Source, pfortran.Auto)
	must(t, err)
	return build(t, program.Translate(), append([]string{"mpif90"}, flags...)...)
}

func mpirun(t testing.TB, p int, program string) *exec.Cmd {
	return command(t, "mpirun", "-n", strconv.Itoa(p), program)
}

func TestTranslations(t *testing.T) {
	if need(t, "gfortran", "mpif90", "mpirun"); testing.Short() {
		t.Skip("it compiles every sample")
	}
	for _, name := range sampleNames(t) {
		if s := readSample(t, name); s.failure == "" {
			t.Run(name, func(t *testing.T) {
				program := s.translated(t, "-std=f2018", "-fcheck=bounds")
				if got := output(t, mpirun(t, s.p, program), s.Input); got != s.output {
					t.Errorf("it prints:\n%s\nwant:\n%s", got, s.output)
				}
			})
		}
	}
}
