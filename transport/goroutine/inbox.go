package goroutine

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/spin"
)

// inlineSize is the longest message that is copied into its slot, and so reaches the other core together with the
// news of its arrival. Longer ones change hands without a copy.
const inlineSize = 104

// A slot is two cache lines. A message of up to 48 bytes touches only the first.
type slot struct {
	// number is that of the message in the slot, counting from 1. Storing it publishes the rest.
	number       atomic.Uint32
	from, length int32
	capacity     int32
	inline       [inlineSize]byte
	buffer       *byte
}

// A link keeps a slot's place in the ring apart from the slot, so that a sender only ever writes to that cache line.
// Reading it first would fetch it twice.
type link struct {
	*slot
	next *link
}

// An inbox is a ring of slots that grows when it is full. Senders lock one another out; the receiver takes no lock
// and waits on the very slot that the next message will fill.
type inbox struct {
	_ gap

	sending      sync.Mutex
	tail         *link
	slots, limit int
	// sent is a tally of all messages so far, and seen is what senders last read of taken.
	sent, seen tally
	// landing is offered by a waiting receiver, until a sender claims it.
	landing *transport.Landing
	_       gap

	head  *link
	read  tally
	taken atomic.Uint64
	_     gap
}

// A tally counts messages and their weight. Both wrap around; differences stay exact because of MaxUnread.
type tally struct{ messages, weight uint32 }

func (in *inbox) init(slots, limit int) {
	in.limit, in.slots = limit, slots
	in.head, _ = chain(slots, 0)
	in.tail = in.head
}

// chain returns a ring of n empty slots. They hold a number that is past, since 0 comes round again.
func chain(n int, past uint32) (first, last *link) {
	slots, links := make([]slot, n), make([]link, n)
	for i := range slots {
		slots[i].number.Store(past)
		links[i] = link{&slots[i], &links[(i+1)%n]}
	}
	return &links[0], &links[n-1]
}

// put adds a message, unless that would pass the limit.
func (in *inbox) put(from int, buffer []byte) bool {
	in.sending.Lock()
	sent := tally{in.sent.messages + 1, in.sent.weight + uint32(mail.Weight(len(buffer)))}
	if (in.full(sent) || in.heavy(sent)) && !in.makeRoom(sent) {
		in.sending.Unlock()
		return false
	}
	s := in.tail.slot
	in.sent, in.tail = sent, in.tail.next
	s.from, s.length = int32(from), int32(len(buffer))
	if len(buffer) <= inlineSize {
		copy(s.inline[:], buffer)
	} else {
		s.buffer, s.capacity = &buffer[0], int32(cap(buffer))
	}
	s.number.Store(sent.messages)
	next := in.tail.slot
	in.sending.Unlock()
	// The receiver will not look at the next slot before it has taken this one.
	spin.Own(unsafe.Pointer(next))
	return true
}

func (in *inbox) full(sent tally) bool  { return int(sent.messages-in.seen.messages) >= in.slots }
func (in *inbox) heavy(sent tally) bool { return int(sent.weight-in.seen.weight) > in.limit }

// makeRoom sees to it that the slot after the tail is free.
func (in *inbox) makeRoom(sent tally) bool {
	taken := in.taken.Load()
	in.seen = tally{uint32(taken), uint32(taken >> 32)}
	if in.heavy(sent) {
		return false
	}
	if in.full(sent) {
		more := min(in.slots, 1024)
		first, last := chain(more, sent.messages)
		in.tail.next, last.next, in.slots = first, in.tail.next, in.slots+more
	}
	return true
}

func (in *inbox) ready() bool { return in.head.number.Load() == in.read.messages+1 }

// take removes the message that is ready.
func (in *inbox) take(pool *transport.Pool) transport.Message {
	s := in.head.slot
	m := transport.Message{From: int(s.from)}
	if s.length <= inlineSize {
		m.Bytes = pool.Allocate(int(s.length))
		copy(m.Bytes, s.inline[:])
	} else {
		m.Bytes, s.buffer = unsafe.Slice(s.buffer, s.capacity)[:s.length], nil
	}
	in.head, in.read = in.head.next, tally{in.read.messages + 1, in.read.weight + uint32(mail.Weight(len(m.Bytes)))}
	if len(m.Bytes) > inlineSize || in.read.messages%4 == 0 {
		in.publish()
	}
	return m
}

// publish tells senders what has been taken. Most short messages leave that until the receiver has time.
func (in *inbox) publish() { in.taken.Store(uint64(in.read.messages) | uint64(in.read.weight)<<32) }
