package engine

import (
	"cmp"
	"context"
	"iter"

	"github.com/gongbench/gong/models"
)

// Run runs the program on every rank, and reports the time of its region. The error is the first that a rank
// passed to Fail, the context's cause, ErrHorizon, or a *Deadlock. Every rank has ended when Run returns.
func Run(ctx context.Context, config Config, program func(*Rank)) (models.Simulation, error) {
	result, err := Execute(ctx, config, program)
	return result.Simulation, err
}

// Execute is Run with the whole result. On its critical path work goes by its step, and all else by the latest mark.
func Execute(ctx context.Context, config Config, program func(*Rank)) (Result, error) {
	if err := config.Check(); err != nil {
		return Result{}, err
	}
	g := newGroup(config, true, true)
	shared := &liveRun{unwind: config.Unwind}
	if shared.unwind == nil {
		shared.unwind = func() { panic(halted{}) }
	}
	for id := range g.members {
		r := &g.members[id]
		next, stop := iter.Pull(r.body(program))
		defer stop()
		r.coroutine, r.resume = &coroutine{liveRun: shared}, func() { next() }
	}
	defer g.halted.Store(true)
	if err := g.run(ctx); err != nil {
		return Result{}, err
	}
	return g.result()
}

// halted is the panic that unwinds a rank when its run has failed, unless the config has one of its own.
type halted struct{}

// A liveRun is what the coroutines of one Run share.
type liveRun struct {
	unwind func()
	polls  uint64
}

// A coroutine is the state of a rank that runs a Go function.
type coroutine struct {
	*liveRun
	yield func(struct{}) bool
	spin  spin
	// drained is the latest superstep in which a poll found nothing at once.
	drained int32
	// delivered has the messages from before the last barrier, and inbox the rest, whose arrival may lie in the future.
	// Neither is used once the rank names the senders that it receives from.
	delivered    fifo[*message]
	inbox        Queue[*message]
	namesSenders bool
	// phase is the latest mark in the region.
	phase string
}

// A Delivery is a message that its destination has taken.
type Delivery struct {
	From  int
	Bytes []byte
}

func (r *Rank) body(program func(*Rank)) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		defer func() {
			// A failed run also unwinds the rank's own steps before and after the program.
			if cause := recover(); cause != nil && !r.group.halted.Load() {
				panic(cause)
			}
		}()
		r.coroutine.yield = yield
		program(r)
		r.do(r.end)
	}
}

// do tries an operation until it is finished.
func (r *Rank) do(operation func() bool) {
	for r.stopIfHalted(); !operation(); {
		if !r.coroutine.yield(struct{}{}) {
			r.coroutine.unwind()
		}
	}
	r.stopIfHalted()
}

// begin labels an operation for the critical path.
func (r *Rank) begin(kind OpKind, name string) {
	if r.trail != nil {
		r.label = r.group.labels.number(cmp.Or(name, r.coroutine.phase, kindNames[kind]))
	}
}

func (r *Rank) stopIfHalted() {
	if r.group.halted.Load() {
		r.coroutine.unwind()
	}
}

// ID returns the rank's number.
func (r *Rank) ID() int { return int(r.id) }

// Now returns the rank's clock, in the machine's unit.
func (r *Rank) Now() float64 {
	r.do(r.keepStep)
	return r.group.scale.Units(r.clock)
}

// Fail ends the run with the error, unless it has failed already. The rank must then return.
func (r *Rank) Fail(err error) { r.group.fail(err) }

// Compute keeps the rank busy for the time that the machine takes for the work.
func (r *Rank) Compute(work models.Work) {
	r.begin(Compute, work.Step)
	duration, operations := r.workTime(&work)
	r.coroutine.spin.computed(duration)
	r.do(func() bool { return r.work(duration, operations) })
}

// Pause lets a duration pass, in the machine's unit, in which the rank holds no core.
func (r *Rank) Pause(duration float64) {
	r.begin(Pause, "")
	if r.do(func() bool { return r.pause(duration) }); duration > 0 {
		r.coroutine.spin = spin{}
	}
}

