package sieve

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
)

// onPFortran moves every batch one stage on with BATCH@myProc = BATCH@(myProc-1).
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		for last := f.NProc() - 1; region.Next(); {
			var batch []int64
			for round := 0; s.batches > 0 && round < s.batches+last; round++ {
				if round > 0 {
					batch = s.buffer[:pfortran.Shift(f, s.buffer, batch, -1)]
				}
				if f.MyProc() == 0 && round < s.batches {
					batch = s.candidates(f, round)
				}
				if batch = s.survivors(f, batch, s.filters); f.MyProc() == last {
					s.collect(f, batch)
				}
			}
		}
	})
}
