package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gongbench/gong/transport/launch/internal/control"
	"github.com/gongbench/gong/transport/launch/internal/launcher"
)

// ErrAllocationLost is wrapped by every error that leaves a launcher's ranks unable to run another job.
// Such an error has already been printed, since the launcher may kill rank 0 at any moment, and the process has
// two seconds left in which to call Exit.
var ErrAllocationLost = errors.New("the run cannot go on")

// A Cluster is the ranks that a launcher started.
type Cluster struct {
	// Launcher is "hydra", "openmpi", "srun-pmi2" or "srun".
	Launcher string
	// Hosts has the host of each of its ranks.
	Hosts []string
}

// Allocation returns the launcher's ranks, or nil if there is no launcher. Call it after Serve.
func Allocation() *Cluster {
	if joined == nil {
		return nil
	}
	cluster := &Cluster{Launcher: joined.launcher.Name}
	for _, share := range joined.shares {
		cluster.Hosts = append(cluster.Hosts, share.Host)
	}
	return cluster
}

// An allocation is rank 0's view of a launcher's ranks. Rank 0 is both their supervisor and one of them.
type allocation struct {
	launchedRank
	*supervisor
	inUse, allJoined atomic.Bool
	// exiting is locked for good by whoever ends the process.
	exiting     sync.Mutex
	lossPrinted sync.Once
}

// An arrival is a worker that has introduced itself.
type arrival struct {
	conn  net.Conn
	link  *linkToWorker
	hello *response
}

// awaitRanks waits for every rank. If one does not join, it ends the job.
func (r launchedRank) awaitRanks(ctx context.Context) *allocation {
	a := &allocation{launchedRank: r, supervisor: newSupervisor(r.launcher.Size, settings.Silence)}
	arrivals := make(chan arrival, r.launcher.Size)
	own := worker{settings: settings, mpi: r.mpi}
	if r.mpi != nil {
		a.secret = rand.Text()
		for peer := 1; peer < r.launcher.Size; peer++ {
			go readHello(r.mpi.Control(peer), arrivals)
		}
	} else {
		rendezvous, err := r.launcher.Listen(ctx, settings)
		if err != nil {
			r.failJob(err)
		}
		defer rendezvous.Close() //nolint:errcheck // Every rank has joined.
		own.secret = rendezvous.Secret
		go func() {
			for conn, err := rendezvous.Accept(); err == nil; conn, err = rendezvous.Accept() {
				go readHello(conn, arrivals)
			}
		}()
	}
	ours, theirs := net.Pipe()
	own.link = control.New[request, response](theirs, a.silence)
	go own.serve(r.hello()) //nolint:errcheck // It lasts as long as the process.
	go readHello(ours, arrivals)

	if err := a.acceptRanks(ctx, arrivals); err != nil {
		status := printError(err)
		a.shutdown(true)
		r.abortJob(status)
	}
	context.AfterFunc(a.alive, a.exitAfterLoss)
	return a
}

func readHello(conn net.Conn, arrivals chan<- arrival) {
	link := control.New[response, request](conn, settings.Silence)
	if hello, err := link.Receive(); err == nil {
		arrivals <- arrival{conn, link, hello}
	} else {
		link.Close()
	}
}

func (a *allocation) acceptRanks(ctx context.Context, arrivals <-chan arrival) error {
	conns := make([]net.Conn, len(a.links))
	// short is how many of each host's ranks have yet to join.
	short := map[string]int{}
	for range a.links {
		select {
		case <-ctx.Done():
			missing := slices.DeleteFunc(a.allWorkers(), func(worker int) bool { return a.links[worker] != nil })
			a.launcher.Locate(missing, short)
			return a.launcher.NeverJoined(missing)
		case <-a.alive.Done():
			return context.Cause(a.alive)
		case next := <-arrivals:
			worker, host := next.hello.Number, next.hello.Share.Host
			if worker < 0 || worker >= len(a.links) || a.links[worker] != nil {
				return fmt.Errorf("an unexpected rank %d joined from %s: give each job its own secret", worker, host)
			}
			if _, seen := short[host]; !seen {
				short[host] = next.hello.LocalSize
			}
			short[host]--
			conns[worker], a.links[worker], a.shares[worker] = next.conn, next.link, next.hello.Share
			next.link.Send(&request{Operation: identify, Host: launcher.Host()})
			go func() { a.lose(worker, host, a.receiveResponses(worker, next.link)) }()
		}
	}
	a.chooseIPs(conns)
	a.allJoined.Store(true)
	return nil
}

