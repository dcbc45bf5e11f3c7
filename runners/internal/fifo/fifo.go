// Package fifo is a queue that allocates nothing in steady state.
package fifo

// A Queue is a ring that grows. The zero value is empty.
type Queue[T any] struct {
	ring        []T // its length is a power of two
	head, count int
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return q.count }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	if q.count == len(q.ring) {
		larger := make([]T, max(2, 2*q.count))
		copy(larger[copy(larger, q.ring[q.head:]):], q.ring[:q.head])
		q.ring, q.head = larger, 0
	}
	q.ring[(q.head+q.count)&(len(q.ring)-1)] = item
	q.count++
}

// Front returns the oldest item, in place. The queue must not be empty.
func (q *Queue[T]) Front() *T { return &q.ring[q.head] }

// Pop removes the oldest item. The queue must not be empty.
func (q *Queue[T]) Pop() (item T) {
	item, q.ring[q.head] = q.ring[q.head], item
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.count--
	return item
}
