package remote

import (
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/spin"
)

// A directWire can send from the program's own memory.
type directWire interface {
	SendFrom(worker int, tag Tag, head, body []byte) error
}

// A runway is the state of a ReceiveInto.
type runway struct {
	landing         *transport.Landing
	claimed, landed bool
	from            int
}

func (e *endpoint) SendFrom(to int, head, body []byte, load transport.Load) {
	wire, direct := e.node.wire.(directWire)
	if !direct || to == e.Rank() {
		e.Send(to, transport.Join(e, head, body), load)
		return
	}
	e.count(to, 1)
	worker := e.members[to]
	e.enter()
	e.leave(wire.SendFrom(worker, e.phase, head, body))
}

func (e *endpoint) ReceiveInto(landing *transport.Landing) (transport.Message, bool) {
	r := &e.runway
	*r, e.fresh = runway{landing: landing}, false
	var wait spin.Wait
	for !r.landed && (r.claimed || e.inbox.Empty() && !e.woken.Load()) {
		e.await(&wait)
	}
	if r.landing = nil; r.landed {
		return transport.Message{From: r.from}, true
	}
	return e.Receive(), false
}

// Claim returns the landing of a frame that has this length and start, or nil if it needs a buffer. The wire calls
// Land in place of Deliver once it has filled the landing's body.
func (n *Node) Claim(worker int, tag Tag, start []byte, length int) *transport.Landing {
	e, p := n.current.Load(), &n.peers[worker]
	r := &e.runway
	if r.landing == nil || r.claimed || tag > oddPhase || p.ahead != 0 || !e.inbox.Empty() || !r.landing.Fits(start, length) {
		return nil
	}
	r.claimed, r.from = true, p.rank
	return r.landing
}

// Land ends a claim. It ignores one that an interrupted job has left.
func (n *Node) Land(tag Tag, landing *transport.Landing) {
	if e := n.current.Load(); e.runway.landing == landing {
		e.runway.landed = true
		e.arrived[tag&oddPhase]++
	}
}
