package engine

// timeSlice is how long a rank may keep a shared core from others: 4 ms, about a scheduler's slice.
const (
	timeSlice         = 4e-3
	abstractTimeSlice = 4e6
)

// cores are shared by more ranks than there are of them. A rank holds one until it waits or its slice ends.
type cores struct {
	// Of the idle cores, some are waking.
	all, idle, waking       int
	ready                   fifo[*Rank]
	slice, switchCost, wake Time
}

// A turn is a rank's use of a shared core.
type turn struct {
	// since is when the rank got its core, and remaining what is left of the computation that it has begun.
	since, remaining Time
	// granted means that a core has been set aside for the rank. It pays for a switch unless this is its first turn.
	holding, granted, started bool
}

// newCores returns nil if every rank has a core of its own.
func newCores(w *world) *cores {
	m := w.machine
	if m.Cores <= 0 || m.Cores >= w.ranks {
		return nil
	}
	slice := timeSlice
	if m.Abstract {
		slice = abstractTimeSlice
	}
	ticks := w.scale.Ticks
	return &cores{all: m.Cores, idle: m.Cores, slice: ticks(slice), switchCost: ticks(m.Switch), wake: ticks(m.Wake)}
}

// acquire reports whether a rank that has just woken has a core. If not, it is woken again when it has one.
func (c *cores) acquire(r *Rank) bool {
	switch {
	case r.turn.holding:
		return true
	case r.turn.granted:
	case c.idle == c.all || c.idle > 0 && c.wake == 0:
		c.idle--
	default:
		if c.idle > c.waking {
			c.waking++
			r.group.events.Push(Event[action]{At: r.clock + c.wake, Order: phaseMove, What: action{id: wakeCore}})
		}
		c.ready.push(r)
		return false
	}
	if r.turn.started {
		r.group.spend(r.processor, synchronisation, c.switchCost)
	}
	// The slice starts after the switch, so that even a very slow switch leaves time for work.
	r.turn = turn{since: r.clock, remaining: r.turn.remaining, holding: true, started: true}
	return true
}

// awake ends a core's waking. The ranks that it was woken for may have had a turn on another since.
func (c *cores) awake(at Time) {
	if c.waking--; c.idle > 0 && c.ready.len() > 0 {
		c.idle--
		c.grant(at, noMessage)
	}
}

func (c *cores) grant(at Time, why cause) {
	r := c.ready.pop()
	r.turn.granted, r.cause = true, why
	r.setAlarm(max(at, r.clock), phaseRun)
}

// release gives up a rank's core. The rank must have caught up.
func (c *cores) release(r *Rank) {
	if r.turn.holding = false; c.ready.len() > 0 {
		c.grant(r.clock, cause{departure: never, trail: r.trail})
	} else {
		c.idle++
	}
}

// compute does a rank's work slice by slice, and reports whether it is finished.
func (c *cores) compute(r *Rank, duration Time) bool {
	g, t := r.group, &r.turn
	if t.remaining == 0 {
		t.remaining = duration
	}
	for t.remaining <= Horizon && !g.halted.Load() {
		part := max(0, t.since+c.slice-r.clock)
		if t.remaining <= part {
			break
		}
		g.spend(r.processor, computation, part)
		if t.remaining -= part; !r.catchUp(phaseWait) {
			return false
		}
		if c.ready.len() > 0 {
			c.release(r)
			r.takeUp()
			return false
		}
		t.since = r.clock
	}
	g.spend(r.processor, computation, t.remaining)
	t.remaining = 0
	return true
}
