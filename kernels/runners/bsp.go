package runners

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
)

// BSP is the bsp runner. It is the default, and bspbench's r, g and l are measured on it.
var BSP = kernels.Runner{Name: "bsp", Supersteps: true, Probe: probeBSP}

func probeBSP(ep transport.Endpoint, s *kernels.PatternShare, region *kernels.Region) {
	// As in bspbench, the addresses are worked out beforehand: put i goes to each of the other ranks in turn.
	var targets []int
	for i := 0; s.Name == kernels.Relation && i < s.Words; i++ {
		targets = append(targets, (s.Rank+1+i%max(1, s.P-1))%s.P)
	}
	bsp.Config{}.Run(ep, func(b *bsp.Process) {
		in := bsp.Register(b, s.In)
		b.Sync()
		for region.Next() {
			for range s.Rounds {
				superstep(b, s, in, targets)
				b.Sync()
			}
		}
	})
}

func superstep(b *bsp.Process, s *kernels.PatternShare, in bsp.Area[int64], targets []int) {
	put := func(from, to int) {
		if s.Rank == from && to >= 0 {
			in.Put(to, 0, s.Out...)
		}
	}
	switch s.Name {
	case kernels.PingPong:
		put(0, s.Distance)
		b.Sync()
		put(s.Distance, 0)
	case kernels.Stream:
		put(0, s.Distance)
	case kernels.Exchange:
		put(s.Rank, s.Partner(s.Rank))
	case kernels.Relation:
		for i, to := range targets {
			in.Put(to, i, s.Out[i])
		}
	case kernels.Blocks:
		for i := range kernels.Neighbours(s.P) {
			in.Put((s.Rank+1+i)%s.P, i*s.Words, s.Out...)
		}
	}
}
