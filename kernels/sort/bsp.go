package sort

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
)

// onBSP moves every batch one stage on in each superstep.
func onBSP(ep transport.Endpoint, s *share, region *kernels.Region) {
	s.BSP().Run(ep, func(b *bsp.Process) {
		pipe := bsp.NewQueue[int64](b)
		b.Sync()
		for region.Next() {
			for superstep := range s.batches + s.stages - 1 {
				if superstep > 0 {
					b.Sync()
				}
				var batch []int64
				switch j := superstep - b.Pid(); {
				case s.reaching(b.Pid(), j) == 0:
					continue
				case b.Pid() == 0:
					batch = s.input(j)
				default:
					_, batch = pipe.HPMove()
				}
				if passed := s.take(b, batch); len(passed) > 0 {
					pipe.Send(b.Pid()+1, 0, passed...)
				}
			}
		}
	})
}
