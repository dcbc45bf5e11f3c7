package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/runners/mpascal"
	"github.com/gongbench/gong/transport"
)

// onMultiPascal has a process on each rank. inchan[i, j] carries what rank j sends to rank i.
func onMultiPascal(ep transport.Endpoint, s *share, region *kernels.Region) {
	m, stages := mpascal.New(ep), s.plan(ep.Rank())
	inchan := mpascal.NewChannels[int64](m, "inchan", s.P*s.P)
	process := mpascal.NewProcedure(m, "Process", func(p *mpascal.Process, me int) {
		for region.Next() {
			keys.Copy.Run(p, keys.Pair{To: s.sums, From: s.keys})
			for _, stage := range stages {
				for _, to := range stage.Sends {
					inchan.At(to.Peer*s.P+me).Write(p, s.sums...)
				}
				for _, from := range stage.Receives {
					if port := inchan.At(me*s.P + from.Peer); stage.Combine {
						plus(p, s.sums, port.Take(p))
					} else {
						port.ReadInto(p, s.sums)
					}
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
