package sort

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
)

// onBSP moves every batch one stage on in each superstep.
func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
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
}
