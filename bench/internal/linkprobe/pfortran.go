package linkprobe

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
)

func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			for range s.Batch {
				switch s.Variant {
				case Sync:
					f.Synchronize()
				case PingPong:
					pfortran.Assign(f, s.in, s.Block, s.out, 0)
					pfortran.Assign(f, s.in, 0, s.out, s.Block)
				case Stream:
					pfortran.Assign(f, s.in, s.Block, s.out, 0)
				case Exchange:
					pfortran.Fetch(f, s.in, s.out, s.partner)
				}
			}
		}
	})
}
