package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/bsp"
)

// onBSP has a superstep for each stage. It sends rather than puts, so that it can add straight from the messages.
func onBSP(b *bsp.Process, s *share, region *kernels.Region) {
	queue, stages := bsp.NewQueue[int64](b), s.plan(b.Pid())
	b.Sync()
	for region.Next() {
		keys.Copy.Run(b, keys.Pair{To: s.sums, From: s.keys})
		for _, stage := range stages {
			for _, to := range stage.Sends {
				queue.Send(to.Peer, 0, s.sums...)
			}
			b.Sync()
			for range stage.Receives {
				if stage.Combine {
					_, theirs := queue.HPMove()
					plus(b, s.sums, theirs)
				} else {
					queue.Move(s.sums)
				}
			}
		}
	}
}
