package tcp

import (
	"container/list"
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	handshakeTimeout = 30 * time.Second
	// mostStrangers bounds the connections that have yet to prove themselves. The oldest makes way for a new one,
	// so that silent connections cannot lock a worker out.
	mostStrangers = 512
)

type guard struct {
	net.Listener
	secret string
	proven chan net.Conn
	open   context.Context
	close  context.CancelFunc
	tasks  sync.WaitGroup

	mu        sync.Mutex
	strangers list.List
}

// Guard returns a listener that accepts only connections made by Dial with the same secret and version of Gong.
// It drops all others. Closing it closes the inner listener.
func Guard(inner net.Listener, secret string) net.Listener {
	g := &guard{Listener: inner, secret: secret, proven: make(chan net.Conn)}
	g.open, g.close = context.WithCancel(context.Background())
	g.tasks.Go(g.admit)
	return g
}

func (g *guard) Accept() (net.Conn, error) {
	select {
	case conn := <-g.proven:
		return conn, nil
	case <-g.open.Done():
		return nil, net.ErrClosed
	}
}

func (g *guard) Close() error {
	g.close()
	err := g.Listener.Close()
	g.tasks.Wait()
	return err
}

func (g *guard) admit() {
	defer g.close()
	for g.open.Err() == nil {
		conn, err := g.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		g.mu.Lock()
		if g.strangers.Len() >= mostStrangers || err != nil && g.strangers.Len() > 0 {
			_ = g.strangers.Remove(g.strangers.Front()).(net.Conn).Close()
		}
		if err == nil {
			place := g.strangers.PushBack(conn)
			g.tasks.Go(func() { g.examine(conn, place) })
		}
		g.mu.Unlock()
		if err != nil {
			time.Sleep(10 * time.Millisecond) // Out of descriptors, most likely: that passes as strangers go.
		}
	}
}

func (g *guard) examine(conn net.Conn, place *list.Element) {
	ctx, cancel := context.WithTimeout(g.open, handshakeTimeout)
	defer cancel()
	err := during(ctx, conn, func() error { return challenge(conn, g.secret) })
	g.mu.Lock()
	g.strangers.Remove(place)
	g.mu.Unlock()
	if err == nil {
		select {
		case g.proven <- conn:
			return
		case <-g.open.Done():
		}
	}
	_ = conn.Close()
}
