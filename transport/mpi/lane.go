//go:build mpi

package mpi

import (
	"runtime"
	"unsafe"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/remote"
)

// farewell is the tag of the last message between two workers on a lane.
const farewell = 1 << 14

// A transfer is a send or receive that the library has begun. Its body is pinned until it ends.
type transfer struct {
	operation
	tag  int
	body []byte
	pin  *runtime.Pinner
}

// transfers holds unfinished transfers in order for each worker. A slow worker holds up no other.
type transfers struct {
	queues []mail.Queue[transfer]
	active []int
	weight int
	pins   []*runtime.Pinner
}

func (ts *transfers) pin(body []byte) (pin *runtime.Pinner) {
	if last := len(ts.pins) - 1; last >= 0 {
		pin, ts.pins = ts.pins[last], ts.pins[:last]
	} else {
		pin = new(runtime.Pinner)
	}
	if body != nil {
		pin.Pin(unsafe.SliceData(body))
	}
	return pin
}

func (ts *transfers) add(worker int, t transfer) {
	if ts.queues[worker].Len() == 0 {
		ts.active = append(ts.active, worker)
	}
	ts.queues[worker].Push(t)
	ts.weight += mail.Weight(len(t.body))
}

func (ts *transfers) unpin(t transfer) {
	t.pin.Unpin()
	ts.pins = append(ts.pins, t.pin)
}

// finish hands over the transfers that have ended, and reports whether there were any.
func (ts *transfers) finish(ended func(worker, tag int, body []byte)) (moved bool, err error) {
	active := ts.active[:0]
	for _, worker := range ts.active {
		queue := &ts.queues[worker]
		for queue.Len() > 0 && err == nil {
			front := queue.At(0)
			if front.test(); front.err() != nil {
				err = remote.PeerError{Worker: worker, Err: front.err()}
			}
			if err != nil || !front.complete() {
				break
			}
			t := queue.Pop()
			ts.unpin(t)
			ts.weight, moved = ts.weight-mail.Weight(len(t.body)), true
			ended(worker, t.tag, t.body)
		}
		if queue.Len() > 0 {
			active = append(active, worker)
		}
	}
	ts.active = active
	return moved, err
}

// A lane is the traffic of one communicator. Its caller holds the library's lock.
type lane struct {
	comm            communicator
	sends, receives transfers
	farewells       int
}

func newLane(comm communicator, workers int) *lane {
	l := &lane{comm: comm}
	l.sends.queues, l.receives.queues = make([]mail.Queue[transfer], workers), make([]mail.Queue[transfer], workers)
	return l
}

func (l *lane) send(worker, tag int, body []byte, pool *transport.Pool) error {
	t := transfer{body: body, pin: l.sends.pin(body)}
	if t.operation = startSend(l.comm, worker, tag, body); t.complete() {
		l.sends.unpin(t)
		pool.Release(body)
		return nil
	}
	l.sends.add(worker, t)
	if err := t.err(); err != nil {
		return remote.PeerError{Worker: worker, Err: err}
	}
	return nil
}

func (l *lane) flush(pool *transport.Pool) (moved bool, err error) {
	return l.sends.finish(func(_, _ int, body []byte) { pool.Release(body) })
}

// pump advances the transfers in both directions, and starts at most one receive.
func (l *lane) pump(pool *transport.Pool, deliver func(worker, tag int, body []byte)) (bool, error) {
	sent, err := l.flush(pool)
	if err != nil {
		return sent, err
	}
	a, found, err := probe(l.comm)
	if err != nil {
		return sent, err
	}
	if found {
		source, tag, length := a.envelope()
		body := pool.Allocate(length)
		pin := l.receives.pin(body)
		l.receives.add(source, transfer{a.startReceive(body), tag, body, pin})
	}
	received, err := l.receives.finish(func(worker, tag int, body []byte) {
		if tag == farewell {
			l.farewells++
		} else {
			deliver(worker, tag, body)
		}
	})
	return sent || found || received, err
}
