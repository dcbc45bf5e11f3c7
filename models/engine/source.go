package engine

import (
	"io"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
)

// A Program is what each rank does, as a stream of operations. It knows no machine, and can be replayed many times.
type Program struct {
	// Ranks is the number of ranks.
	Ranks int
	// Open starts one rank's stream afresh. If the source is an io.Closer, it is closed when the replay ends.
	Open func(rank int) (Source, error)
	// Label names an operation's label, and may be nil. It is called only for a result or an error.
	Label func(label int32) string
	// AnySource must be set if a receive or a probe names Any as its peer. Without it a replay is a little quicker.
	AnySource bool
	// EarlyDelivery lets a message arrive under the bsp model before its superstep ends, as on sim. Otherwise a
	// superstep ends when every rank waits, and only then are its messages delivered.
	EarlyDelivery bool
}

// A Source yields one rank's operations in order.
type Source interface {
	// Next fills in op, which is zero, or returns io.EOF after the last operation.
	Next(op *Op) error
}

// Any is the wildcard for the peer or the tag of a receive or a probe.
const Any = -1

// An OpKind says what an operation does.
type OpKind uint8

// The kinds of operation, with the fields that each reads.
const (
	// Compute does Work, at the machine's rate for its step.
	Compute OpKind = iota
	// Timed is work that took Duration seconds where it was recorded. The machine's Slowdown scales it.
	Timed
	// Unmodelled is a call that keeps its Duration in seconds on every machine. It counts as computation.
	Unmodelled
	// Pause lets Duration pass, in the machine's unit.
	Pause
	// Send sends Bytes, or else Load, to Peer with Tag in Communicator, by Mode.
	Send
	// Receive takes the oldest message from Peer with Tag in Communicator.
	Receive
	// Probe waits until Receive would find a message, and leaves it there.
	Probe
	// Wait waits for Request. One that is not pending is done already.
	Wait
	// Collective is the rank's part in a collective operation on Communicator.
	Collective
	// Barrier ends a superstep: it waits for all ranks and for every message sent before it.
	// MPI's barrier is a Collective.
	Barrier
	// RegionStart and RegionStop bound the part that is reported. Without them, it is the whole program.
	RegionStart
	RegionStop
)

// A Mode says when a send is done.
type Mode uint8

// The modes, which are MPI's.
const (
	// Buffered never waits for the receiver. Gong's own transports send so.
	Buffered Mode = iota
	// Standard is Buffered up to the machine's eager limit, and Synchronous above it.
	Standard
	// Synchronous is done only when its receive has been posted.
	Synchronous
)

// MaxRequest is the highest number of a request.
const MaxRequest = 1 << 22

// An Op is one operation of one rank. Peers are world ranks.
type Op struct {
	Kind OpKind
	Mode Mode
	// Resent marks a Send whose data are unchanged since they were last sent.
	Resent bool
	// Label is the call site or the phase, for the critical path and for errors. Work with label 0 goes by its step.
	Label int32
	Peer  int32
	// Communicator keeps messages apart. It is not negative, and all its members give it the same number.
	Communicator int32
	// Request, unless it is 0, makes a Send, Receive or Collective return at once, and names it for a later Wait.
	// The rank may then use the number again. Small numbers save memory.
	Request  int32
	Tag      int64
	Bytes    int64
	Duration float64
	Work     models.Work
	Load     models.Load
	// Collective is read only until the source's next call.
	Collective *collective.Call
}

// Batches returns a source whose operations are made a few at a time: fill appends those of each batch in turn, from
// 0 to count-1.
func Batches(count int, fill func(batch int, ops []Op) []Op) Source {
	return &batches{count: count, fill: fill}
}

type batches struct {
	count, filled, taken int
	fill                 func(int, []Op) []Op
	ops                  []Op
}

func (b *batches) Next(op *Op) error {
	for b.taken == len(b.ops) {
		if b.filled >= b.count {
			return io.EOF
		}
		b.ops, b.taken = b.fill(b.filled, b.ops[:0]), 0
		b.filled++
	}
	*op = b.ops[b.taken]
	b.taken++
	return nil
}

// OneCollective returns the program in which p ranks make the same call on the whole world.
func OneCollective(p int, call collective.Call) Program {
	fill := func(_ int, ops []Op) []Op { return append(ops, Op{Kind: Collective, Collective: &call}) }
	return Program{Ranks: p, Open: func(int) (Source, error) { return Batches(1, fill), nil }}
}
