// Package mail holds the messages that wait for a rank, or to leave it.
package mail

import (
	"fmt"

	"github.com/gongbench/gong/transport"
)

// A Queue is first in, first out, and allocates nothing in steady state. The zero value is empty.
type Queue[T any] struct {
	ring       []T // Its length is a power of two.
	head, tail int
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return q.tail - q.head }

// At returns the item that has i others before it.
func (q *Queue[T]) At(i int) *T { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	if q.Len() == len(q.ring) {
		q.grow()
	}
	q.ring[q.tail&(len(q.ring)-1)] = item
	q.tail++
}

func (q *Queue[T]) grow() {
	larger := make([]T, max(4, 2*len(q.ring)))
	for i := range q.Len() {
		larger[i] = *q.At(i)
	}
	*q = Queue[T]{ring: larger, tail: q.Len()}
}

// Pop removes the front item, which must exist.
func (q *Queue[T]) Pop() (item T) {
	front := q.At(0)
	item, *front = *front, item
	q.head++
	return item
}

// Weight is what a message of n bytes counts towards transport.MaxUnread. Empty messages take memory too.
func Weight(n int) int { return n + 128 }

// Overflow is the error of a run in which more than limit bytes wait for a rank.
func Overflow(rank, limit int) error {
	return fmt.Errorf("more than %d bytes of messages wait for rank %d: send less at a time, or receive sooner", limit, rank)
}

// An Inbox is a queue of messages that knows their weight.
type Inbox struct {
	messages Queue[transport.Message]
	Weight   int
}

// Push adds a message.
func (in *Inbox) Push(m transport.Message) {
	in.Weight += Weight(len(m.Bytes))
	in.messages.Push(m)
}

// Empty reports whether there is no message.
func (in *Inbox) Empty() bool { return in.Weight == 0 }

// Pop removes the oldest message, if there is one.
func (in *Inbox) Pop() (transport.Message, bool) {
	if in.Empty() {
		return transport.Message{}, false
	}
	m := in.messages.Pop()
	in.Weight -= Weight(len(m.Bytes))
	return m, true
}
