package record

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/gongbench/gong/record/internal/cbuild"
)

// asRecorder makes the test binary stand in for gong record. Its value is the compiler wrapper.
const asRecorder = "GONG_TEST_MPICC"

func TestMain(m *testing.M) {
	if mpicc := os.Getenv(asRecorder); mpicc != "" {
		options := Options{Out: "run.trace", MPICC: mpicc, Force: os.Getenv("GONG_TEST_FORCE") != ""}
		fmt.Fprintln(os.Stderr, Exec(context.Background(), options, os.Args[1:]))
		os.Exit(2)
	}
	cache, err := os.MkdirTemp("", "gong-cache")
	if err != nil || os.Setenv(cbuild.CacheVariable, cache) != nil {
		panic(err)
	}
	defer os.RemoveAll(cache) //nolint:errcheck // Only temporary files stay behind.
	m.Run()
}

// An mpi is one of Debian's libraries, by the suffix of its commands.
type mpi string

func (m mpi) command(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name + "." + string(m))
	if err != nil || runtime.GOOS != "linux" {
		t.Skipf("needs Linux and %s.%s", name, m)
	}
	return path
}

func underEachMPI(t *testing.T, test func(*testing.T, mpi)) {
	t.Parallel()
	for _, m := range []mpi{"openmpi", "mpich"} {
		t.Run(string(m), func(t *testing.T) { test(t, m) })
	}
}

func (m mpi) compile(t testing.TB, wrapper, source string, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	args := append([]string{"-g", "-o", program, filepath.Join("testdata", source)}, flags...)
	if out, err := exec.Command(m.command(t, wrapper), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// A run is a recorded command that has ended.
type run struct {
	trace, stdout, stderr string
	status                int
}

// onLoopback keeps both libraries to shared memory and the loopback interface.
var onLoopback = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
	"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_mpi_yield_when_idle=1",
	"OMPI_MCA_hwloc_base_binding_policy=none", "OMPI_MCA_ess_singleton_isolated=1", "UCX_TLS=self,sm", "HYDRA_IFACE=lo",
}

// record runs a command in the folder. With 0 ranks it uses no launcher.
func (m mpi) record(t testing.TB, folder string, ranks int, environment []string, command ...string) run {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	command = append([]string{self}, command...)
	if ranks > 0 {
		command = append([]string{m.command(t, "mpirun"), "-n", strconv.Itoa(ranks)}, command...)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &stdout, &stderr
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	// Launchers that start together would otherwise race for one session folder.
	own := []string{asRecorder + "=" + m.command(t, "mpicc"), "OMPI_MCA_orte_tmpdir_base=" + folder}
	cmd.Env = slices.Concat(os.Environ(), onLoopback, own, environment)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return run{filepath.Join(folder, "run.trace"), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// open checks the run's exit status, and returns its recording.
func (r run) open(t testing.TB, status int) *Recording {
	t.Helper()
	if r.status != status {
		t.Fatalf("exit status %d, want %d\n%s%s", r.status, status, r.stdout, r.stderr)
	}
	recording, err := Open(t.Context(), r.trace)
	must(t, err)
	return recording
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
