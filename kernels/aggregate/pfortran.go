package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onPFortran is SUMS = +{KEYS}.
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		f.ReduceBy(schedule.Algorithm(s.Variant))
		for region.Next() {
			keys.Copy.Run(f, keys.Pair{To: s.sums, From: s.keys})
			pfortran.Reduce(f, s.sums, plus, s.sums)
		}
	})
}
