// Package skeleton is the communication of the kernels' skeletons: messages that have a length and no contents.
package skeleton

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

// A Rank communicates in rounds of Send, then Sync, then Await. A synced rank does as the bsp runner does: its messages
// leave at Sync, and all have arrived after it. Any other sends at once, and waits for each message at Await.
type Rank struct {
	transport.Endpoint
	Synced bool
	// Superstep counts the syncs so far, and decides the order of the next one's sends.
	Superstep uint32

	params kernels.Params
	outbox []message
	// early counts each sender's messages that came in while another's was awaited.
	early map[int]int
}

type message struct {
	to, words int
	turn      uint64
}

// New returns a rank at the start of the timed region. A BSP program has usually synced once by then, to register.
func New(ep transport.Endpoint, params kernels.Params, synced bool) *Rank {
	return &Rank{Endpoint: ep, Synced: synced, params: params, Superstep: 1, early: map[int]int{}}
}

// Send sends so many words to another rank.
func (r *Rank) Send(to, words int) {
	switch {
	case !r.Synced:
		r.Endpoint.Send(to, nil, transport.Load{Words: words})
	case r.params.Order == kernels.NaiveOrder:
		r.outbox = append(r.outbox, message{to, words, uint64(to)})
	default:
		r.outbox = append(r.outbox,
			message{to, words, schedule.Turn(r.params.Seed, r.Superstep, r.Rank(), to, r.Size())})
	}
}

// Sync ends a superstep, if the rank has supersteps.
func (r *Rank) Sync() {
	if !r.Synced {
		return
	}
	slices.SortFunc(r.outbox, func(a, b message) int { return cmp.Compare(a.turn, b.turn) })
	var due float64
	if r.params.Pace > 0 {
		due = r.Now()
	}
	for _, m := range r.outbox {
		r.Endpoint.Send(m.to, nil, transport.Load{Words: m.words})
		if r.params.Pace > 0 {
			due += float64(8*m.words) / r.params.Pace
			r.Pause(due - r.Now())
		}
	}
	anySent := r.Barrier(uint64(min(1, len(r.outbox)))) != 0
	for more := anySent; more; {
		_, more = r.Poll()
	}
	r.outbox = r.outbox[:0]
	r.Superstep++
}

// Await waits for a rank's next message. Like the runners, it takes in whatever else arrives meanwhile.
func (r *Rank) Await(from int) {
	if r.Synced {
		return
	}
	if r.early[from] > 0 {
		r.early[from]--
		return
	}
	for sender := r.Receive().From; sender != from; sender = r.Receive().From {
		r.early[sender]++
	}
}

// SendRound makes the sends of a team's round.
func (r *Rank) SendRound(team schedule.Team, round *schedule.Round) {
	for _, t := range round.Sends {
		r.Send(team.Rank(t.Peer), t.Length)
	}
}

// Follow carries out a plan that only moves data.
func (r *Rank) Follow(team schedule.Team, plan *schedule.Plan) {
	for i := range plan.Rounds {
		r.SendRound(team, &plan.Rounds[i])
		r.Sync()
		for _, t := range plan.Rounds[i].Receives {
			r.Await(team.Rank(t.Peer))
		}
	}
}

// Check ends the run if a plan could not be made.
func (r *Rank) Check(err error) {
	if err != nil {
		r.Abort(err)
	}
}
