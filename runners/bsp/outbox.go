package bsp

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// An envelope starts every message.
type envelope struct {
	superstep uint32
	content   content
}

const envelopeSize = 8

type content uint32

const (
	requests content = iota
	replies
	registrations
	sizeTable
)

// A request is one put, get or send in a message. A put's or send's data follows it, padded to whole words.
type request struct {
	// target is a registration's slot or a queue's number, shifted left past the operation.
	target uint32
	bytes  uint32
	// offset is in bytes; for a send it is the tag.
	offset int64
}

const requestSize = 16

const (
	putRequest = iota
	getRequest
	sendRequest
	// wordRequest is a put of 8 bytes with nothing after it: its offset is in bytes, and its data in offset.
	wordRequest
	// loanRequest has a loan for its data.
	loanRequest
	operationBits = 3
)

func target(slot, operation uint32) uint32 { return slot<<operationBits | operation }

func (r *request) operation() uint32 { return r.target & (1<<operationBits - 1) }
func (r *request) slot() uint32      { return r.target >> operationBits }

// nextRequest splits the first request, with its data, from the rest.
func nextRequest(body []byte) (r *request, data, rest []byte) {
	r, rest = plain.At[request](body), body[requestSize:]
	if operation := r.operation(); operation == getRequest || operation == wordRequest {
		return r, nil, rest
	}
	return r, rest[:r.bytes], rest[plain.Padded(int(r.bytes)):]
}

// An outbox combines a superstep's traffic to one rank.
type outbox struct {
	to     int
	buffer []byte
	load   transport.Load
	turn   uint64
}

type outboxes struct {
	open []outbox
	// index gives each rank's place in open, plus one. Among many ranks sparse does instead, since a list of all ranks
	// on each of them would take memory in proportion to p².
	index  []int32
	sparse map[int]int32
}

func newOutboxes(ranks int) outboxes {
	const mostIndexed = 256
	if ranks > mostIndexed {
		return outboxes{sparse: map[int]int32{}}
	}
	return outboxes{index: make([]int32, ranks)}
}

func (o *outboxes) place(to int) int32 {
	if o.sparse != nil {
		return o.sparse[to]
	}
	return o.index[to]
}

func (o *outboxes) setPlace(to int, place int32) {
	switch {
	case o.sparse == nil:
		o.index[to] = place
	case place == 0:
		delete(o.sparse, to)
	default:
		o.sparse[to] = place
	}
}

// enqueue adds a request with so many bytes of data, and returns the place for them.
func (b *Process) enqueue(to int, r request, dataBytes int) (*outbox, []byte) {
	needed := requestSize + plain.Padded(dataBytes)
	box := b.boxWithRoom(to, needed)
	if box == nil {
		box = b.makeRoom(to, needed)
	}
	box.add(r, needed, transport.Words(dataBytes))
	return box, box.buffer[len(box.buffer)-needed+requestSize:]
}

func (b *Process) boxWithRoom(to, needed int) *outbox {
	if i := b.out.place(to); i > 0 {
		if box := &b.out.open[i-1]; len(box.buffer)+needed <= cap(box.buffer) {
			return box
		}
	}
	return nil
}

func (b *Process) makeRoom(to, needed int) *outbox {
	if b.out.place(to) == 0 {
		b.checkMessageSize(to, envelopeSize+needed)
		b.out.open = append(b.out.open, outbox{to: to, buffer: b.newMessage(requests, needed)[:envelopeSize]})
		b.out.setPlace(to, int32(len(b.out.open)))
	}
	box := &b.out.open[b.out.place(to)-1]
	start := len(box.buffer)
	b.checkMessageSize(to, start+needed)
	box.buffer = transport.Grow(b.ep, box.buffer, needed)[:start]
	return box
}

func (box *outbox) add(r request, bytes, words int) {
	start := len(box.buffer)
	box.buffer = box.buffer[:start+bytes]
	*(*request)(unsafe.Pointer(&box.buffer[start])) = r
	box.load.Requests++
	box.load.Words += words
}

func (b *Process) checkMessageSize(to, bytes int) {
	if bytes > transport.MaxMessage {
		b.Abort(fmt.Errorf("more than %d MiB go between this rank and pid %d in one superstep: sync more often", transport.MaxMessage>>20, to))
	}
}

func (b *Process) newMessage(c content, bodyBytes int) []byte {
	buffer := b.ep.Allocate(envelopeSize + bodyBytes)
	*plain.At[envelope](buffer) = envelope{b.superstep, c}
	return buffer
}

// flush sends every outbox. This rank's own waits among the arrivals.
func (b *Process) flush() {
	if len(b.out.open) > 1 {
		for i := range b.out.open {
			b.out.open[i].turn = b.turn(b.out.open[i].to)
		}
		slices.SortFunc(b.out.open, func(x, y outbox) int { return cmp.Compare(x.turn, y.turn) })
	}
	var due float64
	if b.config.Pace > 0 {
		due = b.ep.Now()
	}
	for i := range b.out.open {
		box := &b.out.open[i]
		b.out.setPlace(box.to, 0)
		b.deliver(box.to, box.buffer, box.load)
		box.buffer = nil
		if b.config.Pace > 0 && box.to != b.pid {
			due += float64(8*box.load.Words) / b.config.Pace
			b.ep.Pause(due - b.ep.Now())
		}
	}
	b.out.open = b.out.open[:0]
}

func (b *Process) deliver(to int, buffer []byte, load transport.Load) {
	if to == b.pid {
		b.arrived = append(b.arrived, transport.Message{From: to, Bytes: buffer})
	} else {
		b.ep.Send(to, buffer, load)
	}
}

func (b *Process) turn(to int) uint64 {
	if b.config.Naive {
		return uint64(to)
	}
	return schedule.Turn(b.config.Seed, b.superstep, b.pid, to, b.nprocs)
}
