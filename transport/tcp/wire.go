package tcp

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/remote"
)

// A wire is a worker's sockets. The rank reads and writes them itself: going through Go's network poller, or a
// goroutine for each socket, takes several times as long.
type wire struct {
	node    *remote.Node
	links   []*link // by worker
	watched []*link
	poller  *poller
	bell    *bell
	// staging takes many small frames in one system call.
	staging [16 << 10]byte
	// prefix is what SendFrom writes before the body.
	prefix []byte

	// backlog is the weight of the frames that the sockets had no room for.
	backlog atomic.Int64
	courier courier
	closing sync.Once
}

// A link is the connection to one worker.
type link struct {
	worker, fd int
	incoming

	mu     sync.Mutex
	unsent mail.Queue[outgoing]
}

func newWire(workers int) (w *wire, err error) {
	w = &wire{links: make([]*link, workers)}
	if w.bell, err = newBell(); err != nil {
		return nil, err
	}
	if w.courier.bell, err = newBell(); err != nil {
		w.bell.close()
		return nil, err
	}
	if w.poller, err = newPoller(w.bell); err != nil {
		w.bell.close()
		w.courier.bell.close()
		return nil, err
	}
	return w, nil
}

func (w *wire) close() {
	w.closing.Do(func() {
		w.courier.stop()
		w.poller.close()
		w.bell.close()
		for _, l := range w.links {
			if l != nil {
				_ = unix.Close(l.fd)
			}
		}
	})
}

func (w *wire) Watch(workers []int) error {
	w.watched = nil
	for _, worker := range workers {
		w.watched = append(w.watched, w.links[worker])
	}
	return w.poller.watch(w.watched)
}

func (w *wire) Ring() { w.bell.ring() }

func (w *wire) Pump(park bool) (moved bool, err error) {
	if !park && w.backlog.Load() > 0 {
		moved = w.flushWatched()
	}
	ready := w.watched
	// With one peer, asking which sockets are ready costs as much as reading.
	if park || len(ready) > 1 {
		if ready, err = w.poller.ready(park); err != nil {
			return moved, err
		}
	}
	for _, l := range ready {
		read, err := w.read(l)
		if err != nil {
			return true, remote.PeerError{Worker: l.worker, Err: err}
		}
		moved = moved || read
	}
	return moved, nil
}

// detach returns a descriptor of the connection's socket that Go's network poller will not watch once conn is closed.
func detach(conn *net.TCPConn) (fd int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var dupErr error
	err = raw.Control(func(own uintptr) { fd, dupErr = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, errors.Join(err, dupErr)
}

func wouldBlock(errno unix.Errno) bool { return errno == unix.EAGAIN || errno == unix.EINTR }

func lost(errno unix.Errno) error { return fmt.Errorf("%w: %w", ErrLost, errno) }
