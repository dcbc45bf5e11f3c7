package launch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gongbench/gong/transport/launch/internal/control"
	"github.com/gongbench/gong/transport/launch/internal/launcher"
	"github.com/gongbench/gong/transport/mpi"
)

// A recruit is one process that a launcher started.
type recruit struct {
	launcher *launcher.Launcher
	// mpi is set if the command line asks for that transport. The library then owns the launcher's protocol, and
	// carries the links too.
	mpi *mpi.Node
}

// enlist returns on rank 0 once all ranks have joined. The other ranks serve until they are dismissed, and exit.
func enlist(l *launcher.Launcher, wantsMPI bool, refusal error) *allocation {
	if refusal == nil && !wantsMPI {
		refusal = l.Check(settings)
	}
	if refusal != nil {
		refuse(l, refusal)
	}
	if l.Rank != 0 {
		leaveSignalsToSupervisor()
	}
	// As with heartbeats, part of the limit is left for ending the job.
	ctx, stop := context.WithTimeout(context.Background(), settings.Silence*8/10)
	defer stop()
	epitaph := ""
	if wantsMPI {
		// MPI does not tell the others that a rank has died.
		epitaph = fmt.Sprintf("%s: rank %d on %s %s\n", filepath.Base(os.Args[0]), l.Rank, launcher.Host(), gone)
	}
	l.Linger(epitaph)
	r := recruit{launcher: l}
	if wantsMPI {
		r.joinMPI(ctx)
	}
	if l.Rank != 0 {
		r.serve(ctx)
	}
	return r.muster(ctx)
}

// refuse leaves it to rank 0 to say what is wrong with the job script, and to carry the status.
func refuse(l *launcher.Launcher, refusal error) {
	switch {
	case l.Rank == 0:
	case l.Name == launcher.OpenMPI:
		// Its ranks' environments can differ. If rank 0 has the same complaint, mpirun ends this one meanwhile.
		time.Sleep(5 * grace)
	default:
		os.Exit(0)
	}
	os.Exit(complain(refusal))
}

func (r *recruit) joinMPI(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		r.giveUp(errors.New("MPI did not start within --silence: some rank never started, or cannot be reached; --transport tcp can say which"))
	})()
	node, err := mpi.Join()
	if err == nil && node.Size() != r.launcher.Size {
		err = fmt.Errorf("the launcher started %d ranks, but the MPI library sees %d: use the mpiexec of the library that this program was built with",
			r.launcher.Size, node.Size())
	}
	if err != nil {
		r.giveUp(err)
	}
	r.mpi = node
}

func (r recruit) hello() report {
	return report{Number: r.launcher.Rank, LocalSize: r.launcher.LocalSize}
}

// serve is the life of every rank but 0.
func (r recruit) serve(ctx context.Context) {
	w := worker{settings: settings, mpi: r.mpi}
	var conn net.Conn
	var err error
	if r.mpi != nil {
		conn = r.mpi.Control(0)
	} else if conn, w.secret, err = r.launcher.Attend(ctx, settings); err != nil {
		r.giveUp(err)
	}
	w.link = control.New[order, report](conn, settings.Silence)
	dismissal, err := w.serve(r.hello())
	switch {
	case err != nil && w.supervisorHost == "":
		r.giveUp(r.launcher.NeverJoined([]int{0}))
	case err != nil:
		r.giveUp(fmt.Errorf("rank %d on %s finds that rank 0 on %s %s", r.launcher.Rank, launcher.Host(), w.supervisorHost, fate(err, settings.Silence)))
	case dismissal.Lost:
		// An early exit could have the launcher kill rank 0 before it has spoken.
		time.Sleep(2 * turn)
		r.abandon(exitFailure)
	}
	// Rank 0 alone carries the status: launchers combine them, and kill the rest when one fails.
	r.leave(0)
}

// leave ends this rank in good order.
func (r recruit) leave(status int) {
	// Finalizing is collective, and so can hang.
	time.AfterFunc(5*grace, func() {
		r.launcher.FinishForLibrary()
		os.Exit(status)
	})
	if r.mpi != nil {
		_ = r.mpi.Close() // the results are safe, and the library prints its own complaints
	}
	r.launcher.Finish()
	os.Exit(status)
}

// giveUp ends the whole job, in which some rank is lost. Ranks take turns to say why, so that the first one's exit
// usually has the launcher end the others before they repeat it.
func (r recruit) giveUp(err error) {
	time.Sleep(time.Duration(min(r.launcher.Rank, 2)) * turn)
	r.abandon(complain(err))
}

// turn is how long a rank leaves the one before it to end the job.
const turn = 400 * time.Millisecond

// abandon exits, and has the launcher kill any rank that is left.
func (r recruit) abandon(status int) {
	time.Sleep(turn / 2) // the launcher is still forwarding the last words
	complain(r.launcher.Cancel(status))
	if r.mpi != nil {
		time.AfterFunc(grace, func() { os.Exit(status) })
		r.mpi.Abort(status)
	}
	os.Exit(status)
}
