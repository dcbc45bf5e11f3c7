// Package remote is what the transports between processes share: jobs on subsets of the workers, the inbox,
// waiting and the barrier. A transport supplies only a Wire that moves frames.
package remote

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/transport"
)

// Version is what all workers must agree on. Its prefix changes whenever the frames do, since development builds
// all have one version.
func Version() string { return "1/" + version.String() }

// A Wire moves frames between workers, in order for each pair. Its errors are best given as a PeerError.
type Wire interface {
	// Watch says which other workers belong to the job that starts.
	Watch(workers []int) error
	// Send takes over the body, and never waits for the receiver.
	Send(worker int, tag Tag, body []byte) error
	// Pump hands the frames that have arrived to Node.Deliver, and reports whether any bytes moved. With park, it
	// first waits for some, or for Ring; it may also return early.
	Pump(park bool) (bool, error)
	// Ring ends the present or next parked Pump. Any goroutine may call it.
	Ring()
}

// A Tag says what a frame is. It fits the 15 bits that every MPI allows.
type Tag uint16

const (
	// oddPhase marks the frames sent after an odd number of barriers. No rank can be two barriers ahead.
	oddPhase Tag = 1 << iota
	barrierFrame
	// opening is the first frame that a worker sends another in each job. It ends the earlier jobs' leftovers.
	opening
)

// Fits reports whether a frame with this tag may have a body of the given length.
func (t Tag) Fits(length int) bool {
	return t <= oddPhase || t == barrierFrame && length%16 == 8 || t == opening && length == 0
}

// A PeerError is a fault that concerns one other worker.
type PeerError struct {
	Worker int
	Err    error
}

func (e PeerError) Error() string { return e.Err.Error() }

type frame struct {
	tag  Tag
	body []byte
}

type peer struct {
	// ahead is how many more jobs with this worker the peer has opened than this worker has.
	ahead int
	// rank is its rank in the present job, or transport.Nobody.
	rank int
	// early holds its frames for jobs that this worker has yet to open.
	early []frame
	// tried and reached say whether the wire can copy from its memory.
	tried, reached bool
}

// A Node is one worker, which serves one job at a time.
type Node struct {
	// Limit is transport.MaxUnread, except in tests.
	Limit int

	wire    Wire
	self    int
	shares  []cores.Share
	peers   []peer
	current atomic.Pointer[endpoint]

	// using is held while a rank is inside the wire, so that Stop can wait for it to leave.
	using   sync.Mutex
	stopped bool
}

// NewNode returns worker self of as many as there are shares.
func NewNode(wire Wire, self int, shares []cores.Share) *Node {
	return &Node{Limit: transport.MaxUnread, wire: wire, self: self, shares: shares, peers: make([]peer, len(shares))}
}

// Open starts a job in which worker members[i] is rank i. Every member calls it, and no other worker.
func (n *Node) Open(members []int) transport.Carrier {
	rank := slices.Index(members, n.self)
	if rank < 0 {
		panic(fmt.Sprintf("worker %d is not one of %v", n.self, members))
	}
	e := newEndpoint(n, rank, slices.Clone(members))
	n.using.Lock()
	defer n.using.Unlock()
	n.current.Store(e)
	if n.stopped {
		return e
	}
	others := slices.Delete(slices.Clone(members), rank, rank+1)
	e.note(n.wire.Watch(others))
	for worker := range n.peers {
		n.peers[worker].rank = slices.Index(members, worker)
	}
	for _, worker := range others {
		p := &n.peers[worker]
		early := p.early
		p.ahead, p.early = p.ahead-1, nil
		for _, f := range early {
			if f.tag == opening {
				p.ahead--
			}
		}
		for _, f := range early {
			n.Deliver(worker, f.tag, f.body)
		}
		e.note(n.wire.Send(worker, opening, nil))
	}
	return e
}

// Pool returns the buffers of the present job's rank. Only the wire's Send and Pump may use it.
func (n *Node) Pool() *transport.Pool { return &n.current.Load().Pool }

// Deliver takes over a frame that has arrived. Only the wire's Pump may call it.
func (n *Node) Deliver(worker int, tag Tag, body []byte) {
	e, p := n.current.Load(), &n.peers[worker]
	if tag == opening {
		p.ahead++
	}
	switch {
	case p.ahead > 0:
		p.early = append(p.early, frame{tag, body})
	case p.ahead < 0 || p.rank == transport.Nobody || tag == opening:
		e.Release(body)
	default:
		e.accept(p.rank, tag, body)
	}
}

// Stop interrupts the present job's rank. Once it returns, nothing calls the wire but Ring.
func (n *Node) Stop() {
	if e := n.current.Load(); e != nil {
		e.Interrupt()
	}
	n.using.Lock()
	defer n.using.Unlock()
	n.stopped = true
}
