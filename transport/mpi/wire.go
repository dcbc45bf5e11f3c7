//go:build mpi

package mpi

import (
	"sync"
	"time"

	"github.com/gongbench/gong/transport/internal/remote"
)

// longestNap bounds how late a parked rank notices a message, or a call of Wake or Interrupt.
const longestNap = time.Millisecond

type wire struct {
	// library serialises the calls into MPI.
	library sync.Mutex
	data    *lane
	node    *remote.Node
	// urgent tells the courier that there is work.
	urgent chan struct{}
	idle   nap
}

func (*wire) Watch([]int) error { return nil }

// Ring does nothing, since a parked Pump returns soon in any case.
func (*wire) Ring() {}

func (w *wire) Send(worker int, tag remote.Tag, body []byte) error {
	w.library.Lock()
	defer w.library.Unlock()
	before := w.data.sends.weight
	if err := w.data.send(worker, int(tag), body, w.node.Pool()); err != nil {
		return err
	}
	if after := w.data.sends.weight; after > w.node.Limit {
		return remote.PeerError{Worker: worker, Err: remote.ErrBacklog}
	} else if before == 0 && after > 0 {
		notify(w.urgent)
	}
	return nil
}

func (w *wire) Pump(park bool) (bool, error) {
	w.library.Lock()
	moved, err := w.data.pump(w.node.Pool(), func(worker, tag int, body []byte) {
		w.node.Deliver(worker, remote.Tag(tag), body)
	})
	// A long message moves only while both libraries are called, and gives no sign of it until it ends.
	underWay := w.data.receives.weight > 0
	w.library.Unlock()
	if moved || !park {
		w.idle = 0
	} else if underWay {
		sleep(shortestNap)
	} else {
		sleep(w.idle.next(longestNap))
	}
	return moved, err
}

const shortestNap = 10 * time.Microsecond

// A nap is the time that a wait has slept so far. MPI offers no way to wait without polling.
type nap time.Duration

// next returns a sleep that lengthens the wait by at most a quarter.
func (n *nap) next(longest time.Duration) time.Duration {
	d := min(longest, max(shortestNap, time.Duration(*n)/4))
	*n += nap(d)
	return d
}
