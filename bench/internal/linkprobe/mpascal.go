package linkprobe

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	m := mpascal.New(ep)
	inchan := mpascal.NewChannels[int64](m, "inchan", s.P)
	ports := mpascal.NewChannels[int64](m, "ports", s.Batch)
	idle := mpascal.NewProcedure(m, "Idle", func(*mpascal.Process, int) {})
	round := func(p *mpascal.Process, i int) {
		switch partner := s.partner(s.rank); {
		case s.Variant == Sync:
			// Multi-Pascal has no barrier of its own.
			ep.Barrier(0)
		case s.Variant == Creation:
			if s.rank == 0 {
				idle.Fork(p, i, mpascal.At(partner).Port(ports.At(i)))
				p.Join()
			}
		case s.Variant == Exchange && partner >= 0, s.Variant == PingPong && s.rank == 0:
			inchan.At(partner).Write(p, s.out...)
			inchan.At(s.rank).ReadInto(p, s.in)
		case s.Variant == Stream && s.rank == 0:
			inchan.At(partner).Write(p, s.out...)
		case partner == 0:
			inchan.At(s.rank).ReadInto(p, s.in)
			if s.Variant == PingPong {
				inchan.At(0).Write(p, s.out...)
			}
		}
	}
	worker := mpascal.NewProcedure(m, "Probe", func(p *mpascal.Process, _ int) {
		for region.Next() {
			for i := range s.Batch {
				round(p, i)
			}
			if s.Variant == Creation {
				s.release(p, inchan)
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		worker.Forall(main, 0, s.P-1, func(i int) (int, mpascal.Place) { return i, mpascal.At(i).Port(inchan.At(i)) })
	})
}

// release keeps the partner's worker waiting, and so its rank free to run new processes, until rank 0 is done.
func (s *share) release(p *mpascal.Process, inchan mpascal.Channels[int64]) {
	switch s.rank {
	case 0:
		inchan.At(s.Block).Write(p, 0)
	case s.Block:
		inchan.At(s.Block).Read(p)
	}
}

// forNG stands for the NG-machine, whose own work is a step. Its messages are like a channel's, but even the long ones
// go through buffers.
func forNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	onMultiPascal(struct{ transport.Endpoint }{ep}, s, region)
}
