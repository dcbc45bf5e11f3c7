package runners

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// MultiPascal is the mpascal runner.
var MultiPascal = kernels.Runner{Name: "mpascal", Creates: true, Simulated: true, Probe: probeMultiPascal}

func probeMultiPascal(ep transport.Endpoint, s *kernels.PatternShare, region *kernels.Region) {
	m := mpascal.New(ep)
	inchan := mpascal.NewChannels[int64](m, "inchan", s.P)
	ports := mpascal.NewChannels[int64](m, "ports", s.Rounds)
	idle := mpascal.NewProcedure(m, "Idle", func(*mpascal.Process, int) {})
	worker := mpascal.NewProcedure(m, "Probe", func(p *mpascal.Process, _ int) {
		send := func(to int) { inchan.At(to).Write(p, s.Out...) }
		receive := func(int) { inchan.At(s.Rank).ReadInto(p, s.In) }
		for region.Next() {
			for i := range s.Rounds {
				switch {
				case s.Name == kernels.Sync:
					// Multi-Pascal has no barrier of its own.
					ep.Barrier(0)
				case s.Name != kernels.Creation:
					s.Round(send, receive)
				case s.Rank == 0:
					idle.Fork(p, i, mpascal.At(s.Distance).Port(ports.At(i)))
					p.Join()
				}
			}
			if s.Name == kernels.Creation {
				releasePartner(p, s, inchan)
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		worker.Forall(main, 0, s.P-1, func(i int) (int, mpascal.Place) { return i, mpascal.At(i).Port(inchan.At(i)) })
	})
}

// releasePartner keeps the partner's worker waiting, and so its rank free to run new processes, until rank 0 is done.
func releasePartner(p *mpascal.Process, s *kernels.PatternShare, inchan mpascal.Channels[int64]) {
	switch s.Rank {
	case 0:
		inchan.At(s.Distance).Write(p, 0)
	case s.Distance:
		inchan.At(s.Distance).Read(p)
	}
}
