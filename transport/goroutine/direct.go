package goroutine

import (
	"runtime"
	"sync/atomic"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/spin"
)

// SendFrom copies the body straight to a receiver that waits for it.
func (e *endpoint) SendFrom(to int, head, body []byte, load transport.Load) {
	peer := e.ranks[to]
	landing := peer.inbox.claim(head, body)
	if landing == nil {
		e.Send(to, transport.Join(e, head, body), load)
		return
	}
	e.copyWith(peer, landing.Body, body)
	peer.landedFrom = e.Rank()
	peer.landed.Store(true)
	e.roused = peer.rouse(forMessage) || e.roused
}

// A half is the part of a long body that the sender offers its receiver to copy, since that one has nothing else to do.
type half struct {
	state    atomic.Uint32
	to, from []byte
}

const (
	noHalf uint32 = iota
	offered
	taken
)

// copyWith copies half of the body, and the rest too unless the peer has begun on it. The lower rank always has the
// first half, so that values that go to and fro stay in one core's cache.
func (e *endpoint) copyWith(peer *endpoint, to, from []byte) {
	h, middle := &peer.half, len(from)/2&^63
	if e.Rank() < peer.Rank() {
		h.to, h.from, to, from = to[middle:], from[middle:], to[:middle], from[:middle]
	} else {
		h.to, h.from, to, from = to[:middle], from[:middle], to[middle:], from[middle:]
	}
	h.state.Store(offered)
	copy(to, from)
	h.copy()
	for polls := 1; h.state.Load() != noHalf; polls++ {
		if spin.Pause(); polls%4096 == 0 {
			runtime.Gosched()
		}
	}
}

func (h *half) copy() {
	if h.state.Load() == offered && h.state.CompareAndSwap(offered, taken) {
		copy(h.to, h.from)
		h.to, h.from = nil, nil
		h.state.Store(noHalf)
	}
}

func (e *endpoint) ReceiveInto(landing *transport.Landing) (transport.Message, bool) {
	e.inbox.publish()
	e.inbox.swapLanding(landing)
	e.await(forMessage, func() bool {
		e.half.copy()
		return e.inbox.ready() || e.woken.Load() || e.landed.Load()
	})
	if unclaimed := e.inbox.swapLanding(nil); unclaimed != nil {
		return e.Receive(), false
	}
	e.await(forMessage, e.landed.Load)
	e.landed.Store(false)
	return transport.Message{From: e.landedFrom}, true
}

func (in *inbox) swapLanding(landing *transport.Landing) *transport.Landing {
	in.sending.Lock()
	defer in.sending.Unlock()
	in.landing, landing = landing, in.landing
	return landing
}

// claim takes the landing for a message that fits it, and that would overtake none.
func (in *inbox) claim(head, body []byte) (landing *transport.Landing) {
	in.sending.Lock()
	defer in.sending.Unlock()
	if l := in.landing; l != nil && len(body) == len(l.Body) && l.Fits(head, len(head)+len(body)) && uint32(in.taken.Load()) == in.sent.messages {
		landing, in.landing = l, nil
	}
	return landing
}
