package bsp

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/runners/internal/vote"
	"github.com/gongbench/gong/transport"
)

// The barrier's flags say what any rank did, so that a sync skips the phases that nobody needs.
const (
	syncing uint64 = 1 << iota
	ending
	sending
	getting
	registering
	lending
)

// Sync ends the superstep: all gets read, then gets write, then puts write in rank order, messages arrive,
// and registrations take effect.
func (b *Process) Sync() {
	b.dropMessages()
	flags := syncing
	if len(b.gets) > 0 {
		flags |= getting
	}
	if len(b.changes) > 0 {
		flags |= registering
	}
	if len(b.out.open) > 0 || b.sentEarly {
		flags, b.sentEarly = flags|sending, false
		if len(b.lent) > 0 {
			flags |= lending
		}
		b.flush()
	}
	flags = b.ep.Barrier(flags)
	if flags&ending != 0 {
		b.Abort(fmt.Errorf("this rank syncs, but pid %d has ended: all ranks must sync equally often", vote.Lowest(b.ep, false)))
	}
	if flags&sending != 0 {
		b.drain()
		if flags&getting != 0 {
			b.serveGets()
			b.finishGets()
		}
		b.applyRequests()
	}
	if flags&lending != 0 {
		b.endLoans()
	}
	if flags&registering != 0 {
		b.agreeOnRegistrations()
	}
	b.superstep++
	b.name = ""
}

// drain collects this superstep's requests, in rank order.
func (b *Process) drain() {
	b.arrived, b.early = append(b.arrived, b.early...), b.early[:0]
	for m, ok := b.ep.Poll(); ok; m, ok = b.ep.Poll() {
		if *plain.At[envelope](m.Bytes) == (envelope{b.superstep, requests}) {
			b.arrived = append(b.arrived, m)
		} else {
			b.early = append(b.early, m)
		}
	}
	if len(b.arrived) > 1 {
		slices.SortFunc(b.arrived, func(x, y transport.Message) int { return cmp.Compare(x.From, y.From) })
	}
}

// await returns so many of this superstep's messages with the content, in rank order.
func (b *Process) await(c content, count int, found []transport.Message) []transport.Message {
	wanted := func(m transport.Message) bool {
		matches := *plain.At[envelope](m.Bytes) == envelope{b.superstep, c}
		if matches {
			found = append(found, m)
		}
		return matches
	}
	b.early = slices.DeleteFunc(b.early, wanted)
	for len(found) < count {
		if m := b.ep.Receive(); !wanted(m) {
			b.early = append(b.early, m)
		}
	}
	slices.SortFunc(found, func(x, y transport.Message) int { return cmp.Compare(x.From, y.From) })
	return found
}

func (b *Process) applyRequests() {
	for _, m := range b.arrived {
		for body := m.Bytes[envelopeSize:]; len(body) > 0; {
			r := plain.At[request](body)
			if r.operation() == wordRequest {
				binary.NativeEndian.PutUint64(b.areas[r.slot()].memory[r.bytes:], uint64(r.offset))
				body = body[requestSize:]
				continue
			}
			var data []byte
			switch r, data, body = nextRequest(body); r.operation() {
			case putRequest:
				store(b.areas[r.slot()].memory[r.offset:], data)
			case loanRequest:
				b.useLoan(m.From, r, plain.At[loan](data))
			case sendRequest:
				b.queueOf(r.slot(), m.From).add(m.From, int(r.offset), data)
			}
		}
	}
}

// store is copy, without a call for the commonest size.
func store(to, from []byte) {
	if len(from) == 8 {
		*(*[8]byte)(to) = [8]byte(from)
	} else {
		copy(to, from)
	}
}

// dropMessages ends the life of the last sync's messages, which the queues point into.
func (b *Process) dropMessages() {
	if len(b.arrived) == 0 {
		return
	}
	for _, m := range b.arrived {
		b.ep.Release(m.Bytes)
	}
	clear(b.arrived)
	b.arrived = b.arrived[:0]
	for _, queue := range b.queues {
		queue.empty()
	}
}
