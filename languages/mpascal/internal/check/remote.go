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

// spread sets a flag in the units, and in all that they call.
func spread(units []*Unit, flag func(*Unit) *bool) {
	for ; len(units) > 0; units = units[1:] {
		if set := flag(units[0]); !*set {
			*set, units = true, append(units, units[0].callees...)
		}
	}
}

func (c *checker) findRemote() {
	for changed := true; changed; {
		changed = false
		for _, f := range c.flows {
			if f.from != nil && !f.to.remote && f.from.MayBeRemote(f.in) {
				f.to.remote, changed = true, true
			}
		}
	}
}
