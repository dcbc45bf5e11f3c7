package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

func onBSP(ep transport.Endpoint, s *share, region *kernels.Region) {
	s.BSP().Run(ep, func(b *bsp.Process) {
		for region.Next() {
			keys.Copy.Run(b, s.own())
			bsp.AllGather(b, schedule.Everyone(b.Nprocs()), schedule.Algorithm(s.Variant), s.list)
		}
	})
}
