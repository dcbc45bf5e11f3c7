//go:build mpi

package mpi

import (
	"net"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
)

// idleTick is how often an idle worker looks for control messages.
const idleTick = 10 * time.Millisecond

// A stream is a control connection. An empty message ends it.
type stream struct {
	user, ours net.Conn
	unread     mail.Queue[[]byte]
	arrived    chan struct{}
}

// Control returns the byte stream to another worker, for handing out jobs. It works on any goroutine, beside a
// running job. There is one for each pair: once closed, it stays closed.
func (n *Node) Control(peer int) net.Conn {
	n.wire.library.Lock()
	defer n.wire.library.Unlock()
	return n.stream(peer).user
}

func (n *Node) stream(peer int) *stream {
	if n.streams[peer] == nil {
		s := &stream{arrived: make(chan struct{}, 1)}
		s.user, s.ours = net.Pipe()
		n.streams[peer] = s
		n.relays.Go(func() { n.carryOut(peer, s) })
		n.relays.Go(func() { n.carryIn(s) })
	}
	return n.streams[peer]
}

func (n *Node) carryOut(peer int, s *stream) {
	defer s.ours.Close() //nolint:errcheck // A pipe's Close cannot fail.
	for chunk, open := make([]byte, 32<<10), true; open; {
		length, err := s.ours.Read(chunk)
		if open = err == nil; open && length == 0 {
			continue
		}
		n.wire.library.Lock()
		err = n.control.send(peer, 0, append(n.pool.Allocate(length)[:0], chunk[:length]...), &n.pool)
		n.wire.library.Unlock()
		notify(n.wire.urgent)
		open = open && err == nil
	}
}

func (n *Node) carryIn(s *stream) {
	defer s.ours.Close() //nolint:errcheck // A pipe's Close cannot fail.
	for {
		chunk, ok := n.nextChunk(s)
		if !ok {
			select {
			case <-s.arrived:
				continue
			case <-n.closing:
				return
			}
		}
		if len(chunk) == 0 {
			return
		}
		if _, err := s.ours.Write(chunk); err != nil {
			return
		}
	}
}

func (n *Node) nextChunk(s *stream) ([]byte, bool) {
	n.wire.library.Lock()
	defer n.wire.library.Unlock()
	if s.unread.Len() == 0 {
		return nil, false
	}
	return s.unread.Pop(), true
}

func (n *Node) deliverControl(peer, _ int, chunk []byte) {
	s := n.stream(peer)
	s.unread.Push(chunk)
	notify(s.arrived)
}

func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// courier calls the library while the rank computes, so that its sends make progress, and serves the streams.
func (n *Node) courier() {
	var idle nap
	var pool transport.Pool
	timer := time.NewTimer(idleTick)
	for {
		n.wire.library.Lock()
		sent, _ := n.wire.data.flush(&pool) // The rank meets the same error in its next Pump.
		moved, err := n.control.pump(&n.pool, n.deliverControl)
		busy := n.wire.data.sends.weight+n.control.sends.weight+n.control.receives.weight > 0
		if err != nil {
			n.closeStreams()
		}
		n.wire.library.Unlock()
		switch {
		case sent || moved:
			idle = 0
			timer.Reset(0)
		case busy:
			sleep(idle.next(longestNap))
			timer.Reset(0)
		default:
			timer.Reset(max(longestNap, idle.next(idleTick)))
			idle += nap(longestNap)
		}
		select {
		case <-n.wire.urgent:
			idle = 0
		case <-timer.C:
		case <-n.closing:
			return
		}
	}
}

func (n *Node) closeStreams() {
	for _, s := range n.streams {
		_ = s.ours.Close()
	}
}
