package check

// A flow says that, in a unit, a reference is made to stand for a part of a variable. A nil one is on the heap.
type flow struct {
	from, to *Variable
	in       *Unit
}

// MayBeRemote reports whether, on a multicomputer, the unit may run on another processor than the variable's.
// Only such uses need checking, so that the others run as fast as on shared memory.
func (v *Variable) MayBeRemote(in *Unit) bool {
	return v.Role != Index && (v.remote || v.Owner != in && in.Concurrent && v.Owner.Creates)
}

func (c *checker) findRemote() {
	for len(c.started) > 0 {
		unit := c.started[0]
		if c.started = c.started[1:]; !unit.Concurrent {
			unit.Concurrent, c.started = true, append(c.started, unit.callees...)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range c.flows {
			if f.from != nil && !f.to.remote && f.from.MayBeRemote(f.in) {
				f.to.remote, changed = true, true
			}
		}
	}
}
