package engine

import "github.com/gongbench/gong/models"

// A Rank is one processor. Only its own program may call it, from its own coroutines too.
//
// Its unexported operations report whether they are finished. If one is not, the rank is suspended, and must try the
// same operation again when it is resumed.
type Rank struct {
	// Explain, if set, says what the rank is waiting for. It is called in a deadlock.
	Explain func() string

	*processor
	group *group
	id    int32
	state State
	// resume runs the rank until it is suspended or ends.
	resume func()
	// coroutine is nil in a rank that follows a stream.
	coroutine *coroutine

	// alarm is the event that will resume the rank, and cause the reason for its time.
	alarm      Time
	alarmOrder uint64
	cause      cause
	// listening means that news brings the alarm forward, and parked that the awaited request alone resumes the rank.
	listening, parked bool
	// begun marks a pause or a barrier that is under way.
	begun, stopped bool
	turn           turn

	// backlog is the memory taken by the messages that have been sent to the rank and are still unread.
	backlog int
	sent    uint64

	awaited *request
	// background has the non-blocking collectives that are under way.
	background []*collectiveRun

	start, stop reading
}

const (
	// sentBits of a message's order hold its number at its source, and the rest the source's.
	sentBits = 40
	// messageBytes is about what a message occupies beside its contents.
	messageBytes = 192
	// A rank does not run ahead of a receiver with a backlog of this size, which may only be waiting for its turn, nor
	// of anyone while the world holds so many messages more than ranks.
	backlogBytes  = 1 << 16
	surplusUnread = 1 << 16
)

func (r *Rank) setAlarm(at Time, phase uint64) { r.setAlarmInOrder(at, phase|uint64(r.id)) }

func (r *Rank) setAlarmInOrder(at Time, order uint64) {
	r.alarm, r.alarmOrder = at, order
	r.group.events.Push(Event[action]{At: at, Order: order, What: action{id: r.id}})
}

// takeUp has a rank that holds no core go on from its clock.
func (r *Rank) takeUp() {
	if r.cause = noMessage; r.group.cores == nil {
		r.group.ready.push(r)
	} else {
		r.setAlarm(r.clock, phaseRun)
	}
}

func (r *Rank) wakeUp(at Time) {
	g := r.group
	g.idle(r.processor, at, r.cause)
	r.alarm, r.listening = never, false
	if g.cores == nil || g.cores.acquire(r) {
		r.resume()
	}
}

// hear brings a listening rank's alarm forward.
func (r *Rank) hear(at Time, why cause) {
	if at = max(at, r.clock); r.listening && at < r.alarm {
		r.cause = why
		r.setAlarm(at, phaseRun)
	}
}

// catchUp waits until all events before the rank's clock have happened. They may move the clock on.
func (r *Rank) catchUp(phase uint64) bool { return r.catchUpInOrder(phase | uint64(r.id)) }

func (r *Rank) catchUpInOrder(order uint64) bool {
	if r.group.isNext(r.clock, order) {
		return true
	}
	r.setAlarmInOrder(r.clock, order)
	return false
}

// keepStep starts every operation. Under LogGP an arrival may have taken the processor first.
func (r *Rank) keepStep() bool { return r.group.logGP == nil || r.catchUp(phaseRun) }

// mayYield starts every operation that can give up a shared core.
func (r *Rank) mayYield() bool {
	if r.group.cores != nil {
		return r.catchUp(phaseWait)
	}
	return r.keepStep()
}

// sleep waits until a time, or for earlier news. It reports whether the rank has got there without being suspended.
func (r *Rank) sleep(until Time, why cause) bool {
	g := r.group
	until = max(until, r.clock)
	yields := g.cores != nil && until > r.clock
	if until != never && !yields && g.isNext(until, phaseRun|uint64(r.id)) {
		g.idle(r.processor, until, why)
		return !g.halted.Load()
	}
	if yields {
		g.cores.release(r)
	}
	if r.listening, r.cause = true, why; until != never {
		r.setAlarm(until, phaseRun)
	}
	return false
}

func (r *Rank) work(duration Time, operations float64) bool {
	g := r.group
	if g.cores != nil {
		return g.cores.compute(r, duration)
	}
	if !r.keepStep() {
		return false
	}
	g.compute(r.processor, duration, operations)
	return true
}

func (r *Rank) workTime(work *models.Work) (duration Time, operations float64) {
	g := r.group
	if !work.Overhead {
		operations = work.Operations
	}
	return g.scale.Ticks(g.machine.ComputeOn(int(r.id), g.ranks, *work)), operations
}

func (r *Rank) pause(duration float64) bool {
	g := r.group
	if r.begun || duration <= 0 {
		r.begun = false
		return true
	}
	if !r.mayYield() {
		return false
	}
	if g.cores != nil {
		g.cores.release(r)
	}
	g.spend(r.processor, synchronisation, g.scale.Ticks(duration))
	r.begun = true
	r.setAlarm(r.clock, phaseRun)
	return false
}

func (r *Rank) barrier(flags uint64) bool {
	g := r.group
	if r.begun {
		r.begun = false
		return true
	}
	if !r.mayYield() {
		return false
	}
	if g.cores != nil {
		g.cores.release(r)
	}
	g.flags |= flags
	g.atBarrier++
	r.state, r.begun = AtBarrier, true
	return false
}

// mark notes the start or the stop of the timed region.
func (r *Rank) mark(kind OpKind) bool {
	if !r.keepStep() {
		return false
	}
	if r.stopped = kind == RegionStop; r.stopped {
		r.stop = r.read()
	} else {
		if r.trail != nil {
			r.trail = newTrail(r.clock, r.trail.region+1)
		}
		r.start = r.read()
	}
	if b := r.group.bsp; b != nil {
		b.mark(r.processor, kind)
	}
	return true
}

func (r *Rank) end() bool {
	g := r.group
	if !r.stopped && !r.mark(RegionStop) || g.cores != nil && !r.mayYield() {
		return false
	}
	if g.cores != nil {
		g.cores.release(r)
	}
	r.state = Ended
	g.ended++
	return true
}
