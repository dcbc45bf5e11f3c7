package bench

import (
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
)

// Estimate returns roughly how long the suite takes, from its forecasts or else from its cells' operations, messages
// and memory at typical rates. It leaves out the samples among the records of an interrupted run.
func (h *Harness) Estimate(suite Suite, saved ...results.Record) time.Duration {
	done := recorder{cells: make([]tally, len(suite.Experiments))}
	for _, record := range saved {
		done.note(record)
	}
	forecasts := map[int]float64{}
	if suite.Saved != nil {
		for _, f := range suite.Saved.Cells {
			forecasts[f.Cell] = f.Seconds
		}
	}
	var seconds float64
	for i, e := range suite.Experiments {
		effort := effortOf(h.kernelOf(e.Params), e)
		if forecast, known := forecasts[i]; known {
			effort.execution = forecast
		}
		if e.Simulated() {
			seconds += float64(1-done.cells[i].samples) * 3 * (effort.replay + effort.job)
			continue
		}
		seconds += effort.ofSamples(e, suite.Samples) * (1 - float64(done.cells[i].samples)/float64(suite.Samples))
	}
	return time.Duration(min(max(seconds, 1), 1e9) * float64(time.Second)).Round(time.Second)
}

// An effort is the seconds that the parts of measuring a cell take on a typical machine.
type effort struct {
	// job is handing out a job, setUp making the inputs and checking the answer, and probes one set of them.
	job, setUp, execution, probes, replay float64
}

func effortOf(kernel kernels.Kernel, e Experiment) effort {
	const operationsPerSecond, bytesPerSecond, replayedEvent = 8e9, 1e9, 1e-6
	// What an event and a rank's part in a job cost, in one process and between processes.
	event, eachRank := 0.2e-6, 0.3e-3
	if !inOneProcess(e.Transport) {
		event, eachRank = 5e-6, 2e-3
	}
	var events, setUp float64
	for _, program := range kernel.Programs {
		if program.Skeleton != nil && events == 0 {
			events = program.Skeleton(e.Params).Events
		}
	}
	if kernel.Memory != nil {
		setUp = kernel.Memory(e.Params) / bytesPerSecond
	}
	p, computing := float64(e.P), operations(kernel, e.Params)/operationsPerSecond
	return effort{
		job: 0.003 + eachRank*p, setUp: setUp,
		execution: (computing+event*events)/float64(min(e.P, DefaultRanks(e.Transport))) + e.Delay*p,
		probes:    0.012 + 2*eachRank*p + 3*setUp + 10*e.Delay*p,
		replay:    computing + setUp + replayedEvent*events,
	}
}

func (f effort) ofSamples(e Experiment, samples int) float64 {
	sample := f.job + f.setUp + max(sampleSeconds+f.execution, 2*f.execution)
	// A long cell has more kinds of step and message to probe.
	probes := f.probes + min(2*sampleSeconds, 3*f.execution)
	calibration := probes + f.replay/predictionPeriod
	if f.execution > sampleSeconds {
		calibration += probes
	}
	// The cell is also counted and forecast.
	once := f.job + f.setUp + f.execution + f.replay
	return once + float64(samples)*sample + float64(calibrationsFor(e, samples))*calibration
}

// Estimate returns roughly how long the probe takes with Gong's own kernels.
func (p ProbePlan) Estimate() time.Duration {
	// The first launch runs every probe, and the others a part. A full probe runs each about fifteen times in all.
	const stepsSeconds, runnerSeconds, launchSeconds, fullRuns = 3.0, 0.3, 0.1, 15
	everything := stepsSeconds
	for _, e := range p.Experiments {
		if e.P > 1 {
			sharing := max(1, float64(e.P)/float64(DefaultRanks(e.Transport)))
			everything += runnerSeconds * float64(len(p.Runners)) * sharing
		}
	}
	seconds := everything*min(fullRuns, float64(p.Launches)) + launchSeconds*float64(p.Stages())
	if p.Patience > 0 {
		seconds = min(seconds, max(p.Patience.Seconds(), fewestLaunches*everything))
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Second)
}
