package bench

import (
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
)

// Estimate returns roughly how long the suite takes, from its cells' operations and memory at typical rates.
// It leaves out the samples among the records of an interrupted run.
func (h *Harness) Estimate(suite Suite, saved ...results.Record) time.Duration {
	const (
		operationsPerSecond = 5e9
		bytesPerSecond      = 1e9
		// besideSample covers a sample's probes, and setting it up and checking it.
		besideSample = 0.02
		// eachRank is what the probes of a sample take for each rank.
		eachRank = 5e-4
	)
	done := recorder{cells: make([]tally, len(suite.Experiments))}
	for _, record := range saved {
		done.note(record)
	}
	var seconds float64
	for i, e := range suite.Experiments {
		kernel, taken := h.kernelOf(e.Params), float64(done.cells[i].samples)
		alone := operations(kernel, e.Params) / operationsPerSecond
		if kernel.Memory != nil {
			alone += kernel.Memory(e.Params) / bytesPerSecond
		}
		if e.Simulated() {
			seconds += (1 - taken) * (alone + besideSample)
			continue
		}
		execution := alone/float64(min(e.P, DefaultRanks(e.Transport))) + e.Delay*float64(e.P)
		sample := max(sampleSeconds, 2*execution)
		if e.Runner != kernels.Sequential {
			sample += besideSample + eachRank*float64(e.P) + alone*float64(suite.passes())/float64(suite.Samples)
		}
		seconds += (float64(suite.Samples) - taken) * sample
	}
	return time.Duration(min(max(seconds, 1), 1e9) * float64(time.Second)).Round(time.Second)
}

// Estimate returns roughly how long the probe takes with Gong's own kernels.
func (p ProbePlan) Estimate() time.Duration {
	const stepsSeconds, runnerSeconds = 2.0, 0.25
	seconds := stepsSeconds
	for _, e := range p.Experiments {
		if e.P > 1 {
			seconds += runnerSeconds * float64(len(p.Runners)) * max(1, float64(e.P)/float64(2*DefaultRanks(e.Transport)))
		}
	}
	return time.Duration(seconds * float64(p.Launches) * float64(time.Second)).Round(time.Second)
}
