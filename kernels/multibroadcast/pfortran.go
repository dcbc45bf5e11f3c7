package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onPFortran is LIST(1:N,Q) = KEYS@Q, for every Q.
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			keys.Copy.Run(f, s.own())
			pfortran.AllGather(f, schedule.Everyone(f.NProc()), schedule.Algorithm(s.Variant), s.list)
		}
	})
}
