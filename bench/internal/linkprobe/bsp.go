package linkprobe

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
)

func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	in := bsp.Register(b, s.in)
	b.Sync()
	// As in bspbench, the addresses are worked out beforehand.
	var targets []int
	for i := 0; s.Variant == Relation && i < s.N; i++ {
		targets = append(targets, s.target(i))
	}
	for region.Next() {
		if s.Variant == Burst {
			for end := b.Time() + 1e-6*float64(s.N); b.Time() < end; {
				continue
			}
		}
		for range s.Batch {
			s.superstep(b, in, targets)
			b.Sync()
		}
	}
}

func (s *share) superstep(b *bsp.Process, in bsp.Area[int64], targets []int) {
	put := func(from, to int) {
		if s.rank == from && to >= 0 {
			in.Put(to, 0, s.out...)
		}
	}
	switch s.Variant {
	case PingPong:
		put(0, s.Block)
		b.Sync()
		put(s.Block, 0)
	case Stream:
		put(0, s.Block)
	case Exchange:
		put(s.rank, s.partner(s.rank))
	case Relation:
		for i, to := range targets {
			in.Put(to, i, s.out[i])
		}
	case Blocks:
		for i := range Neighbours(s.P) {
			in.Put((s.rank+1+i)%s.P, i*s.N, s.out...)
		}
	}
}
