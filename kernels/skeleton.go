package kernels

import "github.com/gongbench/gong/transport"

// A Skeleton is a program's timed region without its data. It charges the same work and sends messages of the same
// loads, but computes nothing, so replaying it in virtual time is far cheaper than replaying the program.
type Skeleton struct {
	// Events is about the number of charges, sends, receives and barriers on all ranks together.
	Events float64
	// Run is called on every rank. Whatever takes time or memory to prepare waits until then. It is nil for a
	// cell that has no skeleton.
	Run func(transport.Endpoint)
}

// Execute runs the skeleton on one rank, as a timed region.
func (s Skeleton) Execute(ep transport.Endpoint) {
	ep.Barrier(0)
	ep.Mark(transport.RegionStart)
	s.Run(ep)
	ep.Mark(transport.RegionStop)
}
