package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onPFortran is VALUE = +{VALUE}, after the local product.
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		f.ReduceBy(schedule.Algorithm(s.Variant))
		for region.Next() {
			multiply.Run(f, s.product)
			pfortran.Reduce(f, s.value, plus, s.value)
		}
	})
}
