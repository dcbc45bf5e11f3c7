package engine

// An Agenda is a Queue for very many events. Most are scheduled a fixed time ahead, and so come in a few streams that
// are in order already; only those that fit no stream pay for the heap.
type Agenda[T any] struct {
	streams [4]fifo[Event[T]]
	rest    Queue[T]
	len     int
}

// Len returns the number of events.
func (a *Agenda[T]) Len() int { return a.len }

// Push adds an event.
func (a *Agenda[T]) Push(event Event[T]) {
	a.len++
	for i := range a.streams {
		if s := &a.streams[i]; s.len() == 0 || s.items[len(s.items)-1].before(event.At, event.Order) {
			s.push(event)
			return
		}
	}
	a.rest.Push(event)
}

// First returns the event that Pop would. The agenda must not be empty.
func (a *Agenda[T]) First() *Event[T] {
	first, _ := a.first()
	return first
}

// Pop removes the first event. The agenda must not be empty.
func (a *Agenda[T]) Pop() Event[T] {
	a.len--
	if _, stream := a.first(); stream != nil {
		return stream.pop()
	}
	return a.rest.Pop()
}

// first also returns the stream that the event is in, if any.
func (a *Agenda[T]) first() (first *Event[T], stream *fifo[Event[T]]) {
	if a.rest.Len() > 0 {
		first = a.rest.First()
	}
	for i := range a.streams {
		if s := &a.streams[i]; s.len() > 0 && (first == nil || s.items[s.head].before(first.At, first.Order)) {
			first, stream = &s.items[s.head], s
		}
	}
	return first, stream
}
