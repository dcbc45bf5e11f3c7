package linkprobe

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	// Fetch would work out every rank's partner on each, which among many ranks takes longer than the exchange.
	pair, both := s.sideBySide()
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			for range s.Batch {
				switch s.Variant {
				case Sync:
					f.Synchronize()
				case PingPong:
					pfortran.Assign(f, s.in, s.Block, s.out, 0)
					pfortran.Assign(f, s.in, 0, s.out, s.Block)
				case Stream:
					pfortran.Assign(f, s.in, s.Block, s.out, 0)
				case Exchange:
					pfortran.AllGather(f, pair, schedule.Direct, both)
				}
			}
		}
	})
}

// sideBySide returns the team of this rank and its partner, and for an exchange moves out and in to their places in both.
func (s *share) sideBySide() (pair schedule.Team, both []int64) {
	partner := s.partner(s.rank)
	if s.Variant != Exchange || partner < 0 {
		return schedule.Team{First: s.rank, Stride: 1, Size: 1}, s.out
	}
	if partner > s.rank {
		both = slices.Concat(s.out, s.in)
		s.out, s.in = both[:s.N], both[s.N:]
	} else {
		both = slices.Concat(s.in, s.out)
		s.in, s.out = both[:s.N], both[s.N:]
	}
	return schedule.Team{First: min(s.rank, partner), Stride: s.Block, Size: 2}, both
}
