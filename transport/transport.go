// Package transport is the contract between the runners and whatever carries bytes between ranks.
//
// A program never knows its transport: the same code runs on goroutines, across TCP and in virtual time.
// Counting, tracing, routing and deadlock detection each wrap an Endpoint, and so cost nothing when off.
package transport

import "github.com/gongbench/gong/models"

// Limits that every transport keeps.
const (
	// MaxMessage is the most bytes in one message.
	MaxMessage = 1 << 30
	// MaxUnread is the most bytes that may wait for one rank, or to leave it. Past it the run fails.
	MaxUnread = 2 << 30
)

// An Endpoint is one rank's side of a transport. One goroutine at a time calls it, though not always the same one.
// Its methods return no errors: a failure unwinds the rank with a panic that the launcher recovers.
type Endpoint interface {
	Meter
	// Rank returns this rank's number, from 0 to Size()-1.
	Rank() int
	// Size returns the number of ranks.
	Size() int

	// Allocate returns a buffer of n bytes with arbitrary contents, aligned to 8 bytes.
	Allocate(n int) []byte
	// Release gives back a buffer that Allocate, Receive or Poll returned. It may have been cut at the end.
	Release(buffer []byte)
	// Send takes over a buffer from Allocate, Receive or Poll and delivers it, to this rank too. It never waits for
	// the receiver, and the message makes progress while the sender computes. Order holds for each pair of ranks.
	Send(to int, buffer []byte, load Load)
	// Receive waits for a message from any rank.
	Receive() Message
	// Poll returns a message if one has arrived.
	Poll() (Message, bool)
	// Barrier waits for all ranks and returns the OR of their flags. Afterwards Poll yields everything that was
	// sent to this rank before it, possibly mixed with what faster ranks have sent since.
	Barrier(flags uint64) uint64

	// Now reads the clock: seconds, the same on all ranks of a host, or virtual time in the machine's unit.
	Now() float64
	// Pause lets so much time pass on that clock, if it is positive.
	Pause(duration float64)
	// Mark tells observers that the timed region starts or stops. Any other label names the current superstep.
	Mark(label string)
	// Explain sets the function that says what this rank is waiting for, a line for each waiting process. It is
	// called only in a deadlock, while the rank is inside Receive or Barrier, possibly on another goroutine.
	Explain(waiting func() string)
	// Abort ends the whole run with the error. It does not return.
	Abort(err error)
}

// A Meter is charged for local computation.
type Meter interface {
	Charge(work models.Work)
}

// The labels that bound the timed region. RegionStart directly follows a barrier, and makes observers forget what
// came before it. RegionStop may be repeated, and then the last one counts.
const (
	RegionStart = models.RegionStart
	RegionStop  = models.RegionStop
)

// A Message is a buffer that has arrived. The receiver owns it until it calls Release or Send.
type Message struct {
	From  int
	Bytes []byte
}

// A Load says what a message carries, for counting and pricing. Carriers ignore it.
type Load = models.Load

// The kinds of message, as package models defines them.
const (
	Payload     = models.Payload
	Reply       = models.Reply
	Signal      = models.Signal
	Creation    = models.Creation
	Termination = models.Termination
	Bookkeeping = models.Bookkeeping
)

// A Carrier is an endpoint that really moves bytes. Unlike the rest, these methods may be called on any goroutine.
type Carrier interface {
	Endpoint
	// Wake makes the waiting Receive, or else the next one that would wait, return a message From Nobody.
	Wake()
	// Interrupt makes every present and future wait of this rank panic with Interrupted.
	Interrupt()
}

// Nobody is the sender of the empty message that Wake causes.
const Nobody = -1
