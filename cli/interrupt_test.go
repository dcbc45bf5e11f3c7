package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gongbench/gong/results"
)

func TestInterruptedBenchKeepsItsSamplesAndResumes(t *testing.T) {
	for _, c := range []struct {
		name, transport string
		signal          syscall.Signal
		// to is "all", as from a terminal, "command" or "rank 1".
		to     string
		status int
		says   string
	}{
		{"Ctrl-C", "tcp", syscall.SIGINT, "all", 130, "--resume"},
		{"SIGTERM", "goroutine", syscall.SIGTERM, "command", 130, "--resume"},
		{"kill -9", "tcp", syscall.SIGKILL, "command", -1, ""},
		{"killed rank", "tcp", syscall.SIGKILL, "rank 1", 1, "rank 1 (pid"},
		{"killed goroutines", "goroutine", syscall.SIGKILL, "rank 1", 1, "was killed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := newHeldBench(t, c.transport)
			cmd, output := b.command()
			must(t, cmd.Start())
			rank := b.awaitHeld()
			saved := read(b.path("run.jsonl"))
			if second, refusal := b.command("--resume"); second.Run() == nil || !strings.Contains(refusal.String(), "another run is writing") {
				t.Errorf("a second run on the file said: %s", refusal)
			}

			pids := map[string]int{"all": -cmd.Process.Pid, "command": cmd.Process.Pid, "rank 1": rank}
			must(t, syscall.Kill(pids[c.to], c.signal))
			// Every rank inherits the output's pipe, so Wait returns only once none is left.
			late := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
			_ = cmd.Wait() // the state says more
			if !late.Stop() || cmd.ProcessState.ExitCode() != c.status || !strings.Contains(output.String(), c.says) {
				t.Fatalf("it ended late, or with %v:\n%s", cmd.ProcessState, output)
			}
			// A run that can still write says why it stopped.
			left := read(b.path("run.jsonl"))
			added, kept := strings.CutPrefix(left, saved)
			if stopped := strings.HasPrefix(added, `{"stop":`); !kept || stopped != (c.status > 0) {
				t.Errorf("the file was:\n%s\nand is:\n%s", saved, left)
			}
			b.resumeAfterTornWrite(left)
		})
	}
}

// A heldBench is a folder in which bench stops after its first sample, until the file hold is removed.
type heldBench struct {
	t                 *testing.T
	folder, transport string
}

const heldSamples = 3

func newHeldBench(t *testing.T, transport string) heldBench {
	b := heldBench{t, t.TempDir(), transport}
	must(t, os.WriteFile(b.path("hold"), []byte("on"), 0o644))
	return b
}

func (b heldBench) path(name string) string { return filepath.Join(b.folder, name) }

func (b heldBench) command(more ...string) (*exec.Cmd, *bytes.Buffer) {
	args := strings.Fields("bench --kernel trouble --variant held --p 2 --n 1,2 --out run.jsonl --samples " + strconv.Itoa(heldSamples))
	cmd, output := exec.CommandContext(b.t.Context(), "trouble", slices.Concat(args, []string{"--transport", b.transport}, more)...), new(bytes.Buffer)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = b.folder, output, output, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd, output
}

func (b heldBench) awaitHeld() (pid int) {
	for deadline := time.Now().Add(2 * time.Minute); pid == 0; time.Sleep(10 * time.Millisecond) {
		if pid, _ = strconv.Atoi(read(b.path("held"))); time.Now().After(deadline) {
			b.t.Fatalf("no rank was held; the file is:\n%s", read(b.path("run.jsonl")))
		}
	}
	return pid
}

func (b heldBench) resumeAfterTornWrite(saved string) {
	must(b.t, os.WriteFile(b.path("run.jsonl"), []byte(saved+`{"sample":{"cell":0,"launch":0,"sec`), 0o644))
	must(b.t, os.Remove(b.path("hold")))
	if cmd, output := b.command("--resume"); cmd.Run() != nil {
		b.t.Fatalf("resuming:\n%s", output)
	}
	run, err := results.Read(b.path("run.jsonl"))
	must(b.t, err)
	var samples, checks [2]int
	for _, record := range run.Records {
		if record.Sample != nil {
			samples[record.Sample.Cell]++
		} else if record.Check != nil {
			checks[record.Check.Cell]++
		}
	}
	if whole := read(b.path("run.jsonl")); !strings.HasPrefix(whole, saved) || run.Warnings != nil ||
		samples != [2]int{heldSamples, heldSamples} || checks != [2]int{1, 1} {
		b.t.Errorf("samples %v, checks %v, warnings %q in:\n%s", samples, checks, run.Warnings, whole)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
