package multibroadcast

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
			keys.Copy.Run(p, s.own())
			for _, stage := range stages {
				for _, to := range stage.Sends {
					inchan.At(to.Peer*s.P+me).Write(p, s.list[to.Offset:][:to.Length]...)
				}
				for _, from := range stage.Receives {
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
