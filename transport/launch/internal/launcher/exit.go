package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// StartWatchdog starts a shell that outlives this rank if it is killed, and then prints the message, if there is one.
// Hydra kills all ranks as soon as one's PMI socket closes, so there the shell also keeps that socket open, until the
// others have named this rank and ended the job. Call it before anything uses the socket.
func (l *Launcher) StartWatchdog(lossMessage string) {
	if l.Name != Hydra && lossMessage == "" {
		return
	}
	const script = `trap '' INT TERM; read stopped || { printf %s "$0" >&2; exec sleep 3; }`
	watchdog := exec.Command("/bin/sh", "-c", script, lossMessage)
	watchdog.Stderr = os.Stderr
	// Without a shell the job still ends, and the launcher names the host.
	if input, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		l.watchdog = input
	}
}

func (l *Launcher) stopWatchdog() {
	if l.watchdog != nil {
		fmt.Fprintln(l.watchdog)
	}
}

// Finish tells the launcher that this rank ends of its own accord.
func (l *Launcher) Finish() {
	if l.pmi != nil {
		l.pmi.last("finalize")
	}
	l.stopWatchdog()
}

// FinishForLibrary is Finish for a rank whose MPI library hangs as it ends, and so never tells Hydra.
func (l *Launcher) FinishForLibrary() {
	if descriptor := l.getenv("PMI_FD"); l.Name == Hydra && l.pmi == nil && descriptor != "" {
		_, _ = syscall.Write(number(descriptor), []byte("cmd=finalize\n")) // the process is exiting either way
	}
	l.stopWatchdog()
}

// AwaitForwarding waits until the launcher has read this rank's standard error, and then gives it a moment to pass
// that on. A launcher that ends a job drops whatever it has not read.
func (l *Launcher) AwaitForwarding() {
	const limit, transit = time.Second, 400 * time.Millisecond
	for start := time.Now(); unread(os.Stderr) > 0 && time.Since(start) < limit; {
		time.Sleep(5 * time.Millisecond)
	}
	if time.Sleep(transit); l.isSlurm() {
		// Its output takes two hops, and a cancelled step drops what is between them.
		time.Sleep(2 * transit)
	}
}

// Cancel has the launcher kill the ranks that cannot be told to exit. Open MPI does so when any rank fails, but
// Hydra would wait for a frozen rank on another host for ever, and srun until the job's time limit.
func (l *Launcher) Cancel(status int) error {
	defer l.stopWatchdog()
	switch {
	case l.Name == Hydra && l.pmi != nil:
		l.pmi.last("abort", fmt.Sprint("exitcode=", status))
	case l.isSlurm() && !ownsStep(l.getenv):
		return errors.New("the Slurm step may be an interactive shell's, so it is left running: " +
			"give srun --kill-on-bad-exit, so that it ends the other ranks")
	case l.isSlurm():
		// A busy controller can take seconds, but a rank that is cut off from it must still exit.
		ctx, stop := context.WithTimeout(context.Background(), 2200*time.Millisecond)
		defer stop()
		if err := exec.CommandContext(ctx, "scancel", "--signal=KILL", l.job).Run(); err != nil {
			return fmt.Errorf("scancel %s: %w: give srun --kill-on-bad-exit, so that it ends the other ranks", l.job,
				err)
		}
	}
	return nil
}
