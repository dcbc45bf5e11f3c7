package tcp

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/remote"
)

// outgoing is a frame on its way into a socket.
type outgoing struct {
	header  header
	body    []byte
	written int
}

// write makes one system call.
func (f *outgoing) write(fd int) (whole bool, errno unix.Errno) {
	header := f.header[:f.header.size()]
	inHeader := min(f.written, len(header))
	n, errno := send(fd, header[inHeader:], f.body[f.written-inHeader:])
	if errno == 0 {
		f.written += n
	}
	return f.written == len(header)+len(f.body), errno
}

func (w *wire) Send(worker int, tag remote.Tag, body []byte) error {
	l, f := w.links[worker], outgoing{header: newHeader(len(body), tag), body: body}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unsent.Len() == 0 {
		whole, errno := f.write(l.fd)
		if whole {
			w.node.Pool().Release(body)
			return nil
		}
		if errno != 0 && !wouldBlock(errno) {
			return remote.PeerError{Worker: worker, Err: lost(errno)}
		}
	}
	return w.postpone(l, f)
}

// SendFrom copies only what the socket has no room for.
func (w *wire) SendFrom(worker int, tag remote.Tag, head, body []byte) error {
	l, f := w.links[worker], outgoing{header: newHeader(len(head)+len(body), tag)}
	w.prefix = append(append(w.prefix[:0], f.header[:f.header.size()]...), head...)
	l.mu.Lock()
	defer l.mu.Unlock()
	sent := 0 // of the body
	for l.unsent.Len() == 0 && sent < len(body) {
		n, errno := send(l.fd, w.prefix[min(f.written, len(w.prefix)):], body[sent:])
		if wouldBlock(errno) {
			break
		} else if errno != 0 {
			return remote.PeerError{Worker: worker, Err: lost(errno)}
		}
		f.written += n
		sent = max(0, f.written-len(w.prefix))
	}
	if sent == len(body) {
		return nil
	}
	f.body = w.node.Pool().Allocate(len(head) + len(body))
	copy(f.body[copy(f.body, head)+sent:], body[sent:])
	return w.postpone(l, f)
}

// postpone leaves the rest of a frame to the courier. The link is locked.
func (w *wire) postpone(l *link, f outgoing) error {
	if l.unsent.Len() == 0 {
		w.courier.summon(w)
	}
	l.unsent.Push(f)
	if w.backlog.Add(int64(mail.Weight(len(f.body)))) > int64(w.node.Limit) {
		return remote.PeerError{Worker: l.worker, Err: remote.ErrBacklog}
	}
	return nil
}

// flush writes what the socket has room for. It drops what a broken one refuses: reading reports the loss.
func (w *wire) flush(l *link, pool *transport.Pool) (moved, emptied bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.unsent.Len() > 0 {
		whole, errno := l.unsent.At(0).write(l.fd)
		moved = moved || errno == 0
		if !whole && (errno == 0 || wouldBlock(errno)) {
			return moved, false
		}
		body := l.unsent.Pop().body
		w.backlog.Add(-int64(mail.Weight(len(body))))
		pool.Release(body)
	}
	return moved, true
}

// flushWatched lets a polling rank send its own backlog, since the courier may have no core to run on.
func (w *wire) flushWatched() (moved bool) {
	for _, l := range w.watched {
		wrote, _ := w.flush(l, w.node.Pool())
		moved = moved || wrote
	}
	return moved
}

// The courier is the goroutine that sends the backlog while the rank computes or is parked.
type courier struct {
	bell     *bell
	start    sync.Once
	running  sync.WaitGroup
	stopping atomic.Bool
}

func (c *courier) summon(w *wire) {
	c.start.Do(func() { c.running.Go(func() { c.run(w) }) })
	c.bell.ring()
}

func (c *courier) stop() {
	c.stopping.Store(true)
	c.bell.ring()
	c.running.Wait()
	c.bell.close()
}

func (c *courier) run(w *wire) {
	var pool transport.Pool
	var awaited []unix.PollFd
	for !c.stopping.Load() {
		awaited = append(awaited[:0], unix.PollFd{Fd: int32(c.bell.fd), Events: unix.POLLIN})
		for _, l := range w.links {
			if l == nil {
				continue
			}
			if _, emptied := w.flush(l, &pool); !emptied {
				awaited = append(awaited, unix.PollFd{Fd: int32(l.fd), Events: unix.POLLOUT})
			}
		}
		if _, err := unix.Poll(awaited, -1); err == nil && awaited[0].Revents != 0 {
			c.bell.silence()
		}
	}
}
