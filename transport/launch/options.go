// Package launch starts ranks on any transport, hands them jobs, and ends them.
//
// A program of your own needs only [Main]. A harness that runs many programs names each with [Register], calls
// [Serve] first thing in main or TestMain, and then runs them on the [Workers] that [Start] returns.
package launch

import (
	"time"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/transport/route"
)

// Options says how to run one program.
type Options struct {
	// P is the number of ranks.
	P int
	// Placement chooses the P ranks from a launcher's.
	Placement Placement
	// Topology routes messages hop by hop on a real transport, and Delay is added to each of its links.
	// On sim these three, where set, replace the machine's.
	Topology   models.Topology
	Delay      time.Duration
	Congestion bool
	// Machine and Model ("link", the default, or "bsp" or "loggp") price the run on sim.
	Machine *models.Machine
	Model   string
	// Count, Trace and Profile switch observers on. Each slows the run.
	Count, Trace, Profile bool
	// Explain asks sim for the critical path and the busiest link.
	Explain bool
	// Timeout ends the run with an error; 0 means never.
	Timeout time.Duration
}

// network says whether a real transport needs routers, and their settings.
func (o Options) network() (network route.Options, routed bool) {
	direct := o.Topology == "" || o.Topology == models.FullConnect || o.Topology == models.Shared
	return route.Options{Topology: o.Topology, Delay: o.Delay, Congestion: o.Congestion}, !direct || o.Delay > 0
}

// Observations is what the observers saw. Each part is nil unless it was asked for.
type Observations struct {
	Counts *models.Counts
	// Simulation is set on sim, and so is Engine, the whole result that it is a part of.
	Simulation *models.Simulation
	Engine     *engine.Result
	// Trace has no Label or Runner, which the caller knows.
	Trace *trace.Trace
	// Profile is a pprof profile, merged over the ranks.
	Profile []byte
}

// An Outcome is a job's result on each rank, with what was observed.
type Outcome[R any] struct {
	Results []R
	Observations
}
