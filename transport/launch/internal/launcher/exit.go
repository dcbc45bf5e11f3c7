package launcher

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Linger starts a shell that outlives this rank if it ends without a goodbye. The shell prints the epitaph, if there
// is one. Under Hydra, which kills all ranks the moment that one's PMI socket closes, it also keeps the socket for a
// second, in which the others can name this one. Call it before anything uses the socket.
func (l *Launcher) Linger(epitaph string) {
	if l.Name != Hydra && epitaph == "" {
		return
	}
	keeper := exec.Command("/bin/sh", "-c", `trap '' INT TERM; read goodbye || { printf %s "$0" >&2; exec sleep 1; }`, epitaph)
	keeper.Stderr = os.Stderr
	// Without a shell the job still ends, and the launcher names the host.
	if input, err := keeper.StdinPipe(); err == nil && keeper.Start() == nil {
		l.keeper = input
	}
}

func (l *Launcher) sayGoodbye() {
	if l.keeper != nil {
		fmt.Fprintln(l.keeper)
	}
}

// Finish tells the launcher that this rank ends of its own accord.
func (l *Launcher) Finish() {
	if l.pmi != nil {
		l.pmi.last("finalize")
	}
	l.sayGoodbye()
}

// FinishForLibrary is Finish for a rank whose MPI library hangs as it ends, and so never tells Hydra.
func (l *Launcher) FinishForLibrary() {
	if descriptor := l.getenv("PMI_FD"); l.Name == Hydra && l.pmi == nil && descriptor != "" {
		_, _ = syscall.Write(number(descriptor), []byte("cmd=finalize\n")) // the process is exiting either way
	}
	l.sayGoodbye()
}

// Cancel has the launcher kill the ranks that cannot be told to exit. Open MPI does so when any rank fails, but
// Hydra would wait for a frozen rank on another host for ever, and srun until the job's time limit.
func (l *Launcher) Cancel(status int) error {
	defer l.sayGoodbye()
	switch {
	case l.Name == Hydra && l.pmi != nil:
		l.pmi.last("abort", fmt.Sprint("exitcode=", status))
	case l.isSlurm():
		// A busy controller can take seconds, but a rank that is cut off from it must still exit.
		ctx, stop := context.WithTimeout(context.Background(), 3*time.Second)
		defer stop()
		if err := exec.CommandContext(ctx, "scancel", "--signal=KILL", l.job).Run(); err != nil {
			return fmt.Errorf("scancel %s: %w: give srun --kill-on-bad-exit, so that it ends the other ranks", l.job, err)
		}
	}
	return nil
}
