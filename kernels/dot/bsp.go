package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

func onBSP(ep transport.Endpoint, s *share, region *kernels.Region) {
	s.BSP().Run(ep, func(b *bsp.Process) {
		for region.Next() {
			multiply.Run(b, s.product)
			bsp.AllReduce(b, schedule.Everyone(b.Nprocs()), schedule.Algorithm(s.Variant), s.value, plus)
		}
	})
}
