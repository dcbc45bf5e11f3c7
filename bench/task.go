package bench

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/transport"
)

// mostRepetitions bounds a sample of a very short region.
const mostRepetitions = 4096

// A request is one job: tasks that the ranks perform in order.
type request struct {
	Tasks []task
	// Program is that of the harness which sent the request.
	Program string `json:",omitempty"`
	// OnHost is the number of ranks on the host of rank 0. If that is all of them, they share a clock.
	OnHost int
	// Virtual means that the clock costs nothing to read.
	Virtual bool
	// OneProcess means that the ranks share a heap.
	OneProcess bool
	// Fresh means that the workers have just been started, and are to perform many tasks.
	Fresh  bool
	Pacing pacing `json:",omitzero"`
	// Busy is the number of ranks that can compute at once.
	Busy int
}

// A task times a kernel's program, or else one of the probes: a step, a pattern, a burst or an eviction.
type task struct {
	// Params are those of the program or of the step's cell. A pattern has only the runner.
	Params kernels.Params
	// Seconds is the time to spend on repetitions; 0 means one execution.
	Seconds float64
	// Longest is the time for which a sample or a probe of communication goes on if its repetitions are few.
	Longest float64 `json:",omitempty"`
	// Step and Bytes name the step and its working set. A program's Bytes are a rank's share of its memory.
	Step    string          `json:",omitempty"`
	Bytes   int             `json:",omitempty"`
	Pattern kernels.Pattern `json:",omitzero"`
	// Burst is the seconds for which every rank keeps its core, and sends nothing.
	Burst float64 `json:",omitempty"`
	// Evict asks for timeEviction.
	Evict bool `json:",omitempty"`
	// Delayed says that the probe is to see any delay that is added to the links.
	Delayed bool `json:",omitempty"`
}

// bufferingTime is the Longest of a task that sends so many messages of so many words. Its first repetitions take page
// faults in new buffers, which make a long message up to ten times slower. It needs enough for them to be left out.
func bufferingTime(messages, words float64) float64 {
	const secondsPerWord, longest = 200e-9, 0.15
	if words <= roundWords {
		return 0
	}
	return min(longest, secondsPerWord*messages*words)
}

// sampleOf returns the task that times a counted cell for so many seconds.
func sampleOf(params kernels.Params, counted *Outcome, seconds float64) task {
	t := task{Params: params, Seconds: seconds}
	for _, size := range counted.Observations.Counts.Sizes {
		t.Longest = max(t.Longest, bufferingTime(size.Y, size.X))
	}
	return t
}

// footprint estimates the bytes that one rank allocates for the task.
func (t task) footprint() int {
	const timings = 48 * mostRepetitions
	return timings + 2*t.Bytes + 48*t.Pattern.Words
}

func (t task) isProbe() bool { return t.Step != "" || t.Pattern.Name != "" || t.Burst > 0 || t.Evict }

func (t task) isSample() bool { return !t.isProbe() && t.Seconds > 0 }

// A measurement is a task's result. Other ranks than 0 report only Wrong and Pace.
type measurement struct {
	// Seconds is the mean time of one execution, or of one of a step's operations.
	Seconds float64 `json:",omitempty"`
	// Undisturbed is Seconds without the interruptions.
	Undisturbed float64 `json:",omitempty"`
	// RankZero is the share of an execution that passed until rank 0 was done.
	RankZero    float64 `json:",omitempty"`
	Repetitions int     `json:",omitempty"`
	// Shares has each rank's share of a step's time, which is the slowest's.
	Shares []float64 `json:",omitempty"`
	// Bytes is the working set that a step really had.
	Bytes    float64          `json:",omitempty"`
	Eviction *models.Eviction `json:",omitempty"`
	// Elapsed is the seconds that the whole task took.
	Elapsed float64        `json:",omitempty"`
	Answer  kernels.Answer `json:",omitempty"`
	Wrong   string         `json:",omitempty"`
	// Pace is that of the slowest core before the task or after, if it was read. Only a probe's is used.
	Pace float64 `json:",omitempty"`
	// Waited is the seconds for which a sample waited for cores at full speed.
	Waited float64 `json:",omitempty"`
	// Disturbed says that it waited in vain, or that the cores were apart just before the task's job or just after.
	Disturbed bool `json:",omitempty"`
}

// ballast is never touched. It puts the next garbage collection off, so that making a task's inputs does not start one
// that would run during the timing.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })

