// Package spin decides how long a waiting rank polls before it parks.
package spin

import "time"

const (
	// budget is several times the cost of parking and being woken, so a wait that outlasts it loses little.
	budget = time.Millisecond
	// mostMisses caps the back-off: at worst one wait in 2^(mostMisses-forgiven) polls in vain.
	mostMisses, forgiven = 9, 2
)

// A Policy polls for a bounded time, and ever more rarely while polling fails. That happens when another program
// has taken the core that the awaited rank needs, which no count of cores can foresee. The zero value never polls.
type Policy struct {
	// Stride is the number of polls between readings of the clock, or 0 if the rank has no core of its own.
	Stride       int
	misses, skip int
}

// A Wait is the state of one wait. The zero value starts one.
type Wait struct {
	polls int
	since time.Duration
	over  bool
}

var epoch = time.Now()

// Again reports whether the wait should poll once more. If not, it should park.
func (p *Policy) Again(w *Wait) bool {
	if w.polls > 0 {
		w.polls--
		return true
	}
	return p.extend(w)
}

func (p *Policy) extend(w *Wait) bool {
	switch {
	case w.over || p.Stride == 0:
		return false
	case w.since == 0 && p.skip > 0:
		p.skip--
		w.over = true
	case w.since == 0:
		w.since = -1 // Most waits end within one stride, and never read the clock.
	case w.since < 0:
		w.since = time.Since(epoch)
	case time.Since(epoch)-w.since > budget:
		p.misses = min(p.misses+1, mostMisses)
		p.skip = 1 << p.misses >> (forgiven + 1)
		w.over = true
	}
	if !w.over {
		w.polls = p.Stride
	}
	return !w.over
}

// Done ends a wait, or renews it after progress.
func (p *Policy) Done(w *Wait) {
	if w.since != 0 && !w.over {
		p.misses = 0
	}
	*w = Wait{}
}
