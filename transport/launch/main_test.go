package launch_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// programVariable turns the test binary into a user's program.
const programVariable = "LAUNCH_TEST_PROGRAM"

var mischiefFlag = pflag.String("mischief", "", "what rank 1 does wrong")

func ownProgram(ep transport.Endpoint) {
	ep.Charge(models.Work{Step: "think", Operations: 90})
	fmt.Printf("rank %d of %d got %d\n", ep.Rank(), ep.Size(), pass(ep, ep.Rank()))
	switch *mischiefFlag {
	case "":
	case "input":
		_, _ = io.Copy(io.Discard, os.Stdin) // only its end matters
		ep.Barrier(0)
	default:
		misbehave(ep, *mischiefFlag)
	}
}

func program(t *testing.T, args string) *exec.Cmd {
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), executable, strings.Fields(args)...)
	cmd.Env, cmd.Dir = append(os.Environ(), programVariable+"=1", "GORACE=atexit_sleep_ms=0"), t.TempDir()
	return cmd
}

func TestOwnProgram(t *testing.T) {
	for _, c := range []struct {
		args                 string
		status               int
		stdout, stderr, file string
	}{
		{args: "--p 3", stdout: "rank 0 of 3 got 2"},
		{args: "--p 3 --transport TCP --topology ring --delay 300us", stdout: "rank 2 of 3 got 1"},
		{args: "--p 4 --transport sim", stdout: "rank 3 of 4",
			stderr: "Parallel time    100\nSequential time  360\nSpeed-up         3.60 on 4 ranks"},
		{args: "--p 4 --transport sim --topology line --delay 20", stderr: "Parallel time    150"},
		{args: "--p 100 --transport sim", stderr: "The other 36 ranks have utilisations from 90.0% to 90.0%"},
		{args: "--p 2 --transport tcp --profile cpu.prof", stderr: "waiting", file: "cpu.prof"},
		{args: "--p 2 --transport tcp --trace run.trace", file: "run.trace"},
		{args: "--help", stdout: "--mischief"},
		{args: "--p 2 --transport tcp --mischief panic", status: 1, stderr: "rank 1 at launch_test.go"},
		{args: "--p 2 --transport tcp --mischief freeze --silence 2s", status: 1, stderr: "rank 1 has been silent"},
		{args: "--p 3 --mischief wait --timeout 300ms", status: 1, stderr: "timed out"},
		{args: "--p 0", status: 2, stderr: "at least one rank"},
		{args: "--ranks 2", status: 2, stderr: "unknown flag: --ranks"},
		{args: "--g 10", status: 2, stderr: "--transport sim"},
		{args: "--delay 10", status: 2, stderr: "needs a unit"},
		{args: "--silence 1ms", status: 2, stderr: "too short"},
		{args: "--interface lo", status: 2, stderr: "only under mpiexec or srun"},
		{args: "--placement spread", status: 2, stderr: "only to the ranks of mpiexec or srun"},
		{args: "--trace .", status: 2, stderr: "cannot write"},
	} {
		t.Run(c.args, func(t *testing.T) {
			t.Parallel()
			cmd := program(t, c.args)
			var stdout, stderr strings.Builder
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			err := cmd.Run()
			if cmd.ProcessState.ExitCode() != c.status || !strings.Contains(stdout.String(), c.stdout) ||
				!strings.Contains(stderr.String(), c.stderr) || strings.Contains(stderr.String(), "[running]") {
				t.Errorf("want %+v, got %v\n%s%s", c, err, &stdout, &stderr)
			}
			if _, err := os.Stat(filepath.Join(cmd.Dir, c.file)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestStoppedParentGoesOnWhenContinued(t *testing.T) {
	t.Parallel()
	cmd := program(t, "--p 2 --transport tcp --mischief input --silence 3s --timeout 3s")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil || cmd.Process.Signal(syscall.SIGSTOP) != nil {
		t.Fatal("the program ended early: ", err)
	}
	time.Sleep(3500 * time.Millisecond)
	if err := errors.Join(cmd.Process.Signal(syscall.SIGCONT), input.Close(), cmd.Wait()); err != nil {
		t.Errorf("%v\n%s", err, &stderr)
	}
}

func TestShellOfAnInteractiveStepIsNoLauncher(t *testing.T) {
	const step = "SLURM_STEP_NUM_TASKS=4 SLURM_STEP_NUM_NODES=1 SLURM_JOB_ID=7 SLURM_STEP_NODELIST=localhost "
	for variables, want := range map[string]struct {
		output    string
		cancelled bool
	}{
		"SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_PTY_PORT=40000": {"rank 1 of 2 got 0", false},
		"SLURM_PROCID=1 SLURM_STEP_ID=0 SLURM_PTY_PORT=40000": {"left running", false},
		"SLURM_PROCID=0 SLURM_STEP_ID=4294967290":             {"left running", false},
		"SLURM_PROCID=0":                 {"left running", false},
		"SLURM_PROCID=0 SLURM_STEP_ID=0": {"never joined", true},
	} {
		t.Run(variables, func(t *testing.T) {
			t.Parallel()
			cmd := program(t, "--p 2 --silence 1s")
			if err := os.WriteFile(filepath.Join(cmd.Dir, "scancel"), []byte("#!/bin/sh\n: >called\n"),
				0o755); err != nil {
				t.Fatal(err)
			}
			cmd.Env = append(append(cmd.Env, "PATH="+cmd.Dir, "TMPDIR=."), strings.Fields(step+variables)...)
			output, _ := cmd.CombinedOutput() // the output says more
			_, err := os.Stat(filepath.Join(cmd.Dir, "called"))
			if !strings.Contains(string(output), want.output) || (err == nil) != want.cancelled {
				t.Errorf("want %+v, got %v\n%s", want, err, output)
			}
		})
	}
}

// Every rank holds standard output, so it ends only when all have exited.
func TestNoRankOutlivesItsParent(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGINT: 130, syscall.SIGTERM: 130} {
		cmd := program(t, "--p 3 --transport tcp --mischief wait")
		pipe, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start the program: ", err)
		}
		stdout := bufio.NewReader(pipe)
		if _, err := stdout.ReadString('\n'); err != nil || cmd.Process.Signal(signal) != nil {
			t.Fatal("the program ended early: ", err)
		}
		if _, err := io.Copy(io.Discard, stdout); err != nil {
			t.Error(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status {
			t.Errorf("after %v: %v, want status %d", signal, err, status)
		}
	}
}
