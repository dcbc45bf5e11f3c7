package goroutine

import "github.com/gongbench/gong/transport"

// SendFrom copies the body straight to a receiver that waits for it.
func (e *endpoint) SendFrom(to int, head, body []byte, load transport.Load) {
	peer := e.ranks[to]
	landing := peer.inbox.claim(head, body)
	if landing == nil {
		e.Send(to, transport.Join(e, head, body), load)
		return
	}
	copy(landing.Body, body)
	peer.landedFrom = e.Rank()
	peer.landed.Store(true)
	e.roused = peer.rouse(forMessage) || e.roused
}

func (e *endpoint) ReceiveInto(landing *transport.Landing) (transport.Message, bool) {
	e.inbox.publish()
	e.inbox.swapLanding(landing)
	e.await(forMessage, func() bool { return e.inbox.ready() || e.woken.Load() || e.landed.Load() })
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
