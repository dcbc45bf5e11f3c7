package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
)

// onBSP puts the keys straight into the other ranks' lists, with a superstep for each phase.
func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	list, phases := bsp.Register(b, s.list), s.plan(b.Pid())
	b.Sync()
	for region.Next() {
		if b.Pid() == root {
			keys.Copy.Run(b, keys.Pair{To: s.list, From: s.keys})
		}
		for _, phase := range phases {
			for _, to := range phase.Sends {
				list.Put(to.Peer, to.Offset, s.list[to.Offset:][:to.Length]...)
			}
			b.Sync()
		}
	}
}
