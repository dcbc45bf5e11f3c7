//go:build mpi

package mpi

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

// Available says whether this build has the transport.
const Available = true

// A Node is one worker of an MPI job.
type Node struct {
	world world
	wire  wire

	// The wire's lock guards these too.
	control *lane
	streams map[int]*stream
	pool    transport.Pool

	tasks, relays sync.WaitGroup
	closing       chan struct{}
	close         func() error
}

var joined atomic.Bool

// Join starts the MPI library. Every process of the job calls it, once.
func Join() (*Node, error) {
	if joined.Swap(true) {
		return nil, errors.New("MPI can be started only once in a process")
	}
	n := &Node{streams: make(map[int]*stream), closing: make(chan struct{})}
	done := make(chan error)
	n.close = sync.OnceValue(func() error {
		n.wire.node.Stop()
		close(n.closing)
		return <-done
	})
	go func() {
		// The thread that starts MPI must be the one that ends it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := n.start()
		if done <- err; err == nil {
			<-n.closing
			done <- n.end()
		}
	}()
	if err := <-done; err != nil {
		return nil, err
	}
	n.tasks.Go(n.courier)
	return n, nil
}

// A hello is what each worker tells the others.
type hello struct {
	Version string
	Share   cores.Share
}

func (n *Node) start() (err error) {
	if n.world, err = initialize(); err != nil {
		return err
	}
	own, err := json.Marshal(hello{remote.Version(), cores.Own()})
	if err != nil {
		return err
	}
	all, err := n.world.allGather(own)
	if err != nil {
		return err
	}
	shares := make([]cores.Share, len(all))
	for worker, text := range all {
		var theirs hello
		if err := json.Unmarshal(text, &theirs); err != nil || theirs.Version != remote.Version() {
			return fmt.Errorf("rank %d runs Gong %q and rank %d %q: use one build on every host", worker,
				theirs.Version, n.Rank(), remote.Version())
		}
		shares[worker] = theirs.Share
	}
	n.control, n.wire.data = newLane(n.world.control, n.Size()), newLane(n.world.data, n.Size())
	n.wire.urgent = make(chan struct{}, 1)
	n.wire.node = remote.NewNode(&n.wire, n.Rank(), shares)
	return nil
}

// Rank returns this worker's rank in MPI_COMM_WORLD.
func (n *Node) Rank() int { return n.world.rank }

// Size returns the number of workers.
func (n *Node) Size() int { return n.world.size }

// Open starts a job in which worker members[i] is rank i, and ends this node's last one. Every member calls it, and
// no other worker. Nothing that was sent in an earlier job arrives in this one.
func (n *Node) Open(members []int) transport.Carrier { return n.wire.node.Open(members) }

// Abort ends every process of the job with the exit status. It does not return.
func (n *Node) Abort(code int) {
	n.wire.library.Lock()
	abort(code)
}

// Close waits for every worker to call it, and ends the MPI library. After a failure, call Abort instead.
func (n *Node) Close() error { return n.close() }

// end receives whatever is still on its way, since MPI may not be ended before that.
func (n *Node) end() error {
	n.tasks.Wait()
	n.wire.library.Lock()
	n.closeStreams()
	n.wire.library.Unlock()
	n.relays.Wait()

	n.wire.library.Lock()
	defer n.wire.library.Unlock()
	lanes := []*lane{n.wire.data, n.control}
	for _, l := range lanes {
		for worker := range n.Size() {
			if err := l.send(worker, farewell, nil, &n.pool); err != nil {
				return err
			}
		}
	}
	for idle, pending := nap(0), true; pending; {
		pending = false
		for _, l := range lanes {
			moved, err := l.pump(&n.pool, func(_, _ int, body []byte) { n.pool.Release(body) })
			if err != nil {
				return err
			}
			if pending = pending || l.farewells < n.Size() || l.sends.weight > 0; moved {
				idle = 0
			}
		}
		n.wire.library.Unlock() // Abort may still be needed.
		sleep(idle.next(longestNap))
		n.wire.library.Lock()
	}
	// Over TCP, MPICH's UCX hangs if a rank answers another's closing while it is still polling here, and starts its
	// own only after that one has stopped listening. So all stop polling before any closes.
	const quiet = 100 * time.Millisecond
	time.Sleep(quiet)
	return finalize()
}
