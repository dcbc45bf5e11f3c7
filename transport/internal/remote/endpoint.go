package remote

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/spin"
)

type endpoint struct {
	transport.Base
	barrier
	node    *Node
	members []int
	inbox   mail.Inbox
	policy  spin.Policy
	runway  runway
	// fault is raised once the rank needs more than has arrived.
	fault error
	// fresh is set while the inbox is known to hold all that a barrier promised, which saves Poll a system call.
	fresh              bool
	woken, interrupted atomic.Bool
}

func newEndpoint(n *Node, rank int, members []int) *endpoint {
	e := &endpoint{Base: transport.NewBase(rank, len(members)), node: n, members: members}
	shares := make([]cores.Share, len(members))
	for i, worker := range members {
		shares[i] = n.shares[worker]
	}
	here, anywhere := cores.Crowded(shares, rank)
	if !here {
		e.policy.Stride = 16
	}
	e.barrier = newBarrier(rank, len(members), anywhere)
	return e
}

func (e *endpoint) Wake() {
	e.woken.Store(true)
	e.node.wire.Ring()
}

func (e *endpoint) Interrupt() {
	e.interrupted.Store(true)
	e.node.wire.Ring()
}

func (e *endpoint) Send(to int, buffer []byte, _ transport.Load) {
	if to == e.Rank() {
		e.inbox.Push(transport.Message{From: to, Bytes: buffer})
		e.checkInbox()
		return
	}
	e.count(to, 1)
	e.send(to, e.phase, buffer)
}

func (e *endpoint) send(to int, tag Tag, body []byte) {
	worker := e.members[to]
	e.enter()
	e.leave(e.node.wire.Send(worker, tag, body))
}

// leave follows enter, with the outcome of a send.
func (e *endpoint) leave(err error) {
	e.node.using.Unlock()
	if err != nil {
		e.raise(err)
	}
}

func (e *endpoint) Poll() (transport.Message, bool) {
	if e.inbox.Empty() {
		if !e.fresh {
			e.pump(false)
		}
		e.fresh = false
	}
	return e.inbox.Pop()
}

func (e *endpoint) Receive() transport.Message {
	e.fresh = false
	var wait spin.Wait
	for e.inbox.Empty() {
		if e.woken.Load() {
			// What has already arrived comes first.
			if e.pump(false); e.inbox.Empty() {
				e.woken.Store(false)
				return transport.Message{From: transport.Nobody}
			}
			break
		}
		e.await(&wait)
	}
	m, _ := e.inbox.Pop()
	return m
}

// await is one turn of a wait.
func (e *endpoint) await(wait *spin.Wait) {
	if e.pump(!e.policy.Again(wait)) {
		e.policy.Done(wait)
	}
}

func (e *endpoint) pump(park bool) bool {
	if e.interrupted.Load() {
		panic(transport.Interrupted{})
	}
	if e.fault != nil {
		e.raise(e.fault)
	}
	e.enter()
	moved, err := e.node.wire.Pump(park)
	e.node.using.Unlock()
	e.note(err)
	e.checkInbox()
	return moved
}

func (e *endpoint) enter() {
	e.node.using.Lock()
	if e.node.stopped || e.node.current.Load() != e {
		e.node.using.Unlock()
		panic(transport.Interrupted{})
	}
}

func (e *endpoint) accept(from int, tag Tag, body []byte) {
	if tag&barrierFrame != 0 {
		e.signals[from].Push(body)
		return
	}
	e.arrived[tag&oddPhase]++
	e.inbox.Push(transport.Message{From: from, Bytes: body})
}

func (e *endpoint) checkInbox() {
	if e.inbox.Weight > e.node.Limit {
		e.Abort(mail.Overflow(e.Rank(), e.node.Limit))
	}
}

func (e *endpoint) note(err error) {
	if e.fault == nil {
		e.fault = err
	}
}

func (e *endpoint) raise(err error) {
	peer, ok := errors.AsType[PeerError](err)
	if !ok {
		e.Abort(err)
	}
	rank := e.node.peers[peer.Worker].rank
	if errors.Is(peer.Err, ErrBacklog) {
		e.Abort(fmt.Errorf("more than %d bytes of messages wait to leave, the last for rank %d: send less at a time, or receive sooner",
			e.node.Limit, rank))
	}
	panic(&transport.Failure{Rank: rank, Err: fmt.Errorf("%w (host %s, seen by rank %d)", peer.Err, e.node.shares[peer.Worker].Host, e.Rank())})
}

// ErrBacklog is the wire's error when more than Node.Limit bytes wait to leave.
var ErrBacklog = errors.New("too many bytes wait to leave")
