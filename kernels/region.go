package kernels

import (
	"slices"

	"github.com/gongbench/gong/transport"
)

// A Region is one rank's timed region, which a program repeats:
//
//	for region.Next() {
//		// one execution
//	}
//
// A program with untimed work in each repetition uses More, Start and Stop instead.
type Region struct {
	ep      transport.Endpoint
	restore func()
	// spans has room for every repetition.
	spans   []Span
	running bool
	budget  Budget
}

// A Budget ends a region's repetitions early. The zero Budget never does.
type Budget struct {
	// Seconds is the time to spend, and Longest the time for which to go on if the repetitions are then too few to
	// have settled.
	Seconds, Longest float64
}

// Spent reports whether so many repetitions in so many seconds are enough.
func (b Budget) Spent(repetitions int, seconds float64) bool {
	const settled = 16
	return seconds > b.Seconds && (repetitions >= settled || seconds > b.Longest)
}

// A Span is the clock at the start and at the end of one repetition, on one rank.
type Span struct{ Start, Stop float64 }

// Next stops the repetition that is running, and starts another if one is due.
func (r *Region) Next() bool {
	if r.running {
		r.Stop()
	}
	if !r.More() {
		return false
	}
	r.Start()
	return true
}

// More reports whether a repetition is due, and if so restores its inputs.
func (r *Region) More() bool {
	if len(r.spans) > 0 && r.budget.Seconds > 0 && len(r.spans) < cap(r.spans) && r.outOfTime() {
		r.spans = slices.Clip(r.spans)
	}
	if len(r.spans) == cap(r.spans) {
		// What a quick rank does afterwards, such as ending its processes, must not hold up one that is still timed.
		r.ep.Barrier(0)
		return false
	}
	r.restore()
	return true
}

// outOfTime has the ranks agree. The first repetition is only a warm-up, unless it was too long to need one.
func (r *Region) outOfTime() bool {
	const needsNoWarmUp = 2.0
	var vote uint64
	spent := r.ep.Now() - r.spans[0].Start
	if r.budget.Spent(len(r.spans), spent) && (len(r.spans) > 1 || spent > needsNoWarmUp) {
		vote = 1
	}
	return r.ep.Barrier(vote) != 0
}

// Start is the start gate: it waits for all ranks, then starts the clock.
func (r *Region) Start() {
	r.ep.Barrier(0)
	r.ep.Mark(transport.RegionStart)
	r.running = true
	now := r.ep.Now()
	r.spans = append(r.spans, Span{now, now})
}

// Stop says that this rank has its part of the result. It may be called again, and then the last call counts.
func (r *Region) Stop() {
	r.spans[len(r.spans)-1].Stop = r.ep.Now()
	r.running = false
	r.ep.Mark(transport.RegionStop)
}
