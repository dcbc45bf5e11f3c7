package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
)

// onBSP puts the keys straight into the other ranks' lists, with a superstep for each stage.
func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	list, stages := bsp.Register(b, s.list), s.plan(b.Pid())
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
}
