package route

import "github.com/gongbench/gong/transport"

// root gathers the reports of all routers. The carrier's own barrier cannot serve: a router that waited in it
// would not forward.
const root = 0

// A barrier ends when all ranks have arrived and as many messages have been delivered as were sent.
type barrier struct {
	// waiting says that this rank has arrived, and unreported is its balance since its last report.
	waiting    bool
	unreported int64

	// Only the root keeps these.
	arrived, ended int
	balance        int64
	flags          uint64
}

func (r *router) report(what kind, flags uint64) {
	b := &r.barrier
	b.waiting = what != ended
	r.carrier.Send(root, r.packet(header{kind: what, balance: b.unreported, flags: flags}, nil), transport.Load{})
	b.unreported = 0
}

func (r *router) control(h header) {
	b := &r.barrier
	switch h.kind {
	case released:
		b.waiting = false
		r.ep.update(func() { r.ep.passed, r.ep.flags = r.ep.passed+1, h.flags })
		return
	case stop:
		r.finished = true
		return
	case arrived:
		b.arrived++
	case ended:
		b.ended++
	}
	b.balance, b.flags = b.balance+h.balance, b.flags|h.flags
	switch p := r.ep.Size(); {
	case b.arrived == p && b.balance == 0:
		r.announce(header{kind: released, flags: b.flags})
		b.arrived, b.flags = 0, 0
	case h.kind == ended && b.ended == p:
		r.announce(header{kind: stop})
	}
}

func (r *router) announce(h header) {
	for rank := range r.ep.Size() {
		r.carrier.Send(rank, r.packet(h, nil), transport.Load{})
	}
}
