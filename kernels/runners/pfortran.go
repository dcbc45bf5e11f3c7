package runners

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// PFortran is the pfortran runner.
var PFortran = kernels.Runner{Name: "pfortran", Probe: probePFortran}

func probePFortran(ep transport.Endpoint, s *kernels.PatternShare, region *kernels.Region) {
	// Fetch would work out every rank's partner on each, which among many ranks takes longer than the exchange.
	pair, both := sideBySide(s)
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			for range s.Rounds {
				switch s.Name {
				case kernels.Sync:
					f.Synchronize()
				case kernels.PingPong:
					pfortran.Assign(f, s.In, s.Distance, s.Out, 0)
					pfortran.Assign(f, s.In, 0, s.Out, s.Distance)
				case kernels.Stream:
					pfortran.Assign(f, s.In, s.Distance, s.Out, 0)
				case kernels.Exchange:
					pfortran.AllGather(f, pair, schedule.Direct, both)
				}
			}
		}
	})
}

// sideBySide returns the team of this rank and its partner. For an exchange it moves Out and In into one list.
func sideBySide(s *kernels.PatternShare) (pair schedule.Team, both []int64) {
	partner := s.Partner(s.Rank)
	if s.Name != kernels.Exchange || partner < 0 {
		return schedule.Team{First: s.Rank, Stride: 1, Size: 1}, s.Out
	}
	if partner > s.Rank {
		both = slices.Concat(s.Out, s.In)
		s.Out, s.In = both[:s.Words], both[s.Words:]
	} else {
		both = slices.Concat(s.In, s.Out)
		s.In, s.Out = both[:s.Words], both[s.Words:]
	}
	return schedule.Team{First: min(s.Rank, partner), Stride: s.Distance, Size: 2}, both
}
