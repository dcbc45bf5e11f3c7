package bsp

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// An Area is memory that other ranks may put into and get from. Offsets count values, not bytes.
type Area[T any] struct{ *area }

// Register is BSPlib's push_reg. All ranks must register in the same order, each its own memory of any length.
// The area can be used after the next Sync.
func Register[T any](b *Process, memory []T) Area[T] {
	b.check(plain.Check[T]())
	return Area[T]{b.push(transport.Bytes(memory), plain.Size[T]())}
}

// Put copies the values now. At the next Sync they are stored in pid's area, from the offset on.
func (a Area[T]) Put(pid, offset int, values ...T) {
	a.put(pid, offset, len(values), transport.Bytes(values))
}

func (a *area) put(pid, offset, count int, data []byte) {
	if a.suspects(pid, offset, count) {
		a.admit("a put", pid, offset, count)
	}
	b, start := a.process, offset*a.valueSize
	if len(data) != 8 || start > math.MaxUint32 {
		if len(data) > 0 {
			_, place := b.enqueue(pid, request{target(a.slot, putRequest), uint32(len(data)), int64(start)}, len(data))
			copy(place, data)
		}
		return
	}
	box := b.boxWithRoom(pid, requestSize)
	if box == nil {
		box = b.makeRoom(pid, requestSize)
	}
	box.add(request{target(a.slot, wordRequest), uint32(start), int64(binary.NativeEndian.Uint64(data))}, requestSize, 1)
}

// Get fills into, at the next Sync, with what pid's area held from the offset on when the superstep ended.
func (a Area[T]) Get(pid, offset int, into []T) {
	if a.suspects(pid, offset, len(into)) {
		a.admit("a get", pid, offset, len(into))
	}
	if data := transport.Bytes(into); len(data) > 0 {
		b := a.process
		r := request{target(a.slot, getRequest), uint32(len(data)), int64(offset * a.valueSize)}
		box, _ := b.enqueue(pid, r, 0)
		b.gets = append(b.gets, get{from: pid, position: envelopeSize + 8*box.load.Fetch, into: data})
		box.load.Fetch += transport.Words(len(data))
		b.checkMessageSize(pid, envelopeSize+8*box.load.Fetch)
	}
}

// Pop is BSPlib's pop_reg. All ranks must pop the same areas. The area can be used until the next Sync.
func (a Area[T]) Pop() {
	a.mustExist()
	a.process.pop(a.area)
}

func (a *area) mustExist() {
	if a == nil {
		panic(errors.New("this area is not registered: make it with bsp.Register"))
	}
}

// suspects is false for the transfers that admit would surely pass.
func (a *area) suspects(pid, offset, count int) bool {
	return a == nil || !a.usable || uint(pid) >= uint(a.process.nprocs) || offset < 0 || count > a.shortest-offset
}

func (a *area) admit(operation string, pid, offset, count int) {
	a.mustExist()
	b := a.process
	if count > 0 { // an empty transfer does nothing, so its pid may be a neighbour that does not exist
		b.checkPid(operation, pid)
	}
	switch {
	case !a.usable && a.popped:
		b.Abort(fmt.Errorf("%s uses the area registered at %s, which is no longer registered", operation, a.site))
	case !a.usable:
		b.Abort(fmt.Errorf("%s uses the area registered at %s in this superstep: sync first", operation, a.site))
	case count == 0:
	case offset < 0 || count > a.lengthOn(pid)-offset:
		b.Abort(fmt.Errorf("%s of %d values at offset %d is out of bounds: pid %d registered %d at %s",
			operation, count, offset, pid, a.lengthOn(pid), a.site))
	}
}

// A get waits for its reply.
type get struct {
	from, position int
	into           []byte
}

// serveGets answers every get before anything is written.
func (b *Process) serveGets() {
	for _, m := range b.arrived {
		var reply []byte
		load := transport.Load{Kind: transport.Reply}
		for body := m.Bytes[envelopeSize:]; len(body) > 0; {
			var r *request
			if r, _, body = nextRequest(body); r.operation() != getRequest {
				continue
			}
			if reply == nil {
				reply = b.newMessage(replies, 0)
			}
			start := len(reply)
			reply = transport.Grow(b.ep, reply, plain.Padded(int(r.bytes)))
			copy(reply[start:], b.areas[r.slot()].memory[r.offset:][:r.bytes])
			load.Words += transport.Words(int(r.bytes))
			load.Requests++
		}
		if reply != nil {
			b.tell(m.From, reply, load)
		}
	}
}

// tell sends a message that its receiver will await.
func (b *Process) tell(to int, buffer []byte, load transport.Load) {
	if to == b.pid {
		b.early = append(b.early, transport.Message{From: to, Bytes: buffer})
	} else {
		b.ep.Send(to, buffer, load)
	}
}

// finishGets writes in the order in which the program asked.
func (b *Process) finishGets() {
	servers := 0
	for _, g := range b.gets {
		if g.position == envelopeSize {
			servers++
		}
	}
	b.replies = b.await(replies, servers, b.replies[:0])
	for _, g := range b.gets {
		i, _ := slices.BinarySearchFunc(b.replies, g.from, func(m transport.Message, from int) int { return cmp.Compare(m.From, from) })
		copy(g.into, b.replies[i].Bytes[g.position:])
	}
	for _, m := range b.replies {
		b.ep.Release(m.Bytes)
	}
	clear(b.gets)
	b.gets = b.gets[:0]
}
