package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// onMultiPascal has a process on each rank. inchan[i, j] carries what rank j sends to rank i.
func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	m, phases := mpascal.New(ep), s.plan(ep.Rank())
	inchan := mpascal.NewChannels[int64](m, "inchan", s.P*s.P)
	process := mpascal.NewProcedure(m, "Process", func(p *mpascal.Process, me int) {
		for region.Next() {
			if me == root {
				keys.Copy.Run(p, keys.Pair{To: s.list, From: s.keys})
			}
			for _, phase := range phases {
				for _, to := range phase.Sends {
					inchan.At(to.Peer*s.P+me).Write(p, s.list[to.Offset:][:to.Length]...)
				}
				for _, from := range phase.Receives {
					inchan.At(me*s.P+from.Peer).ReadInto(p, s.list[from.Offset:][:from.Length])
				}
			}
		}
	})
	m.Run(func(main *mpascal.Process) {
		process.Forall(main, 0, s.P-1, func(i int) (int, mpascal.Place) {
			return i, mpascal.At(i).Port(inchan.Slice(i*s.P, (i+1)*s.P))
		})
	})
}
