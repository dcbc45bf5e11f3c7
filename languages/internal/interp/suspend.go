package interp

// A waiting thread normally keeps a goroutine, whose stack takes at least 4 kB. To do without, a language's own
// statement returns Later. Each statement around it then notes what it has left to do, and Run returns early.
// That works only outside expressions, and in routines without a Goto or a Return.

// Suspended is the Jump of a thread that is to be resumed.
const Suspended Jump = -2

// Later adds to what Resume will do, and returns Suspended.
func (t *Thread) Later(rest func() Jump) Jump {
	t.rest = append(t.rest, rest)
	return Suspended
}

// IsSuspended reports whether Run or Resume has left something to do.
func (t *Thread) IsSuspended() bool { return len(t.rest) > 0 }

// Resume goes on with a suspended thread, until it ends or is suspended again.
func (t *Thread) Resume() {
	rest := t.rest
	t.rest = nil
	for i, next := range rest {
		if next() == Suspended {
			t.rest = append(t.rest, rest[i+1:]...)
			return
		}
	}
}

// popLater ends a call when its suspended body has.
func (t *Thread) popLater(top int64, s *segment, weight int32) Jump {
	return t.Later(func() Jump { t.pop(top, s, weight); return 0 })
}

func (b *block) runLater(f Frame, from int) Jump {
	if from == len(b.items) {
		return Suspended
	}
	return f.Thread().Later(func() Jump { return (&block{items: b.items[from:]}).run(f) })
}
