package clustertest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gongbench/gong/cli"
	"github.com/gongbench/gong/kernels/suite"
)

const (
	enableVariable = "GONG_CLUSTER_TESTS"
	// scratchVariable names a folder that lasts as long as the tests, and is set only inside the sandbox.
	scratchVariable = "CLUSTERTEST_SCRATCH"
)

// programs are what the test binary becomes under other names.
var programs = map[string]func(){
	"gong":   func() { cli.Main(suite.All()...) },
	"idle":   idleMain,
	"ring":   ringMain,
	"rounds": roundsMain,
}

var (
	scratch   string
	sandboxed bool
)

func TestMain(m *testing.M) {
	if main := programs[filepath.Base(os.Args[0])]; main != nil {
		main()
	}
	status, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func runTests(m *testing.M) (status int, err error) {
	executable, err := os.Executable()
	if err != nil {
		return 0, err
	}
	if scratch, sandboxed = os.LookupEnv(scratchVariable); !sandboxed {
		if scratch, err = os.MkdirTemp("", "cluster"); err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
		if os.Getenv(enableVariable) == "1" && os.Geteuid() == 0 {
			return runInSandbox(executable)
		}
	}
	for name := range programs {
		err = errors.Join(err, os.Symlink(executable, filepath.Join(scratch, name)))
	}
	for name, value := range map[string]string{
		"PATH": scratch + ":" + os.Getenv("PATH") + ":/usr/sbin", "TMPDIR": scratch, "GORACE": "atexit_sleep_ms=0",
		"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
		"SLURM_CONF": filepath.Join(scratch, "slurm.conf"),
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if sandboxed {
		err = errors.Join(err, shell("mount --make-rprivate / && mount -t proc proc /proc && ip link set lo up"))
	}
	if err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// runInSandbox runs the tests again with a network, processes, mounts and a host name of their own.
func runInSandbox(executable string) (int, error) {
	// The shell is process 1, and reaps the daemons' orphans.
	cmd := exec.Command("sh", append([]string{"-c", `"$@"; exit $?`, "sh", executable}, os.Args[1:]...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), scratchVariable+"="+scratch), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWUTS,
		Pdeathsig:  syscall.SIGKILL,
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, fmt.Errorf("making the cluster's namespaces: %w", err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

func shell(format string, args ...any) error {
	script := fmt.Sprintf(format, args...)
	if output, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, output)
	}
	return nil
}

// need skips the test unless each "program (Debian package)" is installed.
func need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(strings.Fields(program)[0]); err != nil {
			t.Skipf("needs %s", program)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