// Barrier waits for all ranks and for all messages, and returns the OR of the ranks' flags.
func (r *Rank) Barrier(flags uint64) uint64 {
	r.begin(Barrier, "")
	r.coroutine.spin = spin{}
	r.do(func() bool { return r.barrier(flags) })
	return r.group.combined
}

// Mark notes the start or the stop of the timed region. Any other label names the phase that follows.
func (r *Rank) Mark(label string) {
	switch label {
	case models.RegionStart:
		r.coroutine.phase = ""
		r.do(func() bool { return r.mark(RegionStart) })
	case models.RegionStop:
		r.do(func() bool { return r.mark(RegionStop) })
	default:
		r.coroutine.phase = label
		r.stopIfHalted()
	}
}

// Send hands bytes to the network, which prices them by their load alone. It returns the size of the destination's
// backlog: the memory taken by the messages that have been sent to it and are still unread.
func (r *Rank) Send(to int, bytes []byte, load models.Load) (backlog int) {
	r.begin(Send, "")
	r.coroutine.spin = spin{}
	r.do(func() bool { return r.maySend(int32(to), load) })
	m := r.newMessage(int32(to), 0, 0, 8*int64(load.Words))
	m.contents = bytes
	r.send(m, load)
	return r.group.members[to].backlog
}

// Receive waits for the message that arrives first.
func (r *Rank) Receive() Delivery {
	r.begin(Receive, "")
	r.do(func() bool { return r.awaitAny(never) })
	return r.takeAny()
}

// ReceiveFrom waits for the next message from one rank. A program that uses it may not use Receive or Poll.
func (r *Rank) ReceiveFrom(sender int) Delivery {
	r.begin(Receive, "")
	for r.coroutine.namesSenders = true; r.coroutine.delivered.len()+r.coroutine.inbox.Len() > 0; {
		r.group.match(r.takeFirst())
	}
	q := r.post(Receive, address{source: int32(sender)})
	r.do(func() bool { return r.await(q) })
	return r.finish(q)
}

// Poll takes a message if one has arrived by the rank's clock.
func (r *Rank) Poll() (Delivery, bool) {
	r.begin(Receive, "")
	if r.do(r.keepStep); r.coroutine.delivered.len() > 0 {
		return r.takeAny(), true
	}
	c := r.coroutine
	// A rank that empties its mailbox after a barrier need not let the others run to learn that it is empty.
	if c.drained != r.group.superstep && r.clock < r.group.quietUntil && !r.hasArrival() {
		c.drained = r.group.superstep
		return Delivery{}, false
	}
	c.polls++
	order := phasePoll | c.polls
	r.do(func() bool { return r.catchUpInOrder(order) })
	if !r.hasArrival() {
		if pause := c.spin.polled(r.clock); pause > 0 {
			deadline := r.clock + pause
			r.do(func() bool { return r.awaitAny(deadline) })
		}
		if !r.hasArrival() {
			return Delivery{}, false
		}
	}
	return r.takeAny(), true
}

func (r *Rank) hasArrival() bool {
	at, _ := r.firstArrival()
	return at <= r.clock
}

// awaitAny waits for the next message or the deadline, whichever is first.
func (r *Rank) awaitAny(deadline Time) bool {
	if !r.mayYield() {
		return false
	}
	at, why := r.firstArrival()
	return r.coroutine.delivered.len() > 0 || r.sleep(min(at, deadline), why)
}

func (r *Rank) takeAny() Delivery {
	r.coroutine.spin = spin{}
	return r.take(r.takeFirst())
}

// firstArrival returns the time from which the first message that has not been looked at is there.
func (r *Rank) firstArrival() (Time, cause) {
	switch {
	case r.coroutine.delivered.len() > 0:
		return r.clock, noMessage
	case r.coroutine.inbox.Len() > 0:
		first := r.coroutine.inbox.First()
		return first.At, r.group.causeOf(first.What)
	}
	return never, noMessage
}

func (r *Rank) takeFirst() *message {
	if r.coroutine.delivered.len() > 0 {
		return r.coroutine.delivered.pop()
	}
	return r.coroutine.inbox.Pop().What
}

// endSuperstep makes everything in the inbox precede whatever is sent later.
func (c *coroutine) endSuperstep() {
	for c.inbox.Len() > 0 {
		c.delivered.push(c.inbox.Pop().What)
	}
}
