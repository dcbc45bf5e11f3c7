// Package goroutine is the transport whose ranks are goroutines of one process.
package goroutine

import (
	"sync"

	"github.com/gongbench/gong/transport"
)

type world struct {
	sync.Mutex
	ranks           []*endpoint
	arrived, passed int
	flags, combined uint64
}

type endpoint struct {
	transport.Base
	world              *world
	changed            *sync.Cond
	inbox              []transport.Message
	woken, interrupted bool
}

// New returns the endpoints of p ranks.
func New(p int) []transport.Carrier {
	w := new(world)
	carriers := make([]transport.Carrier, p)
	for rank := range p {
		e := &endpoint{Base: transport.NewBase(rank, p), world: w, changed: sync.NewCond(w)}
		w.ranks, carriers[rank] = append(w.ranks, e), e
	}
	return carriers
}

func (e *endpoint) update(change func()) {
	e.world.Lock()
	defer e.world.Unlock()
	change()
	e.changed.Signal()
}

func (e *endpoint) wait() {
	if e.interrupted {
		panic(transport.Interrupted{})
	}
	e.changed.Wait()
}

func (e *endpoint) Wake()      { e.update(func() { e.woken = true }) }
func (e *endpoint) Interrupt() { e.update(func() { e.interrupted = true }) }

func (e *endpoint) Send(to int, buffer []byte, _ transport.Load) {
	peer := e.world.ranks[to]
	peer.update(func() { peer.inbox = append(peer.inbox, transport.Message{From: e.Rank(), Bytes: buffer}) })
}

func (e *endpoint) Poll() (m transport.Message, ok bool) {
	e.update(func() {
		if ok = len(e.inbox) > 0; ok {
			m, e.inbox = e.inbox[0], e.inbox[1:]
		}
	})
	return m, ok
}

func (e *endpoint) Receive() (m transport.Message) {
	e.update(func() {
		for len(e.inbox) == 0 {
			if e.woken {
				e.woken, m.From = false, transport.Nobody
				return
			}
			e.wait()
		}
		m, e.inbox = e.inbox[0], e.inbox[1:]
	})
	return m
}

func (e *endpoint) Barrier(flags uint64) uint64 {
	w := e.world
	w.Lock()
	defer w.Unlock()
	passed := w.passed
	w.flags |= flags
	if w.arrived++; w.arrived == len(w.ranks) {
		w.combined, w.flags, w.arrived, w.passed = w.flags, 0, 0, passed+1
		for _, peer := range w.ranks {
			peer.changed.Signal()
		}
	}
	for w.passed == passed {
		e.wait()
	}
	return w.combined
}
