package bench

import (
	"time"

	"github.com/gongbench/gong/kernels"
)

// Estimate returns roughly how long the suite takes, from its cells' operations and memory at typical rates.
func (h *Harness) Estimate(suite Suite) time.Duration {
	const (
		operationsPerSecond = 5e9
		bytesPerSecond      = 1e9
		// besideSample covers a sample's probes, and setting it up and checking it.
		besideSample = 0.02
	)
	var seconds float64
	for _, e := range suite.Experiments {
		kernel := h.kernelOf(e.Params)
		alone := operations(kernel, e.Params) / operationsPerSecond
		if kernel.Memory != nil {
			alone += kernel.Memory(e.Params) / bytesPerSecond
		}
		if e.Simulated() {
			seconds += alone + besideSample
			continue
		}
		execution := alone/float64(min(e.P, DefaultRanks(e.Transport))) + e.Delay*float64(e.P)
		seconds += float64(suite.Samples) * max(sampleSeconds, 2*execution)
		if e.Runner != kernels.Sequential {
			seconds += float64(suite.Samples)*besideSample + float64(suite.passes())*alone
		}
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second)).Round(time.Second)
}
