package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pflib"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onPFortran is LIST = KEYS@0.
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			if f.MyProc() == root {
				keys.Copy.Run(f, keys.Pair{To: s.list, From: s.keys})
			}
			if schedule.Algorithm(s.Variant) == schedule.OnePhase {
				pfortran.Copy(f, s.list, s.list, root)
			} else {
				pflib.Spread(f, schedule.Everyone(f.NProc()), schedule.TwoPhase, s.list, root)
			}
		}
	})
}
