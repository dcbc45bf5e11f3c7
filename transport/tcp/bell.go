package tcp

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A bell is a pipe that ends a wait for sockets. It may be rung even after it is closed.
type bell struct {
	fd, clapper int

	mu              sync.Mutex
	ringing, closed bool
	stroke          [1]byte
}

func newBell() (*bell, error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return &bell{fd: ends[0], clapper: ends[1]}, nil
}

func (b *bell) ring() { b.set(true, b.clapper, unix.Write) }

func (b *bell) silence() { b.set(false, b.fd, unix.Read) }

// set keeps one byte in the pipe while the bell rings and none otherwise, so that neither end ever blocks.
func (b *bell) set(ringing bool, fd int, move func(int, []byte) (int, error)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ringing != ringing && !b.closed {
		if _, err := move(fd, b.stroke[:]); err == nil {
			b.ringing = ringing
		}
	}
}

func (b *bell) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	_, _ = unix.Close(b.fd), unix.Close(b.clapper)
}
