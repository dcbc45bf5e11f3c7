package shm

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/remote"
	"github.com/gongbench/gong/transport/internal/spin"
)

// longestPart lets the receiver copy one part of a long frame out while the sender copies the next in.
const longestPart = 32 << 10

// A sender is the writing end of a ring.
type sender struct {
	ring
	// seen is what it last read of the receiver's position.
	at, seen position
	unsent   mail.Queue[outgoing]
}

// outgoing is a frame on its way into a ring: its head, then its body.
type outgoing struct {
	tag        remote.Tag
	head, body []byte
	written    int
}

// room returns the bytes of bulk that the next part may have, and whether there is a slot and enough of them.
func (s *sender) room(needsBulk bool) (bytes int, enough bool) {
	for refreshed := false; ; refreshed = true {
		free := len(s.bulk) - int(s.at.bulk-s.seen.bulk)
		enough = int(s.at.slots-s.seen.slots) < len(s.slots) && (!needsBulk || free > 0)
		if enough || refreshed {
			return min(free, longestPart, len(s.bulk)/4, len(s.bulk)-int(s.at.bulk)&(len(s.bulk)-1)), enough
		}
		taken := s.taken.Load()
		s.seen = position{uint32(taken), uint32(taken >> 32)}
	}
}

// write adds what the ring has room for, and reports whether that was the rest of the frame.
func (l *link) write(f *outgoing) (whole bool) {
	s, length := &l.out, len(f.head)+len(f.body)
	for !whole {
		room, enough := s.room(length > inlineSize)
		if !enough {
			return false
		}
		next := &s.slots[int(s.at.slots)&(len(s.slots)-1)]
		part := next.inline[:]
		if length > inlineSize {
			part = s.bulk[int(s.at.bulk)&(len(s.bulk)-1):][:room]
		}
		n := copy(part, f.head[min(f.written, len(f.head)):])
		n += copy(part[n:], f.body[max(0, f.written-len(f.head)):])
		if length > inlineSize {
			s.at.bulk += wholeLines(n)
		}
		next.length, next.part, next.tag = uint32(length), uint32(n), f.tag
		s.at.slots++
		next.number.Store(s.at.slots)
		rouse(&l.peer.parked)
		spin.Own(unsafe.Pointer(&s.slots[int(s.at.slots)&(len(s.slots)-1)]))
		f.written += n
		whole = f.written == length
	}
	return true
}

func (w *wire) Send(worker int, tag remote.Tag, body []byte) error {
	l, f := &w.links[worker], outgoing{tag: tag, body: body}
	if w.backlog.Load() == 0 && l.write(&f) {
		w.node.Pool().Release(body)
		return nil
	}
	return w.postpone(l, f)
}

// SendFrom copies to a buffer only what the ring has no room for.
func (w *wire) SendFrom(worker int, tag remote.Tag, head, body []byte) error {
	l, f := &w.links[worker], outgoing{tag: tag, head: head, body: body}
	if w.backlog.Load() == 0 && l.write(&f) {
		return nil
	}
	f.head, f.body = nil, w.node.Pool().Allocate(len(head)+len(body))
	sent := max(0, f.written-len(head))
	copy(f.body[copy(f.body, head)+sent:], body[sent:])
	return w.postpone(l, f)
}

// postpone leaves the rest of a frame to the courier.
func (w *wire) postpone(l *link, f outgoing) error {
	w.courier.lock.Lock()
	l.out.unsent.Push(f)
	backlog := w.backlog.Add(int64(mail.Weight(len(f.body))))
	w.flushLink(l, w.node.Pool())
	waiting := l.out.unsent.Len() > 0
	w.courier.lock.Unlock()
	if backlog > int64(w.node.Limit) {
		return remote.PeerError{Worker: l.worker, Err: remote.ErrBacklog}
	}
	if waiting {
		w.courier.summon(w)
	}
	return nil
}

// flush writes what the rings have room for.
func (w *wire) flush(pool *transport.Pool) (moved bool) {
	w.courier.lock.Lock()
	defer w.courier.lock.Unlock()
	for i := range w.links {
		moved = w.flushLink(&w.links[i], pool) || moved
	}
	return moved
}

func (w *wire) flushLink(l *link, pool *transport.Pool) (moved bool) {
	for l.out.unsent.Len() > 0 {
		f := l.out.unsent.At(0)
		if before := f.written; !l.write(f) {
			return moved || f.written > before
		}
		body := l.out.unsent.Pop().body
		pool.Release(body)
		w.backlog.Add(-int64(mail.Weight(len(body))))
		moved = true
	}
	return moved
}

// The courier is the goroutine that sends the backlog while the rank computes or is parked.
type courier struct {
	// lock guards the senders while there is a backlog.
	lock     sync.Mutex
	work     chan struct{}
	start    sync.Once
	running  sync.WaitGroup
	stopping atomic.Bool
}

func (c *courier) summon(w *wire) {
	c.start.Do(func() { c.running.Go(func() { c.run(w) }) })
	select {
	case c.work <- struct{}{}:
	default:
	}
}

func (c *courier) stop(w *wire) {
	c.stopping.Store(true)
	close(c.work)
	rouse(&w.own.starved)
	c.running.Wait()
}

func (c *courier) run(w *wire) {
	var pool transport.Pool
	for range c.work {
		for {
			w.own.starved.Store(1)
			if w.flush(&pool); w.backlog.Load() == 0 || c.stopping.Load() {
				break
			}
			sleep(&w.own.starved)
		}
		w.own.starved.Store(0)
	}
}
