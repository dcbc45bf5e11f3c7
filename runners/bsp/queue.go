package bsp

import (
	"errors"
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A Queue carries messages of Ts, each with an integer tag. They can be read during the superstep after they
// were sent, in rank order and then in the order of sending.
type Queue[T any] struct {
	process *Process
	number  uint32
	*inbox
}

type inbox struct {
	messages []message
	next     int
	bytes    int
}

type message struct {
	from, tag int
	data      []byte
}

func (in *inbox) add(from, tag int, data []byte) {
	in.messages = append(in.messages, message{from, tag, data})
	in.bytes += len(data)
}

func (in *inbox) empty() { in.messages, in.next, in.bytes = in.messages[:0], 0, 0 }

// NewQueue makes a queue that can be sent to at once. All ranks must make theirs in the same superstep and order.
func NewQueue[T any](b *Process) Queue[T] {
	b.check(plain.Check[T]())
	q := Queue[T]{b, uint32(len(b.queues)), new(inbox)}
	b.queues = append(b.queues, q.inbox)
	b.changes = append(b.changes, change{what: declared, slot: q.number, valueSize: plain.Size[T](), site: plain.Site()})
	return q
}

func (b *Process) queueOf(number uint32, from int) *inbox {
	if int(number) >= len(b.queues) {
		b.Abort(fmt.Errorf("unequal registrations: pid %d sends to a queue that this rank has not made", from))
	}
	return b.queues[number]
}

// Send copies the payload, which may be empty, into a message for pid's queue.
func (q Queue[T]) Send(pid, tag int, payload ...T) {
	q.process.send(q.number, pid, tag, transport.Bytes(payload))
}

func (b *Process) send(queue uint32, pid, tag int, data []byte) {
	b.checkPid("a send", pid)
	_, place := b.enqueue(pid, request{target(queue, sendRequest), uint32(len(data)), int64(tag)}, len(data))
	store(place, data)
}

// Size returns the number of messages in the queue, and of values in them all.
func (q Queue[T]) Size() (messages, values int) {
	return len(q.messages) - q.next, q.bytes / plain.Size[T]()
}

// Tag returns the first message's tag and its number of values, which is -1 if the queue is empty.
func (q Queue[T]) Tag() (tag, length int) {
	if q.next == len(q.messages) {
		return 0, -1
	}
	first := q.messages[q.next]
	return first.tag, len(first.data) / plain.Size[T]()
}

// Move removes the first message, copies as much of it as fits, and returns how many values that was.
func (q Queue[T]) Move(into []T) int {
	_, payload := q.HPMove()
	return copy(into, payload)
}

// HPMove removes the first message and returns it without copying. The payload is valid until the next Sync.
func (q Queue[T]) HPMove() (tag int, payload []T) {
	if q.next == len(q.messages) {
		q.process.Abort(errors.New("a move from an empty queue: ask Size first; messages last one superstep"))
	}
	first := q.messages[q.next]
	q.next++
	q.bytes -= len(first.data)
	return first.tag, transport.Values[T](first.data)
}
