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

// A launchedRank is one process that a launcher started.
type launchedRank struct {
	launcher *launcher.Launcher
	// mpi is set if the command line asks for that transport. The library then owns the launcher's protocol, and
	// carries the links too.
	mpi *mpi.Node
}

// joinLaunch returns on rank 0 once all ranks have joined. The other ranks serve until they are shut down, and exit.
func joinLaunch(l *launcher.Launcher, wantsMPI bool, refusal error) *allocation {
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
	lossMessage := ""
	if wantsMPI {
		// MPI does not tell the others that a rank has died.
		lossMessage = fmt.Sprintf("%s: rank %d on %s %s\n", filepath.Base(os.Args[0]), l.Rank, launcher.Host(), gone)
	}
	l.StartWatchdog(lossMessage)
	r := launchedRank{launcher: l}
	if wantsMPI {
		r.joinMPI(ctx)
	}
	if l.Rank != 0 {
		r.serve(ctx)
	}
	return r.awaitRanks(ctx)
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
	os.Exit(printError(refusal))
}

func (r *launchedRank) joinMPI(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		r.failJob(errors.New("MPI did not start within --silence: some rank never started, or cannot be reached; " +
			"--transport tcp can say which"))
	})()
	node, err := mpi.Join()
	if err == nil && node.Size() != r.launcher.Size {
		err = fmt.Errorf("the launcher started %d ranks, but the MPI library sees %d: "+
			"use the mpiexec of the library that this program was built with",
			r.launcher.Size, node.Size())
	}
	if err != nil {
		r.failJob(err)
	}
	r.mpi = node
}

func (r launchedRank) hello() response {
	return response{Number: r.launcher.Rank, LocalSize: r.launcher.LocalSize}
}

// serve runs every rank but 0, and never returns.
func (r launchedRank) serve(ctx context.Context) {
	w := worker{settings: settings, mpi: r.mpi}
	var conn net.Conn
	var err error
	if r.mpi != nil {
		conn = r.mpi.Control(0)
	} else if conn, w.secret, err = r.launcher.Connect(ctx, settings); err != nil {
		r.failJob(err)
	}
	w.link = control.New[request, response](conn, settings.Silence)
	last, err := w.serve(r.hello())
	switch {
	case err != nil && w.supervisorHost == "":
		r.failJob(r.launcher.NeverJoined([]int{0}))
	case err != nil:
		r.failJob(fmt.Errorf("rank %d on %s finds that rank 0 on %s %s", r.launcher.Rank, launcher.Host(),
			w.supervisorHost, describeLoss(err, settings.Silence)))
	case last.Lost:
		// An early exit could have the launcher kill rank 0 before it has printed the cause.
		time.Sleep(2 * stagger)
		r.abortJob(exitFailure)
	}
	// Rank 0 alone carries the status: launchers combine them, and kill the rest when one fails.
	r.exitCleanly(0)
}

// exitCleanly ends this rank in good order.
func (r launchedRank) exitCleanly(status int) {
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

// failJob ends the whole job, in which some rank is lost. Ranks print the cause one after another, so that the first
// one's exit usually has the launcher end the others before they repeat it.
func (r launchedRank) failJob(err error) {
	time.Sleep(time.Duration(min(r.launcher.Rank, 2)) * stagger)
	r.abortJob(printError(err))
}

// stagger is how long a rank leaves the one before it to end the job.
const stagger = 400 * time.Millisecond

// abortJob exits, and has the launcher kill any rank that is left.
func (r launchedRank) abortJob(status int) {
	r.launcher.AwaitForwarding()
	printError(r.launcher.Cancel(status))
	if r.mpi != nil {
		time.AfterFunc(grace, func() { os.Exit(status) })
		r.mpi.Abort(status)
	}
	os.Exit(status)
}
