package shm

import "github.com/gongbench/gong/transport"

// A receiver is the reading end of a ring.
type receiver struct {
	ring
	at position
	// body is the long frame that it is in the middle of, and filled how much of it has come.
	body   []byte
	filled int
	// landing is set if the body is the program's own memory.
	landing *transport.Landing
}

func (r *receiver) next() *slot { return &r.slots[int(r.at.slots)&(len(r.slots)-1)] }

func (r *receiver) ready() bool { return r.next().number.Load() == r.at.slots+1 }

// read takes one slot that is ready, and any that follow a part of a long frame. It does not look beyond a whole
// frame, since fetching the next slot's cache line would delay this frame, and its sender too.
func (w *wire) read(l *link) {
	r := &l.in
	for more := true; more; more = r.body != nil && r.ready() {
		s := r.next()
		long := s.length > inlineSize
		if long {
			w.readPart(l, s)
		} else {
			body := w.node.Pool().Allocate(int(s.length))
			copy(body, s.inline[:])
			w.node.Deliver(l.worker, s.tag, body)
		}
		// A sender that finds the ring full has filled many slots, so short frames need tell it only now and then.
		if r.at.slots++; long || r.at.slots%8 == 0 {
			r.taken.Store(uint64(r.at.slots) | uint64(r.at.bulk)<<32)
			rouse(&l.peer.starved)
		}
	}
}

func (w *wire) readPart(l *link, s *slot) {
	r := &l.in
	part := r.bulk[int(r.at.bulk)&(len(r.bulk)-1):][:s.part]
	r.at.bulk += wholeLines(len(part))
	if r.body == nil {
		if r.landing = w.node.Claim(l.worker, s.tag, part, int(s.length)); r.landing != nil {
			r.body, part = r.landing.Body, part[r.landing.Head:]
		} else {
			r.body = w.node.Pool().Allocate(int(s.length))
		}
	}
	if r.filled += copy(r.body[r.filled:], part); r.filled < len(r.body) {
		return
	}
	if r.landing != nil {
		w.node.Land(s.tag, r.landing)
	} else {
		w.node.Deliver(l.worker, s.tag, r.body)
	}
	r.body, r.filled, r.landing = nil, 0, nil
}
