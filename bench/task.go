package bench

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/transport"
)

// mostRepetitions bounds a sample of a very short region.
const mostRepetitions = 4096

// A request is one job: tasks that the ranks perform in order.
type request struct {
	Tasks []task
	// SharedClock means that the ranks are on one host, and Virtual that their clock costs nothing to read.
	SharedClock, Virtual bool
	// OneProcess means that the ranks share a heap.
	OneProcess bool
	// Busy is the number of ranks that can compute at once.
	Busy int
}

// A task times a program, or else one of its steps.
type task struct {
	Params kernels.Params
	// Seconds is the time to spend on repetitions; 0 means one execution.
	Seconds float64
	// Step and Bytes name the step and its working set.
	Step  string `json:",omitempty"`
	Bytes int    `json:",omitempty"`
}

// A measurement is a task's result. Other ranks than 0 report only Wrong.
type measurement struct {
	// Seconds is the time of one execution, or of one of a step's operations.
	Seconds float64 `json:",omitempty"`
	// RankZero is the part of an execution until rank 0 was done.
	RankZero    float64 `json:",omitempty"`
	Repetitions int     `json:",omitempty"`
	// Ranks has a step's Seconds on each rank that ran it.
	Ranks []float64 `json:",omitempty"`
	// Bytes is the working set that a step really had.
	Bytes  float64        `json:",omitempty"`
	Answer kernels.Answer `json:",omitempty"`
	Wrong  string         `json:",omitempty"`
}

// ballast is never touched. It puts the next garbage collection off, so that making a task's inputs does not start one
// that would run during the timing.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })

// perform runs on every rank.
func (h *Harness) perform(ep transport.Endpoint, r request) []measurement {
	if !r.Virtual && (ep.Rank() == 0 || !r.OneProcess) {
		defer runtime.KeepAlive(ballast())
		runtime.GC()
	}
	measurements := make([]measurement, len(r.Tasks))
	for i, t := range r.Tasks {
		if t.Step != "" {
			measurements[i] = timeStep(ep, h.stepOf(t), t, r.Busy)
		} else {
			measurements[i] = timeProgram(ep, h.kernelOf(t.Params), t, r)
		}
	}
	return measurements
}

func timeProgram(ep transport.Endpoint, kernel kernels.Kernel, t task, r request) measurement {
	repetitions := mostRepetitions
	if t.Seconds == 0 {
		repetitions = 1
	}
	execution := kernel.ExecuteFor(ep, t.Params, repetitions, t.Seconds)
	// The first quarter warms the caches and the buffers up.
	spans := execution.Spans[(len(execution.Spans)+2)/4:]
	everyones := kernels.Gather(kernels.NewGroup(ep), transport.Values[float64](transport.Bytes(spans)))
	m := measurement{Wrong: execution.Wrong}
	if ep.Rank() != 0 {
		return m
	}
	m.Answer, m.Repetitions = execution.Answer, len(spans)
	wholes, owns := make([]float64, len(spans)), make([]float64, len(spans))
	for i, own := range spans {
		wholes[i], owns[i] = duration(everyones, i, r.SharedClock), own.Stop-own.Start
	}
	if m.Seconds = stat.Mean(wholes, nil); t.Params.Kernel == linkprobe.Kernel.Name {
		m.Seconds, m.RankZero = undisturbed(wholes), undisturbed(owns)
	}
	if !r.Virtual {
		const resolution = 1e-9
		cost := clockCost(ep)
		m.Seconds, m.RankZero = max(resolution, m.Seconds-cost), max(resolution, m.RankZero-cost)
	}
	return m
}

// undisturbed returns the mean of a probe's times, each cut off at a few times the usual one. A probe is so short that
// one interruption would otherwise outweigh all the rest.
func undisturbed(times []float64) (mean float64) {
	const tolerance = 3
	most := tolerance * fit.Quantile(times, 0.25)
	for _, time := range times {
		mean += min(time, most) / float64(len(times))
	}
	return mean
}

// duration returns the time of one repetition, from each rank's starts and stops. With a shared clock it runs from
// the first start to the last stop, since a rank that waits for a core starts its own clock late.
func duration(everyones [][]float64, repetition int, sharedClock bool) float64 {
	first, last, longest := math.Inf(1), math.Inf(-1), 0.0
	for _, times := range everyones {
		start, stop := times[2*repetition], times[2*repetition+1]
		first, last, longest = min(first, start), max(last, stop), max(longest, stop-start)
	}
	if sharedClock {
		return last - first
	}
	return longest
}

// clockCost returns what reading the clock adds to an interval. The clock may tick more slowly than it can be read.
func clockCost(ep transport.Endpoint) float64 {
	const readings = 16
	var costs [5]float64
	for i := range costs {
		start := ep.Now()
		for range readings - 1 {
			ep.Now()
		}
		costs[i] = (ep.Now() - start) / readings
	}
	return slices.Min(costs[:])
}
