// Package record traces a program on any transport and runner. Every rank wraps its endpoint, and their parts, in
// rank order, are the Ranks of a trace.Trace.
package record

import (
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/transport"
)

// An Endpoint records the calls that it passes on. It adds nothing to the messages.
type Endpoint struct {
	transport.Endpoint
	events []trace.Event
	limit  int
	// idleSince is when the last call returned.
	idleSince float64
}

// Wrap returns an endpoint that records. It ends the run if the trace outgrows trace.MaxEvents.
func Wrap(ep transport.Endpoint) *Endpoint {
	// A rank cannot see the total. Rank 0 often serves all the others; each of those gets twice an even share.
	limit := trace.MaxEvents
	if ep.Rank() > 0 {
		limit = 2 * trace.MaxEvents / ep.Size()
	}
	return &Endpoint{Endpoint: ep, limit: limit, idleSince: ep.Now()}
}

// Part returns this rank's events. Call it once the program has ended.
func (e *Endpoint) Part() []trace.Event { return e.events }

// add records an operation that has just ended.
func (e *Endpoint) add(start float64, event trace.Event) {
	if len(e.events) == e.limit {
		e.Abort(fmt.Errorf("the trace is over this rank's limit of %d events: trace a smaller n, or a larger batch or block", e.limit))
	}
	e.idleSince = e.Now()
	event.Start, event.End = start, e.idleSince
	e.events = append(e.events, event)
}

// Charge implements transport.Endpoint. Work is charged after it is done, so it started when the last call returned.
func (e *Endpoint) Charge(work models.Work) {
	e.Endpoint.Charge(work)
	e.add(e.idleSince, trace.Event{Op: trace.Compute, Work: work})
}

// Send implements transport.Endpoint.
func (e *Endpoint) Send(to int, buffer []byte, load transport.Load) {
	start := e.Now()
	e.Endpoint.Send(to, buffer, load)
	e.add(start, trace.Event{Op: trace.Send, Peer: to, Load: load})
}

// Receive implements transport.Endpoint.
func (e *Endpoint) Receive() transport.Message {
	start := e.Now()
	m := e.Endpoint.Receive()
	if m.From != transport.Nobody {
		e.add(start, trace.Event{Op: trace.Receive, Peer: m.From})
	}
	return m
}

// Poll implements transport.Endpoint. A poll that finds nothing leaves no event.
func (e *Endpoint) Poll() (transport.Message, bool) {
	start := e.Now()
	m, ok := e.Endpoint.Poll()
	if ok {
		e.add(start, trace.Event{Op: trace.Receive, Peer: m.From})
	}
	return m, ok
}

// Barrier implements transport.Endpoint.
func (e *Endpoint) Barrier(flags uint64) uint64 {
	start := e.Now()
	flags = e.Endpoint.Barrier(flags)
	e.add(start, trace.Event{Op: trace.Barrier})
	return flags
}

// Pause implements transport.Endpoint.
func (e *Endpoint) Pause(duration float64) {
	if duration > 0 {
		start := e.Now()
		e.Endpoint.Pause(duration)
		e.add(start, trace.Event{Op: trace.Pause, Duration: duration})
	}
}

// Mark implements transport.Endpoint.
func (e *Endpoint) Mark(label string) {
	e.Endpoint.Mark(label)
	e.add(e.Now(), trace.Event{Op: trace.Mark, Label: label})
}
