// Package fifo is a queue that allocates nothing in steady state.
package fifo

// A Queue is a ring that grows. The zero value is empty.
type Queue[T any] struct {
	head, count int
	// small serves until it is outgrown. As an object of its own it would share a cache line with another rank's.
	small [2]T
	large []T // its length is a power of two
}

func (q *Queue[T]) ring() []T {
	if q.large == nil {
		return q.small[:]
	}
	return q.large
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return q.count }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	ring := q.ring()
	if q.count == len(ring) {
		larger := make([]T, max(8, 2*q.count))
		copy(larger[copy(larger, ring[q.head:]):], ring[:q.head])
		clear(q.small[:])
		ring, q.large, q.head = larger, larger, 0
	}
	ring[(q.head+q.count)&(len(ring)-1)] = item
	q.count++
}

// Front returns the oldest item, in place. The queue must not be empty.
func (q *Queue[T]) Front() *T { return &q.ring()[q.head] }

// Pop removes the oldest item. The queue must not be empty.
func (q *Queue[T]) Pop() (item T) {
	ring := q.ring()
	item, ring[q.head] = ring[q.head], item
	q.head = (q.head + 1) & (len(ring) - 1)
	q.count--
	return item
}