// lose ends the run because a worker's link has ended.
func (a *allocation) lose(worker int, host string, cause error) {
	doubt := ""
	if errors.Is(cause, control.ErrSilent) && a.allJoined.Load() && a.isIsolated() {
		doubt = fmt.Sprintf("; no other host answers, so rank 0 on %s may be the one that is cut off", launcher.Host())
	}
	a.fail(fmt.Errorf("%w: rank %d on %s %s%s", ErrAllocationLost, worker, host, describeLoss(cause, a.silence), doubt))
}

// isIsolated reports whether there are other hosts, and all their ranks have gone quiet. Those ranks say so too, but a
// launcher may end them first.
func (a *allocation) isIsolated() (isolated bool) {
	for worker, link := range a.links {
		if a.shares[worker].Host != a.shares[0].Host {
			if isolated = link.Fading(); !isolated {
				break
			}
		}
	}
	return isolated
}

// chooseIPs has each worker listen where its link came from, since that address is known to reach rank 0.
func (a *allocation) chooseIPs(conns []net.Conn) {
	home := loopback
	for worker, conn := range conns {
		if remote, ok := conn.RemoteAddr().(*net.TCPAddr); ok && !remote.IP.IsLoopback() {
			a.ips[worker], home = remote.IP.String(), conn.LocalAddr().(*net.TCPAddr).IP.String()
		} else if a.mpi != nil && a.shares[worker].Host != a.shares[0].Host {
			return
		}
	}
	for worker, ip := range a.ips {
		if ip == "" {
			a.ips[worker] = home
		}
	}
}

// acquire readies the ranks for a launch.
func (a *allocation) acquire(ctx context.Context) (*supervisor, func(force bool), error) {
	if a.inUse.Swap(true) {
		return nil, nil, errors.New("the launcher's ranks serve one launch at a time: close the last one first")
	}
	release := func(bool) {
		a.broadcast(request{Operation: reset})
		a.inUse.Store(false)
	}
	limited, stop := withRunningTimeout(ctx, a.silence, context.DeadlineExceeded)
	defer stop()
	responses, err := a.ask(limited, a.allWorkers(), func(int) request { return request{Operation: reset} })
	if busy := slices.Index(responses, nil); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		a.fail(fmt.Errorf("%w: rank %d on %s is still computing for a job that failed more than %v ago",
			ErrAllocationLost, busy, a.shares[busy].Host, a.silence))
		err = context.Cause(a.alive)
	}
	if err != nil {
		release(true)
		return nil, nil, err
	}
	return a.supervisor, release, nil
}

// exitAfterLoss follows the loss of a rank. The command may be busy elsewhere, so it cannot be left to end the job.
func (a *allocation) exitAfterLoss() {
	a.printLoss()
	time.Sleep(2 * grace)
	a.exit(exitFailure)
}

func (a *allocation) printLoss() {
	a.lossPrinted.Do(func() {
		if cause := context.Cause(a.alive); errors.Is(cause, ErrAllocationLost) {
			printError(cause)
		}
	})
}

func (a *allocation) exit(status int) {
	a.exiting.Lock()
	// A rank that has only just frozen would ignore the request to shut down, and keep the launcher waiting.
	_, err := a.ask(context.Background(), a.allWorkers(), func(int) request { return request{Operation: ping} })
	if err == nil {
		a.shutdown(false)
		a.exitCleanly(status)
	}
	a.printLoss()
	a.shutdown(true)
	a.abortJob(max(status, exitFailure))
}

func (a *allocation) shutdown(lost bool) {
	a.fail(errClosed) // before any rank leaves, which would look like a loss
	a.broadcast(request{Operation: shutdown, Lost: lost})
	a.close()
}
