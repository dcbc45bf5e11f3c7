package engine

import "slices"

// An Event is something due at a time. Of those due together, the one with the lowest Order comes first.
type Event[T any] struct {
	At    Time
	Order uint64
	What  T
}

func (e *Event[T]) before(at Time, order uint64) bool {
	return e.At < at || e.At == at && e.Order < order
}

// A Queue yields events in order. The zero value is empty.
// It is a binary heap; container/heap would box every event.
type Queue[T any] struct{ heap []Event[T] }

// Len returns the number of events.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Push adds an event.
func (q *Queue[T]) Push(event Event[T]) {
	q.heap = append(q.heap, event)
	q.raise(len(q.heap)-1, event)
}

// First returns the event that Pop would. The queue must not be empty.
func (q *Queue[T]) First() *Event[T] { return &q.heap[0] }

// Pop removes the first event. The queue must not be empty.
func (q *Queue[T]) Pop() Event[T] {
	heap, end := q.heap, len(q.heap)-1
	first, last := heap[0], heap[end]
	// The last event nearly always belongs at the bottom: move the hole there without comparing with it.
	hole := 0
	for child := 1; child < end; child = 2*hole + 1 {
		if right := &heap[child+1]; right.before(heap[child].At, heap[child].Order) && child+1 < end {
			child++
		}
		heap[hole], hole = heap[child], child
	}
	q.raise(hole, last)
	heap[end] = Event[T]{}
	q.heap = heap[:end]
	return first
}

func (q *Queue[T]) raise(hole int, event Event[T]) {
	heap := q.heap
	for hole > 0 {
		parent := (hole - 1) / 2
		if !event.before(heap[parent].At, heap[parent].Order) {
			break
		}
		heap[hole], hole = heap[parent], parent
	}
	heap[hole] = event
}

// A fifo is a queue whose zero value is empty.
type fifo[T any] struct {
	items []T
	head  int
}

func (f *fifo[T]) len() int { return len(f.items) - f.head }
func (f *fifo[T]) all() []T { return f.items[f.head:] }

func (f *fifo[T]) push(item T) {
	if len(f.items) == cap(f.items) {
		f.items = slices.Grow(f.items, max(4, len(f.items))) // append grows a long slice by only a quarter
	}
	f.items = append(f.items, item)
}

func (f *fifo[T]) pop() T {
	item := f.items[f.head]
	if f.head++; 2*f.head >= len(f.items) {
		f.items, f.head = f.items[:copy(f.items, f.items[f.head:])], 0
	}
	return item
}

// remove takes out the item at an index of all, in time proportional to that index.
func (f *fifo[T]) remove(i int) T {
	items := f.all()
	for ; i > 0; i-- {
		items[i], items[i-1] = items[i-1], items[i]
	}
	return f.pop()
}
