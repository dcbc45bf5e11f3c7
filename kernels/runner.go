package kernels

import "github.com/gongbench/gong/transport"

// A Runner is what the harness and the predictor need to know about a programming model. Package kernels/runners
// lists them. Only Name is required.
type Runner struct {
	Name string
	// Supersteps says that its programs are BSP supersteps: they have a w, h and s, and g and l price them.
	Supersteps bool
	// Creates says that its programs may create processes, and that Probe knows the pattern Creation.
	Creates bool
	// Interprets says that the runner charges its own work to a step, and sends short messages of its own, which are
	// not counted. Both are in the times of its probes, and calibration takes them out.
	Interprets bool
	// Simulated says that source programs in its language run on sim unless a transport is named.
	Simulated bool
	// Probe runs the pattern in each repetition of the region, as the runner's users would write it. If it is nil,
	// the transport's own send and receive stand for the runner's.
	Probe func(ep transport.Endpoint, share *PatternShare, region *Region)
}

// Model returns the name of the runner's own cost model: "bsp" or "link".
func (r Runner) Model() string {
	if r.Supersteps {
		return "bsp"
	}
	return "link"
}
