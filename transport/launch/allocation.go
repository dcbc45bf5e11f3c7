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
	recruit
	*crew
	borrowed atomic.Bool
	// exiting is locked for good by whoever ends the process.
	exiting   sync.Mutex
	announced sync.Once
}

// An arrival is a worker that has introduced itself.
type arrival struct {
	conn  net.Conn
	link  *linkToWorker
	hello *report
}

// muster waits for every rank. If one does not come, it ends the job.
func (r recruit) muster(ctx context.Context) *allocation {
	a := &allocation{recruit: r, crew: newCrew(r.launcher.Size, settings.Silence)}
	arrivals := make(chan arrival, r.launcher.Size)
	own := worker{settings: settings, mpi: r.mpi}
	if r.mpi != nil {
		a.secret = rand.Text()
		for peer := 1; peer < r.launcher.Size; peer++ {
			go greet(r.mpi.Control(peer), arrivals)
		}
	} else {
		meeting, err := r.launcher.Convene(ctx, settings)
		if err != nil {
			r.giveUp(err)
		}
		defer meeting.Close() //nolint:errcheck // Everyone has come.
		own.secret = meeting.Secret
		go func() {
			for conn, err := meeting.Accept(); err == nil; conn, err = meeting.Accept() {
				go greet(conn, arrivals)
			}
		}()
	}
	ours, theirs := net.Pipe()
	own.link = control.New[order, report](theirs, a.silence)
	go own.serve(r.hello()) //nolint:errcheck // It lasts as long as the process.
	go greet(ours, arrivals)

	if err := a.admit(ctx, arrivals); err != nil {
		status := complain(err)
		a.dismiss(true)
		r.abandon(status)
	}
	context.AfterFunc(a.alive, a.mourn)
	return a
}

func greet(conn net.Conn, arrivals chan<- arrival) {
	link := control.New[report, order](conn, settings.Silence)
	if hello, err := link.Receive(); err == nil {
		arrivals <- arrival{conn, link, hello}
	} else {
		link.Close()
	}
}

func (a *allocation) admit(ctx context.Context, arrivals <-chan arrival) error {
	conns := make([]net.Conn, len(a.links))
	// short is how many of each host's ranks have yet to come.
	short := map[string]int{}
	for range a.links {
		select {
		case <-ctx.Done():
			missing := slices.DeleteFunc(a.everyone(), func(worker int) bool { return a.links[worker] != nil })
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
			next.link.Send(&order{Verb: welcome, Host: launcher.Host()})
			go func() {
				err := a.hear(worker, next.link)
				a.lose(fmt.Errorf("%w: rank %d on %s %s", ErrAllocationLost, worker, host, fate(err, a.silence)))
			}()
		}
	}
	a.chooseIPs(conns)
	return nil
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

// borrow readies the ranks for a launch.
func (a *allocation) borrow(ctx context.Context) (*crew, func(force bool), error) {
	if a.borrowed.Swap(true) {
		return nil, nil, errors.New("the launcher's ranks serve one launch at a time: close the last one first")
	}
	release := func(bool) {
		a.tell(order{Verb: reset})
		a.borrowed.Store(false)
	}
	limited, stop := context.WithTimeout(ctx, a.silence)
	defer stop()
	reports, err := a.ask(limited, a.everyone(), func(int) order { return order{Verb: reset} })
	if busy := slices.Index(reports, nil); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		a.lose(fmt.Errorf("%w: rank %d on %s is still computing for a job that failed more than %v ago",
			ErrAllocationLost, busy, a.shares[busy].Host, a.silence))
		err = context.Cause(a.alive)
	}
	if err != nil {
		release(true)
		return nil, nil, err
	}
	return a.crew, release, nil
}

// mourn follows the loss of a rank. The command may be busy elsewhere, so it cannot be left to end the job.
func (a *allocation) mourn() {
	a.announce()
	time.Sleep(2 * grace)
	a.exit(exitFailure)
}

func (a *allocation) announce() {
	a.announced.Do(func() {
		if cause := context.Cause(a.alive); errors.Is(cause, ErrAllocationLost) {
			complain(cause)
		}
	})
}

func (a *allocation) exit(status int) {
	a.exiting.Lock()
	// A rank that has only just frozen would ignore its dismissal, and the launcher would wait for it for ever.
	if _, err := a.ask(context.Background(), a.everyone(), func(int) order { return order{Verb: ping} }); err == nil {
		a.dismiss(false)
		a.leave(status)
	}
	a.announce()
	a.dismiss(true)
	a.abandon(max(status, exitFailure))
}

func (a *allocation) dismiss(lost bool) {
	a.lose(errClosed) // before any rank leaves, which would look like a loss
	a.tell(order{Verb: dismiss, Lost: lost})
	a.close()
}
