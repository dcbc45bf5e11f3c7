package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport"
)

// copyStep is the part of receiving that a rank's own cache would need to copy a message out. An operation is one word.
var copyStep = kernels.Step[*kernels.PatternShare]{
	Name: "copy a message out",
	Do:   func(s *kernels.PatternShare) (operations, bytes int) { return copy(s.In, s.Out), 16 * s.Words },
	Sample: func(_ kernels.Params, bytes int) func() *kernels.PatternShare {
		s := kernels.NewPatternShare(kernels.Pattern{Words: max(1, bytes/16)}, 0, 1)
		return func() *kernels.PatternShare {
			s.Restore()
			return s
		}
	},
}

// stepOf returns the task's step, or nil if it cannot be probed.
func (h *Harness) stepOf(t task) kernels.Prober {
	for _, step := range append(h.kernelOf(t.Params).StepsOn(t.Params.Runner), kernels.DAXPY, &copyStep) {
		if kernels.NameOf(step) == t.Step {
			return step
		}
	}
	return nil
}

// timeStep runs the step on so many ranks at once, as a program would, and returns an operation's time. A program waits
// for the slowest rank after each call, so that is whose time counts in each.
func timeStep(ep transport.Endpoint, step kernels.Prober, t task, busy int) measurement {
	var own measurement
	var times []float64
	if ep.Rank() < busy {
		prepare, perform := severalCalls(step, t, (ep.Size()+busy-1)/busy)
		repeatStep(ep, prepare, perform, t.Seconds/4)
		ep.Barrier(0)
		times, own.Bytes = repeatStep(ep, prepare, perform, t.Seconds*3/4)
	} else {
		ep.Barrier(0)
	}
	everyones := kernels.Gather(kernels.NewGroup(ep), times)
	if ep.Rank() != 0 {
		return measurement{}
	}
	slowest := slices.Clone(times)
	for _, theirs := range everyones[:busy] {
		slowest = slowest[:min(len(slowest), len(theirs))]
		for i := range slowest {
			slowest[i] = max(slowest[i], theirs[i])
		}
		own.Shares = append(own.Shares, max(tiny, undisturbed(theirs)))
	}
	for rank, most := 0, slices.Max(own.Shares); rank < busy; rank++ {
		own.Shares[rank] /= most
	}
	own.Seconds, own.Undisturbed, own.Repetitions = mean(slowest), undisturbed(slowest), len(slowest)
	return own
}

// tiny stands for a time that was too short for the clock.
const tiny = 1e-15

// severalCalls times a few calls of a small step together, each on its own input. A program's calls overlap in the
// processor, which reading the clock between them would prevent. Ranks that take turns on a core get a call each,
// since they share its cache too.
func severalCalls(step kernels.Prober, t task, turns int) (prepare func(), perform func() models.Work) {
	const mostCalls, smallBytes, cacheBytes = 8, 2 << 10, 8 << 20
	calls := max(1, min(mostCalls, smallBytes/t.Bytes), min(mostCalls, turns, cacheBytes/t.Bytes))
	prepares, performs := make([]func(), calls), make([]func() models.Work, calls)
	for i := range calls {
		prepares[i], performs[i] = step.Probe(t.Params, t.Bytes)
	}
	prepare = func() {
		for _, prepare := range prepares {
			prepare()
		}
	}
	return prepare, func() (all models.Work) {
		for _, perform := range performs {
			work := perform()
			all.Operations, all.Bytes = all.Operations+work.Operations, all.Bytes+work.Bytes/float64(calls)
		}
		return all
	}
}

// repeatStep returns the time of each call over the mean operations of one, and the mean working set.
func repeatStep(
	ep transport.Endpoint, prepare func(), perform func() models.Work, seconds float64,
) (times []float64, bytes float64) {
	var operations float64
	times, cost := make([]float64, 0, mostRepetitions), clockCost(ep)
	for now, deadline := 0.0, ep.Now()+seconds; now < deadline && len(times) < cap(times); {
		prepare()
		start := ep.Now()
		work := perform()
		now = ep.Now()
		times, operations, bytes = append(times, max(0, now-start-cost)), operations+work.Operations, bytes+work.Bytes
	}
	calls := float64(len(times))
	for i := range times {
		times[i] /= max(1, operations) / calls
	}
	return times, bytes / calls
}

// stepTasks probes each step that the cell was counted to use, at a few of the working sets that it had.
func (h *Harness) stepTasks(params kernels.Params, counted []models.Work) []task {
	var tasks []task
	for _, works := range results.GroupBy(counted, func(w models.Work) string { return w.Step }) {
		t := task{Params: params, Step: works[0].Step}
		if h.stepOf(t) == nil {
			continue
		}
		var weighted []models.Point
		for _, work := range works {
			weighted = append(weighted, models.Point{X: work.Bytes, Y: work.Operations})
		}
		for _, bytes := range typicalSizes(weighted) {
			t.Bytes, t.Seconds = bytes, settlingTime(2*bytes)
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// typicalSizes picks up to five of the sizes (X), spread over their weights (Y). It goes by the weights' roots,
// because small sizes cost more for each unit of weight.
func typicalSizes(weighted []models.Point) []int {
	weighted = slices.SortedFunc(slices.Values(weighted), func(a, b models.Point) int { return cmp.Compare(a.X, b.X) })
	var total, below float64
	for _, point := range weighted {
		total += math.Sqrt(point.Y)
	}
	var sizes []int
	for _, point := range weighted {
		above := below + math.Sqrt(point.Y)
		within := func(quantile float64) bool { return below <= quantile*total && quantile*total < above }
		if slices.ContainsFunc([]float64{0.05, 0.25, 0.5, 0.75, 0.95}, within) {
			sizes = append(sizes, max(1, int(math.Round(point.X))))
		}
		below = above
	}
	return slices.Compact(sizes)
}
