package sort

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// onMultiPascal is the slides' InsertionSort, with room for ⌈n/p⌉ keys in each process.
func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	m := mpascal.New(ep)
	pipechan := mpascal.NewChannels[int64](m, "pipechan", s.P)
	pipeprocess := mpascal.NewProcedure(m, "Pipeprocess", func(p *mpascal.Process, me int) {
		for region.Next() {
			for j := range s.batches {
				var batch []int64
				switch {
				case s.reaching(me, j) == 0:
					continue
				case me == 0:
					batch = s.input(j)
				default:
					batch = pipechan.At(me).Take(p)
				}
				if passed := s.take(p, batch); len(passed) > 0 {
					pipechan.At(me+1).Write(p, passed...)
				}
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		pipeprocess.Forall(main, 0, s.P-1, func(j int) (int, mpascal.Place) { return j, mpascal.At(j).Port(pipechan.At(j)) })
	})
}
