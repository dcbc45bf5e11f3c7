package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

func onBSP(ep transport.Endpoint, s *share, region *kernels.Region) {
	s.BSP().Run(ep, func(b *bsp.Process) {
		for region.Next() {
			if b.Pid() == root {
				keys.Copy.Run(b, keys.Pair{To: s.list, From: s.keys})
			}
			bsp.Broadcast(b, schedule.Everyone(b.Nprocs()), schedule.Algorithm(s.Variant), s.list, root)
		}
	})
}
