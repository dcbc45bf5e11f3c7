package engine

import (
	"iter"

	"github.com/gongbench/gong/models"
)

// halted is the panic that unwinds a rank when its run has failed, unless the config has one of its own.
type halted struct{}

// A Rank is one processor. Only its own program may call it, from its own coroutines too.
type Rank struct {
	// Explain, if set, says what the rank is waiting for. It is called in a deadlock.
	Explain func() string

	world *world
	id    int
	clock Time
	state State

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	// alarm is the event that will resume the rank, and woken the time of the one that last did.
	alarm, woken Time
	alarmOrder   uint64
	// listening means that an arrival brings the alarm forward.
	listening bool
	// onCore is the time since which the rank has held its core.
	onCore Time

	mailbox
	spin spin

	spent       tally
	start, stop reading
	stopped     bool
}

func (r *Rank) body(program func(*Rank)) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		defer func() {
			// A failed run also unwinds the rank's own steps before and after the program.
			if cause := recover(); cause != nil && !r.world.halted.Load() {
				panic(cause)
			}
		}()
		r.yield = yield
		r.acquireCore(false)
		program(r)
		if !r.stopped {
			r.Mark(models.RegionStop)
		}
		r.releaseCore()
		r.state = Ended
	}
}

// ID returns the rank's number.
func (r *Rank) ID() int { return r.id }

// Now returns the rank's clock, in the machine's unit.
func (r *Rank) Now() float64 {
	r.keepStep()
	return r.world.scale.Units(r.clock)
}

// Fail ends the run with the error, unless it has failed already. The rank must then return.
func (r *Rank) Fail(err error) { r.world.fail(err) }

// Compute keeps the rank busy for the time that the machine takes for the work.
func (r *Rank) Compute(work models.Work) {
	r.keepStep()
	duration := r.world.scale.Ticks(r.world.machine.ComputeOn(r.id, len(r.world.ranks), work))
	r.spin.computed(duration)
	if r.world.cores != nil {
		duration = r.shareCore(duration)
	}
	r.compute(duration)
}

// Pause lets a duration pass, in the machine's unit, in which the rank holds no core.
func (r *Rank) Pause(duration float64) {
	r.keepStep()
	if duration > 0 {
		r.releaseCore()
		r.advance(r.world.scale.Ticks(duration))
		r.catchUp(phaseRun | uint64(r.id))
		r.acquireCore(true)
		r.spin = spin{}
	}
}

func (r *Rank) compute(duration Time) {
	r.spent.computation += duration
	r.advance(duration)
}

func (r *Rank) communicate(duration Time) {
	r.spent.communication += duration
	r.advance(duration)
}

func (r *Rank) advance(duration Time) {
	if r.clock += duration; r.clock > Horizon {
		r.Fail(ErrHorizon)
		r.world.unwind()
	}
}

// Barrier waits for all ranks and for all messages, and returns the OR of the ranks' flags.
func (r *Rank) Barrier(flags uint64) uint64 {
	w := r.world
	r.keepStep()
	r.releaseCore()
	w.flags |= flags
	w.atBarrier++
	r.state, r.spin = AtBarrier, spin{}
	r.suspend()
	r.acquireCore(true)
	return w.combined
}

// Mark notes the start or the stop of the timed region. It ignores other labels.
func (r *Rank) Mark(label string) {
	r.keepStep()
	switch label {
	case models.RegionStart:
		r.start, r.stopped = reading{r.clock, r.spent}, false
	case models.RegionStop:
		r.stop, r.stopped = reading{r.clock, r.spent}, true
	}
}

// keepStep starts every operation.
func (r *Rank) keepStep() {
	if r.world.halted.Load() {
		r.world.unwind()
	}
	if r.world.lockstep {
		r.catchUp(phaseRun | uint64(r.id))
	}
}

// catchUp waits until all events before the rank's clock have happened. They may move the clock on.
func (r *Rank) catchUp(order uint64) {
	for !r.world.isNext(r.clock, order) {
		r.setAlarm(r.clock, order)
		r.suspend()
	}
}

func (r *Rank) setAlarm(at Time, order uint64) {
	r.alarm, r.alarmOrder = at, order
	r.world.events.Push(Event[action]{At: at, Order: order, What: action{rank: r}})
}

func (r *Rank) suspend() {
	if !r.yield(struct{}{}) {
		r.world.unwind()
	}
}
