package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pflib"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// onPFortran is LIST(1:N,Q) = KEYS@Q, for every Q.
func onPFortran(ep transport.Endpoint, s *share, region *kernels.Region) {
	stages := s.exchanges()
	pfortran.Run(ep, func(f *pfortran.Process) {
		for region.Next() {
			keys.Copy.Run(f, s.own())
			if schedule.Algorithm(s.Variant) == schedule.Direct {
				pflib.Gather(f, schedule.Everyone(f.NProc()), s.list)
				continue
			}
			// LIST(:,other half)@myProc = LIST(:,my half)@(XOR(myProc,BIT))
			for _, stage := range stages {
				pfortran.FetchAt(f, stage.theirs, stage.mine, stage.partner)
			}
		}
	})
}

// An exchange is one stage on the hypercube: the halves of a subcube trade all that they know.
type exchange struct {
	theirs, mine []int64
	partner      pfortran.Address
}

// exchanges takes the partners from the shared plan, which also covers a p that is no power of two.
func (s *share) exchanges() []exchange {
	if schedule.Algorithm(s.Variant) == schedule.Direct {
		return nil
	}
	var stages []exchange
	for _, round := range s.plan(s.rank) {
		stage := exchange{partner: pfortran.Nowhere}
		for _, t := range round.Receives {
			stage.theirs, stage.partner.From = s.list[t.Offset:][:t.Length], t.Peer
		}
		if count := len(round.Sends); count > 0 {
			first := round.Sends[0]
			stage.mine, stage.partner.Readers = s.list[first.Offset:][:first.Length], pfortran.Only(first.Peer)
			if count > 1 {
				stage.partner.Readers.Stride, stage.partner.Readers.Size = round.Sends[1].Peer-first.Peer, count
			}
		}
		stages = append(stages, stage)
	}
	return stages
}
