// Package count counts what a program does, on any transport and runner: its messages, words, hops, work and
// supersteps. Every rank wraps its endpoint, and Merge joins their parts.
package count

import (
	"encoding/binary"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// A trailer follows each message, to tell its receiver the sender's superstep, the load and its place in a chain.
const (
	superstepAt  = 0
	wordsAt      = 4
	fetchAt      = 8
	requestsAt   = 12
	chainAt      = 16
	trailerBytes = 24
)

// An Endpoint counts the calls that it passes on. Either all ranks of a run count, or none does.
type Endpoint struct {
	transport.Endpoint
	topology models.Topology
	// barriers is the number passed so far, and first the number passed before the region.
	barriers, first int
	// settled holds what happened up to the last RegionStop, and recent what has happened since.
	settled, recent Part
	// recentFirst is the superstep at which recent starts.
	recentFirst int
	stopped     bool
	// chain is the longest that has reached this rank.
	chain int
}

// Wrap returns an endpoint that counts. The topology gives each message's hops.
func Wrap(ep transport.Endpoint, topology models.Topology) *Endpoint {
	return &Endpoint{Endpoint: ep, topology: topology}
}

// Part returns this rank's counts. Call it once the program has ended.
func (e *Endpoint) Part() Part { return e.SparsePart().dense() }

// SparsePart is Part for Merge alone. On many ranks it takes far less memory.
func (e *Endpoint) SparsePart() Part {
	if !e.stopped {
		e.settle()
	}
	return e.settled
}

func (e *Endpoint) settle() {
	e.settled.add(e.recent, e.recentFirst-e.first)
	e.settled.Barriers, e.settled.Chain = e.barriers-e.first, e.chain
	// What was sent in the previous superstep may still be unread.
	e.recent, e.recentFirst = Part{}, max(e.first, e.barriers-1)
}

func (e *Endpoint) current() *superstep { return e.recent.superstep(e.barriers - e.recentFirst) }

// Charge implements transport.Endpoint.
func (e *Endpoint) Charge(work models.Work) {
	if work.Operations > 0 {
		step := e.current()
		step.Work = addWork(step.Work, work)
	}
	e.Endpoint.Charge(work)
}

// Mark implements transport.Endpoint.
func (e *Endpoint) Mark(label string) {
	switch label {
	case transport.RegionStart:
		e.settled, e.recent, e.stopped, e.chain = Part{}, Part{}, false, 0
		e.first, e.recentFirst = e.barriers, e.barriers
	case transport.RegionStop:
		e.settle()
		e.stopped = true
	default:
		e.recent.name(e.barriers-e.recentFirst, label)
	}
	e.Endpoint.Mark(label)
}

// Barrier implements transport.Endpoint.
func (e *Endpoint) Barrier(flags uint64) uint64 {
	flags = e.Endpoint.Barrier(flags)
	e.barriers++
	return flags
}

// Send implements transport.Endpoint.
func (e *Endpoint) Send(to int, buffer []byte, load transport.Load) {
	var words, fetch, chain int
	requests := max(1, load.Requests)
	if to != e.Rank() && to >= 0 && to < e.Size() {
		if load.Kind == transport.Payload || load.Kind == transport.Reply {
			e.recent.message(load.Words, e.topology.Hops(e.Size(), e.Rank(), to))
			chain = e.chain + 1
		}
		switch load.Kind {
		case transport.Payload:
			words = load.Words
		case transport.Creation:
			e.recent.Creations++
		}
		fetch = load.Fetch
		step := e.current()
		exchange(&step.Sent, &step.Received, words, fetch, requests)
	}
	buffer = transport.Grow(e.Endpoint, buffer, trailerBytes)
	trailer := buffer[len(buffer)-trailerBytes:]
	binary.LittleEndian.PutUint32(trailer[superstepAt:], uint32(e.barriers))
	binary.LittleEndian.PutUint32(trailer[wordsAt:], uint32(words))
	binary.LittleEndian.PutUint32(trailer[fetchAt:], uint32(fetch))
	binary.LittleEndian.PutUint32(trailer[requestsAt:], uint32(requests))
	binary.LittleEndian.PutUint32(trailer[chainAt:], uint32(chain))
	e.Endpoint.Send(to, buffer, load)
}

// Receive implements transport.Endpoint.
func (e *Endpoint) Receive() transport.Message { return e.take(e.Endpoint.Receive()) }

// Poll implements transport.Endpoint.
func (e *Endpoint) Poll() (transport.Message, bool) {
	m, ok := e.Endpoint.Poll()
	if ok {
		m = e.take(m)
	}
	return m, ok
}

// take counts a message in its sender's superstep, and cuts the trailer off.
func (e *Endpoint) take(m transport.Message) transport.Message {
	if m.From == transport.Nobody {
		return m
	}
	end := len(m.Bytes) - trailerBytes
	field := func(at int) int { return int(binary.LittleEndian.Uint32(m.Bytes[end+at:])) }
	if sentIn := field(superstepAt); sentIn >= e.recentFirst {
		step := e.recent.superstep(sentIn - e.recentFirst)
		exchange(&step.Received, &step.Sent, field(wordsAt), field(fetchAt), field(requestsAt))
		e.chain = max(e.chain, field(chainAt))
	}
	m.Bytes = m.Bytes[:end]
	return m
}

// exchange counts a message's words in its own direction and those that it fetches in the other.
// Its requests are shared between the two in proportion.
func exchange(along, against *flow, words, fetch, requests int) {
	if total := float64(words + fetch); total > 0 {
		along.add(flow{float64(words), float64(requests) * float64(words) / total})
		against.add(flow{float64(fetch), float64(requests) * float64(fetch) / total})
	}
}
