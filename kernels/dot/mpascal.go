package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onMultiPascal has a process on each rank, and uses the runner's own all-reduce.
func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	m := mpascal.New(ep)
	inchan := mpascal.NewNetwork(m, "inchan")
	process := mpascal.NewProcedure(m, "Process", func(p *mpascal.Process, _ int) {
		for region.Next() {
			multiply.Run(p, s.product)
			mpascal.AllReduce(p, inchan, schedule.Everyone(s.P), schedule.Algorithm(s.Variant), s.value, plus)
		}
	})
	m.Run(func(main *mpascal.Process) {
		process.Forall(main, 0, s.P-1, func(i int) (int, mpascal.Place) { return i, mpascal.At(i).Port(inchan.Port(i)) })
	})
}