// touchHeap has the system map the pages that the tasks will allocate from. A new process would otherwise take its
// page faults in its first tasks' messages, which are then a tenth slower.
func touchHeap(r request) {
	const page = 4096
	bytes := jobBytes
	if !r.OneProcess {
		bytes = min(bytes, 2*bytes/r.OnHost)
	}
	pages := make([]byte, bytes)
	for i := 0; i < len(pages); i += page {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
}

// perform runs on every rank.
func (h *Harness) perform(ep transport.Endpoint, r request) []measurement {
	if r.Program != "" {
		sweep, err := loadProgram(r.Program)
		if err != nil {
			ep.Abort(err)
		}
		h = &Harness{kernels: []kernels.Kernel{sweep.Kernel}}
	}
	if !r.OneProcess {
		memory.Confine(r.OnHost)
	} else if ep.Rank() == 0 {
		memory.Confine(1)
	}
	if !r.Virtual && (ep.Rank() == 0 || !r.OneProcess) {
		defer runtime.KeepAlive(ballast())
		if r.Fresh {
			touchHeap(r)
		}
		runtime.GC()
	}
	measurements := make([]measurement, len(r.Tasks))
	pace := r.Pacing.read(ep, r.Busy)
	for i, t := range r.Tasks {
		var waited float64
		var slowed bool
		if t.isSample() && r.Pacing.Slowed > 0 {
			waited, slowed = r.Pacing.awaitFullSpeed(ep, r.Busy)
		}
		start := time.Now()
		switch {
		case t.Evict:
			measurements[i] = timeEviction(ep)
		case t.Step != "":
			measurements[i] = timeStep(ep, h.stepOf(t), t, r.Busy)
		default:
			measurements[i] = timeRegion(ep, h.execute(ep, t), r)
		}
		if ep.Rank() == 0 {
			measurements[i].Elapsed = time.Since(start).Seconds()
			measurements[i].Waited, measurements[i].Disturbed = waited, slowed
		}
		before := pace
		pace = r.Pacing.read(ep, r.Busy)
		measurements[i].Pace = max(before, pace)
	}
	return measurements
}

func (h *Harness) execute(ep transport.Endpoint, t task) kernels.Execution {
	// Many ranks would need more memory for their timings than for their data, and are never that quick.
	const fewest, mostInAll = 16, 1 << 18
	repetitions := min(mostRepetitions, max(fewest, mostInAll/ep.Size()))
	if t.Seconds == 0 {
		repetitions = 1
	}
	budget := kernels.Budget{Seconds: t.Seconds, Longest: t.Longest}
	switch {
	case t.Burst > 0:
		return kernels.Pattern{}.Execute(ep, bursting(t.Burst), repetitions, budget)
	case t.Pattern.Name != "":
		return t.Pattern.Execute(ep, runners.Named(t.Params.Runner), repetitions, budget)
	}
	return h.kernelOf(t.Params).ExecuteWithin(ep, t.Params, repetitions, budget)
}

// bursting returns a runner whose every probe keeps the core for so many seconds.
func bursting(seconds float64) kernels.Runner {
	return kernels.Runner{Probe: func(ep transport.Endpoint, _ *kernels.PatternShare, region *kernels.Region) {
		for region.Next() {
			for end := ep.Now() + seconds; ep.Now() < end; {
				continue
			}
		}
	}}
}

// timeRegion joins the ranks' times on rank 0.
func timeRegion(ep transport.Endpoint, execution kernels.Execution, r request) measurement {
	const resolution = 1e-9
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
		wholes[i], owns[i] = duration(everyones, i, r.OnHost == ep.Size()), own.Stop-own.Start
	}
	var cost, least float64
	if !r.Virtual {
		cost, least = clockCost(ep), resolution
	}
	m.Seconds, m.Undisturbed = max(least, mean(wholes)-cost), max(least, undisturbed(wholes)-cost)
	if m.Undisturbed > 0 {
		m.RankZero = max(least, undisturbed(owns)-cost) / m.Undisturbed
	}
	return m
}

// mean and median are 0 for no values, as for a probe that was not made.
func mean(values []float64) float64   { return orZero(stats.Mean(values)) }
func median(values []float64) float64 { return orZero(stats.Median(values)) }

func orZero(statistic float64, empty error) float64 {
	if empty != nil {
		return 0
	}
	return statistic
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
