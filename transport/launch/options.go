// Package launch starts ranks on any transport and hands them jobs.
package launch

import (
	"time"

	"github.com/gongbench/gong/models"
)

// Options says how to run one program.
type Options struct {
	// P is the number of ranks.
	P int
	// Topology routes messages hop by hop on a real transport, and Delay is added to each of its links.
	Topology   models.Topology
	Delay      time.Duration
	Congestion bool
	// Machine and Model ("link", the default, or "bsp" or "loggp") price the run on sim.
	Machine *models.Machine
	Model   string
	// Count, Trace and Profile switch observers on. Each slows the run.
	Count, Trace, Profile bool
	// Timeout ends the run with an error; 0 means never.
	Timeout time.Duration
}

// Observations is what the observers saw. Each part is nil unless it was asked for.
type Observations struct {
	Counts *models.Counts
	// Simulation is set on sim.
	Simulation *models.Simulation
	// Profile is a pprof profile, merged over the ranks.
	Profile []byte
}

// An Outcome is a job's result on each rank, with what was observed.
type Outcome[R any] struct {
	Results []R
	Observations
}
