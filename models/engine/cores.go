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

// newCores returns nil if every rank has a core of its own.
func newCores(w *world) *cores {
	m := w.machine
	if m.Cores <= 0 || m.Cores >= len(w.ranks) {
		return nil
	}
	slice := timeSlice
	if m.Abstract {
		slice = abstractTimeSlice
	}
	return &cores{all: m.Cores, idle: m.Cores, slice: w.scale.Ticks(slice), switchCost: w.scale.Ticks(m.Switch), wake: w.scale.Ticks(m.Wake)}
}

// acquireCore waits for a core. No event before the rank's clock may be pending.
func (r *Rank) acquireCore(switching bool) {
	c := r.world.cores
	if c == nil {
		return
	}
	if c.idle == c.all || c.idle > 0 && c.wake == 0 {
		c.idle--
	} else {
		if c.idle > c.waking {
			c.waking++
			r.world.events.Push(Event[action]{At: r.clock + c.wake, Order: phaseMove})
		}
		c.ready.push(r)
		r.suspend()
		r.clock = max(r.clock, r.woken)
	}
	r.onCore = r.clock
	if switching {
		r.advance(c.switchCost)
	}
}

// wakeCore ends a core's waking. The ranks that it was woken for may have had a turn on another since.
func (w *world) wakeCore(at Time) {
	c := w.cores
	if c.waking--; c.idle > 0 && c.ready.len() > 0 {
		c.idle--
		w.takeUp(c.ready.pop(), at)
	}
}

func (r *Rank) releaseCore() {
	c := r.world.cores
	if c == nil {
		return
	}
	r.catchUp(phaseWait | uint64(r.id))
	if c.ready.len() > 0 {
		r.world.takeUp(c.ready.pop(), r.clock)
	} else {
		c.idle++
	}
}

// shareCore computes up to the end of each slice that the duration covers, and returns what is left of it.
func (r *Rank) shareCore(duration Time) Time {
	c := r.world.cores
	for duration <= Horizon {
		part := max(0, r.onCore+c.slice-r.clock)
		if duration <= part {
			break
		}
		r.keepStep()
		r.compute(part)
		duration -= part
		r.catchUp(phaseWait | uint64(r.id))
		if c.ready.len() > 0 {
			r.releaseCore()
			r.acquireCore(true)
		}
		// The slice starts after the switch, so that even a very slow switch leaves time for work.
		r.onCore = r.clock
	}
	return duration
}
