package sieve

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/bsp"
)

// onBSP moves every batch one stage on in each superstep.
func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	pipe, last := bsp.NewQueue[int64](b), b.Nprocs()-1
	b.Sync()
	for region.Next() {
		for superstep := range s.batches + last {
			if superstep > 0 {
				b.Sync()
			}
			var batch []int64
			if b.Pid() == 0 && superstep < s.batches {
				batch = s.candidates(b, superstep)
			} else if messages, _ := pipe.Size(); messages > 0 {
				_, batch = pipe.HPMove()
			}
			if batch = s.survivors(b, batch, s.filters); b.Pid() == last {
				s.collect(b, batch)
			} else if len(batch) > 0 {
				pipe.Send(b.Pid()+1, 0, batch...)
			}
		}
	}
}
