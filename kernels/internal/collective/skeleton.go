package collective

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/skeleton"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

func (o Operation) skeleton(params kernels.Params) kernels.Skeleton {
	const eachMessage = 3
	messages, _ := o.messages()
	return kernels.Skeleton{Events: eachMessage * messages, Run: func(ep transport.Endpoint) {
		r, everyone := skeleton.New(ep, params, o.Synced), schedule.Everyone(o.P)
		if o.RegistersNothing {
			r.Superstep = 0
		}
		var plan schedule.Plan
		r.Charge(o.Local(r.Rank()))
		switch {
		case o.Combine != nil:
			r.Check(plan.AllReduce(o.Algorithm, r.Rank(), o.P, o.N))
			for i := range plan.Rounds {
				o.reduce(r, &plan.Rounds[i])
			}
			return
		case o.Algorithm == schedule.OnePhase || o.Algorithm == schedule.TwoPhase:
			r.Check(plan.Broadcast(o.Algorithm, r.Rank(), o.P, o.N, 0))
		default:
			r.Check(plan.AllGather(o.Algorithm, r.Rank(), o.P, o.N))
		}
		r.Follow(everyone, &plan)
	}}
}

// reduce takes a rank through one round. In rank order, the lower ranks' values are added to each other first, and to
// the rank's own with the last of them.
func (o Operation) reduce(r *skeleton.Rank, round *schedule.Round) {
	r.SendRound(schedule.Everyone(o.P), round)
	r.Sync()
	for i, t := range round.Receives {
		r.Await(t.Peer)
		if !round.Combine {
			continue
		}
		lower := t.Peer < r.Rank() && !o.AddsAtOnce
		if !lower || i > 0 {
			r.Charge(*o.Combine)
		}
		if lower && (i+1 == len(round.Receives) || round.Receives[i+1].Peer > r.Rank()) {
			r.Charge(*o.Combine)
		}
	}
}
