package launcher

import (
	"context"
	"fmt"
	"os/exec"
	"time"
)

// Linger gives the other ranks a second in which to name this one if it is killed. Hydra kills them all the moment
// that a rank's PMI socket closes, so a shell inherits the socket, and keeps it that long unless it hears a goodbye.
// Call it before anything uses the socket.
func (l *Launcher) Linger() {
	if l.Name != Hydra {
		return
	}
	keeper := exec.Command("/bin/sh", "-c", "trap '' INT TERM; read goodbye || exec sleep 1")
	// Without a shell the job still ends, and Hydra names the host.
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

// Cancel has the launcher kill the ranks that cannot be told to exit. Open MPI does so when any rank fails, but
// Hydra would wait for a frozen rank on another host for ever, and srun until the job's time limit.
func (l *Launcher) Cancel(status int) error {
	defer l.sayGoodbye()
	switch {
	case l.Name == Hydra && l.pmi != nil:
		l.pmi.last("abort", fmt.Sprint("exitcode=", status))
	case l.isSlurm():
		ctx, stop := context.WithTimeout(context.Background(), time.Second)
		defer stop()
		if err := exec.CommandContext(ctx, "scancel", "--signal=KILL", l.job).Run(); err != nil {
			return fmt.Errorf("scancel %s: %w: give srun --kill-on-bad-exit, so that it ends the other ranks", l.job, err)
		}
	}
	return nil
}
