package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
)

func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	for region.Next() {
		multiply.Run(b, s.product)
		bsp.AllReduce(b, schedule.Everyone(b.Nprocs()), schedule.Algorithm(s.Variant), s.value, plus)
	}
}
