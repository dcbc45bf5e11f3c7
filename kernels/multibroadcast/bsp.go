package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
	"github.com/gongbench/gong/transport"
)

// onBSP puts the keys straight into the other ranks' lists, with a superstep for each stage.
func onBSP(ep transport.Endpoint, s *share, region *kernels.Region) {
	s.BSP().Run(ep, func(b *bsp.Process) {
		list, stages := bsp.Register(b, s.list), s.plan(ep)
		b.Sync()
		for region.Next() {
			keys.Copy.Run(b, s.own())
			for _, stage := range stages {
				for _, to := range stage.Sends {
					list.Put(to.Peer, to.Offset, s.list[to.Offset:][:to.Length]...)
				}
				b.Sync()
			}
		}
	})
}
