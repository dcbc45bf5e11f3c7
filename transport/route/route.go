// Package route lays a topology over a real transport: packets travel hop by hop through the ranks between, with
// an optional delay on each link.
//
// Each rank has a router, a goroutine that alone uses the underlying carrier. A rank therefore forwards while it
// computes, and after its program has ended.
package route

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
)

// Options describes the network.
type Options struct {
	Topology models.Topology
	// Delay is the link model's basic delay D: a message of k packets crosses m links in (m + (k−1)/2)·D.
	// With a delay a packet holds models.DefaultPacket words, and without one 32 KiB.
	Delay time.Duration
	// Congestion lets each node take only one packet every D/2.
	Congestion bool
}

// Check refuses options that do not fit p ranks.
func (o Options) Check(p int) error {
	switch {
	case o.Delay < 0:
		return usage.Errorf("the delay %v is negative", o.Delay)
	case o.Congestion && o.Delay == 0:
		return usage.Errorf("congestion queues packets for half the link delay, so it needs one: add, say, --delay 500us")
	}
	return o.Topology.Check(p)
}

// An Endpoint is one rank's side of the network. It is a transport.Carrier.
type Endpoint struct {
	transport.Base
	carrier transport.Carrier
	stopped chan struct{}

	// The rest is shared with the router.
	mutex   sync.Mutex
	changed sync.Cond
	orders  []order
	inbox   mail.Inbox
	// unsent is the weight of the messages that have not wholly left.
	unsent int
	// passed counts the barriers, and flags is the last one's result.
	passed int
	flags  uint64
	woken  bool
	// failure is what every wait panics with, once it is set.
	failure any
}

// An order is what a rank asks of its router: to send a message, or to enter a barrier, or to end.
type order struct {
	kind  kind
	to    int
	bytes []byte
	load  transport.Load
	flags uint64
	at    float64
}

// Wrap starts a rank's router, and takes the carrier over until Close. All ranks must give the same options.
func Wrap(carrier transport.Carrier, options Options) (*Endpoint, error) {
	if err := options.Check(carrier.Size()); err != nil {
		return nil, err
	}
	if options.Delay > 0 {
		if err := timer.open(); err != nil {
			return nil, fmt.Errorf("no timer for the link delay: %w", err)
		}
	}
	e := &Endpoint{Base: transport.NewBase(carrier.Rank(), carrier.Size()), carrier: carrier, stopped: make(chan struct{})}
	e.changed.L = &e.mutex
	go newRouter(e, options).run()
	return e, nil
}

// Finish says that the rank's program has ended, and forwards until that of every rank has.
func (e *Endpoint) Finish() {
	e.ask(order{kind: ended})
	<-e.stopped
	if failure := locked(e, func() any { return e.failure }); failure != nil {
		panic(failure)
	}
}

// Close ends the router and waits for it. Unless Finish has returned, that interrupts the carrier.
func (e *Endpoint) Close() {
	select {
	case <-e.stopped:
	default:
		e.Interrupt()
		<-e.stopped
	}
}

func locked[T any](e *Endpoint, read func() T) T {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return read()
}

// update changes the shared state, and tells the rank.
func (e *Endpoint) update(change func()) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	change()
	e.changed.Signal()
}

func (e *Endpoint) fail(cause any) {
	e.update(func() {
		if e.failure == nil {
			e.failure = cause
		}
	})
}

// await runs with the mutex held.
func (e *Endpoint) await(done func() bool) {
	for !done() {
		if e.failure != nil {
			panic(e.failure)
		}
		e.changed.Wait()
	}
}

func (e *Endpoint) ask(o order) {
	o.at = e.Now()
	e.mutex.Lock()
	e.orders = append(e.orders, o)
	if o.kind == data {
		e.unsent += mail.Weight(len(o.bytes))
	}
	first, unsent, failure := len(e.orders) == 1, e.unsent, e.failure
	e.mutex.Unlock()
	switch {
	case failure != nil:
		panic(failure)
	case unsent > transport.MaxUnread:
		e.Abort(mail.Overflow(o.to, transport.MaxUnread))
	case first:
		e.carrier.Wake()
	}
}

// Send implements transport.Endpoint.
func (e *Endpoint) Send(to int, buffer []byte, load transport.Load) {
	switch {
	case to < 0 || to >= e.Size():
		e.Abort(fmt.Errorf("send to rank %d, but the ranks are 0 to %d", to, e.Size()-1))
	case to == e.Rank():
		e.deliver(transport.Message{From: to, Bytes: buffer})
	default:
		e.ask(order{kind: data, to: to, bytes: buffer, load: load})
	}
}

func (e *Endpoint) deliver(m transport.Message) {
	e.update(func() {
		if e.inbox.Push(m); e.inbox.Weight > transport.MaxUnread {
			e.Abort(mail.Overflow(e.Rank(), transport.MaxUnread))
		}
	})
}

// Receive implements transport.Endpoint.
func (e *Endpoint) Receive() transport.Message {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.await(func() bool { return !e.inbox.Empty() || e.woken })
	m, ok := e.inbox.Pop()
	if !ok {
		e.woken, m.From = false, transport.Nobody
	}
	return m
}

// Poll implements transport.Endpoint.
func (e *Endpoint) Poll() (transport.Message, bool) {
	e.mutex.Lock()
	m, ok := e.inbox.Pop()
	failure := e.failure
	e.mutex.Unlock()
	if !ok {
		if failure != nil {
			panic(failure)
		}
		// A polling loop must leave the core to the routers.
		runtime.Gosched()
	}
	return m, ok
}

// Barrier implements transport.Endpoint. It adds no link delay of its own, but waits for every packet.
func (e *Endpoint) Barrier(flags uint64) uint64 {
	passed := locked(e, func() int { return e.passed })
	e.ask(order{kind: arrived, flags: flags})
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.await(func() bool { return e.passed > passed })
	return e.flags
}

// Wake implements transport.Carrier.
func (e *Endpoint) Wake() { e.update(func() { e.woken = true }) }

// Interrupt implements transport.Carrier.
func (e *Endpoint) Interrupt() {
	e.fail(transport.Interrupted{})
	e.carrier.Interrupt()
}
