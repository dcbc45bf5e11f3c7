package sort

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
)

// onPFortran moves every batch one stage on with BATCH@myProc = PASSED@(myProc-1).
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	buffer := make([]int64, s.batch)
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			var batch, passed []int64
			for round := range s.batches + f.NProc() - 1 {
				if round > 0 {
					batch = buffer[:pfortran.Shift(f, buffer, passed, -1)]
				}
				if f.MyProc() == 0 && round < s.batches {
					batch = s.input(round)
				}
				passed = s.take(f, batch)
			}
		}
	})
}
