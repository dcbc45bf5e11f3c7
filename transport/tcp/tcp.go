// Package tcp is the transport whose ranks are processes, with a socket between each pair.
//
// Every worker calls Listen, learns the others' addresses by some other means, and calls Join. Each job then calls
// Open on the workers that take part. Connections prove a secret, but traffic is not encrypted.
package tcp

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/remote"
)

// ErrLost is wrapped by the transport.Failure of a rank whose connection has ended.
var ErrLost = errors.New("its connection was lost")

// A Node is one worker's end of the connections.
type Node struct {
	listener net.Listener
	secret   string
	share    cores.Share
	wire     *wire
}

// Listen returns a node that waits for the other workers at a "host:port". Port 0 picks a free one.
func Listen(address, secret string) (*Node, error) {
	if secret == "" {
		return nil, errors.New("the tcp transport needs a secret")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Node{listener: Guard(listener, secret), secret: secret, share: cores.Own()}, nil
}

// Address returns the address that the node listens on.
func (n *Node) Address() string { return n.listener.Addr().String() }

// Join connects this node, as the given worker, to all the others, and stops listening. Every worker calls it with
// the same addresses.
func (n *Node) Join(ctx context.Context, worker int, addresses []string) error {
	w, err := newWire(len(addresses))
	if err != nil {
		return err
	}
	m := mesh{wire: w, own: hello{worker, n.share}, shares: make([]cores.Share, len(addresses))}
	m.shares[worker] = n.share
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	context.AfterFunc(ctx, func() { _ = n.listener.Close() })
	group.Go(func() error { return m.acceptLater(ctx, n.listener) })
	// The nearest come first, so that worker 0 is not everyone's first call.
	for peer := worker - 1; peer >= 0; peer-- {
		group.Go(func() error {
			conn, err := Dial(ctx, "tcp", addresses[peer], n.secret)
			if err == nil {
				err = m.meet(ctx, conn, func(claimed int) bool { return claimed == peer })
			}
			if err != nil {
				return fmt.Errorf("rank %d cannot reach rank %d: %w", worker, peer, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		w.close()
		return err
	}
	w.node = remote.NewNode(w, worker, m.shares)
	n.wire = w
	return nil
}

// Open starts a job in which worker members[i] is rank i, and ends this node's last one. Every member calls it, and
// no other worker. Nothing that was sent in an earlier job arrives in this one.
func (n *Node) Open(members []int) transport.Carrier { return n.wire.node.Open(members) }

// Close interrupts this node's rank and closes its connections. Ranks that still wait elsewhere fail with ErrLost.
// It must not overlap Join.
func (n *Node) Close() error {
	if n.wire != nil {
		n.wire.node.Stop()
		n.wire.close()
	}
	if err := n.listener.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

// A hello follows the handshake, in each direction.
type hello struct {
	Worker int
	Share  cores.Share
}

type mesh struct {
	wire   *wire
	own    hello
	shares []cores.Share
}

// acceptLater waits for the workers with higher numbers.
func (m *mesh) acceptLater(ctx context.Context, listener net.Listener) error {
	links := m.wire.links
	awaited := func(peer int) bool { return peer > m.own.Worker && peer < len(links) && links[peer] == nil }
	for peer := m.own.Worker + 1; peer < len(links); peer++ {
		for awaited(peer) {
			conn, err := listener.Accept()
			if err != nil {
				return fmt.Errorf("rank %d never connected to rank %d: %w", peer, m.own.Worker, context.Cause(ctx))
			}
			if err := m.meet(ctx, conn, awaited); err != nil {
				return fmt.Errorf("rank %d, greeting %s: %w", m.own.Worker, conn.RemoteAddr(), err)
			}
		}
	}
	return nil
}

// meet exchanges hellos, and hands the connection's socket to the wire.
func (m *mesh) meet(ctx context.Context, conn net.Conn, awaited func(worker int) bool) error {
	defer conn.Close() //nolint:errcheck // The wire has its own descriptor.
	var theirs hello
	if err := during(ctx, conn, func() error { return exchange(conn, m.own, &theirs) }); err != nil {
		return err
	}
	if !awaited(theirs.Worker) {
		return fmt.Errorf("the other end claims to be rank %d", theirs.Worker)
	}
	fd, err := detach(conn.(*net.TCPConn))
	if err != nil {
		return err
	}
	sendInBursts(fd)
	m.wire.links[theirs.Worker], m.shares[theirs.Worker] = &link{worker: theirs.Worker, fd: fd}, theirs.Share
	return nil
}

func exchange(conn net.Conn, ours hello, theirs *hello) error {
	text, err := json.Marshal(ours)
	if err != nil {
		return err
	}
	if _, err := conn.Write(append(binary.LittleEndian.AppendUint16(nil, uint16(len(text))), text...)); err != nil {
		return err
	}
	var size uint16
	if err := binary.Read(conn, binary.LittleEndian, &size); err != nil {
		return err
	}
	text = make([]byte, size)
	if _, err := io.ReadFull(conn, text); err != nil {
		return err
	}
	return json.Unmarshal(text, theirs)
}
