// Package goroutine is the transport whose ranks are goroutines of one process.
package goroutine

import (
	"runtime"
	"sync/atomic"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
	"github.com/gongbench/gong/transport/internal/spin"
)

// A gap keeps what different cores write on different pairs of cache lines, which processors fetch together.
type gap [128]byte

// What a parked rank waits for.
const (
	running uint32 = iota
	forMessage
	forBarrier
)

type endpoint struct {
	transport.Base
	ranks      []*endpoint
	policy     spin.Policy
	barriers   uint64
	emptyPolls int
	// roused is set if this rank has ended another's parking since it last polled.
	roused bool
	// meeting is nil if every rank has a core, and counter unless they are few as well.
	meeting *meeting
	counter *counter

	inbox inbox

	// Other ranks read the rest all the time, and it seldom changes.
	rounds             []round
	parked             atomic.Uint32
	woken, interrupted atomic.Bool
	landed             atomic.Bool
	landedFrom         int
	half               half
	alarm              chan struct{}
	_                  gap
}

// New returns the endpoints of p ranks.
func New(p int) []transport.Carrier { return newRanks(p, p > cores.Available(), transport.MaxUnread) }

func newRanks(p int, crowded bool, limit int) []transport.Carrier {
	ranks, carriers, shared := make([]*endpoint, p), make([]transport.Carrier, p), newMeeting(p)
	var few *counter
	if p <= mostCounted {
		few = new(counter)
	}
	for rank := range p {
		e := &endpoint{Base: transport.NewBase(rank, p), ranks: ranks, alarm: make(chan struct{}, 1)}
		if crowded {
			e.meeting = shared
			e.inbox.init(4, limit)
		} else {
			e.policy.Stride, e.rounds, e.counter = 128, newRounds(p), few
			e.inbox.init(64, limit)
		}
		ranks[rank], carriers[rank] = e, e
	}
	return carriers
}

func (e *endpoint) Wake() {
	e.woken.Store(true)
	e.rouse(forMessage)
}

func (e *endpoint) Interrupt() {
	e.interrupted.Store(true)
	e.rouse(forMessage)
	e.rouse(forBarrier)
	if e.meeting != nil {
		e.meeting.interrupt()
	}
}

func (e *endpoint) Send(to int, buffer []byte, _ transport.Load) {
	peer := e.ranks[to]
	if !peer.inbox.put(e.Rank(), buffer) {
		e.Abort(mail.Overflow(to, peer.inbox.limit))
	}
	e.roused = peer.rouse(forMessage) || e.roused
	if len(buffer) <= inlineSize {
		e.Release(buffer)
	}
}

func (e *endpoint) Poll() (transport.Message, bool) {
	if e.inbox.ready() {
		return e.inbox.take(&e.Pool), true
	}
	e.checkInterrupt()
	// A rank that polls in a loop must not hold a shared core for a whole time slice.
	if e.emptyPolls++; e.meeting != nil && e.emptyPolls%64 == 0 {
		runtime.Gosched()
	}
	return transport.Message{}, false
}

func (e *endpoint) Receive() transport.Message {
	if e.checkInterrupt(); !e.inbox.ready() {
		e.inbox.publish()
		e.await(forMessage, func() bool { return e.inbox.ready() || e.woken.Load() })
	}
	if e.inbox.ready() {
		return e.inbox.take(&e.Pool)
	}
	e.woken.Store(false)
	return transport.Message{From: transport.Nobody}
}

func (e *endpoint) checkInterrupt() {
	if e.interrupted.Load() {
		panic(transport.Interrupted{})
	}
}

// await returns once done does. Whoever makes it true then calls rouse with the same reason.
func (e *endpoint) await(reason uint32, done func() bool) {
	e.checkInterrupt()
	e.emptyPolls = 0
	var wait spin.Wait
	for !done() {
		if e.policy.Again(&wait) {
			if e.roused {
				// Go queues a woken goroutine behind its waker, where it would sit while this one polls for it.
				e.roused = false
				runtime.Gosched()
			}
			spin.Pause()
			continue
		}
		e.parked.Store(reason)
		// If the swap fails, a rouser got there first and its alarm must be taken.
		if !done() && !e.interrupted.Load() || !e.parked.CompareAndSwap(reason, running) {
			<-e.alarm
		}
		e.checkInterrupt()
	}
	e.policy.Done(&wait)
}

func (e *endpoint) rouse(reason uint32) bool {
	return e.parked.Load() == reason && e.unpark(reason)
}

func (e *endpoint) unpark(reason uint32) bool {
	if !e.parked.CompareAndSwap(reason, running) {
		return false
	}
	e.alarm <- struct{}{}
	return true
}
