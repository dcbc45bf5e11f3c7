package collective

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/runners/schedule"
)

// Up to everyRank ranks the longest path to each is found. Above that, only the longest path into each of so many
// equal groups of ranks is followed, which is still the longest of all where the ranks are alike.
const everyRank, groups = 4096, 64

// A chain is a path that ends on a rank.
type chain struct {
	path
	rank  int
	found bool
}

// inRounds prices an operation in which a rank receives at most one message a round. It is given the number of rounds
// in each term. After a round, a rank's time is
//
//	max(its own time + its sends, its partner's time + the partner's sends so far + delay) + receive + addition
//
// Away from powers of two the ranks fall out of step, and one may spend time on a later round's message while it waits
// for this round's. Each further pass allows for that, with the arrivals that the one before it has found.
func (c *pricing) inRounds(roundsInTerm ...int) path {
	r := rounds{pricing: c, plans: map[int]*schedule.Plan{}}
	const furtherPasses = 2
	costly := c.machine.Link.Receive.At(float64(c.N)) > 0
	for i := 0; i < furtherPasses && costly && c.P <= everyRank && bits.OnesCount(uint(c.P)) > 1 && !c.synced; i++ {
		r.arrivals = make([][]arrival, c.P)
		r.pass(roundsInTerm)
		r.foreseen, r.arrivals = r.arrivals, nil
	}
	return r.pass(roundsInTerm)
}

func (r *rounds) pass(roundsInTerm []int) path {
	c := r.pricing
	samples, sampled := stands(c.P, everyRank, groups)
	r.round, r.now, r.next = 0, make([]chain, samples+2), make([]chain, samples+2)
	clear(c.loads[:])
	// A rank's ones are its depth in a tree, so the chains start from ranks whose low bits are all ones.
	ones := 1<<(bits.Len(uint(c.P/samples))-1) - 1
	for i := range samples {
		rank := min(c.P-1, sampled(i)|ones)
		r.offer(r.now, chain{c.local(rank), rank, true})
	}
	for _, rank := range []int{0, c.P - 1} {
		r.offer(r.now, chain{c.local(rank), rank, true})
	}
	for term, count := range roundsInTerm {
		for range count {
			r.advance(1 + term)
			for i := 0; i < samples && timeshare.Applies(c.machine, c.P); i++ {
				c.loads[1+term].Add(r.load(sampled(i)), float64(c.P)/float64(samples))
			}
			c.loads[1+term].OnPath++
			r.round++
		}
	}
	var longest path
	for i := range r.now {
		longest.await(&r.now[i].path)
	}
	return longest
}

type rounds struct {
	*pricing
	plans     map[int]*schedule.Plan
	round     int
	now, next []chain
	// arrivals collects each rank's messages for the next pass, and foreseen has those of the last.
	arrivals, foreseen [][]arrival
}

type arrival struct {
	round, from       int
	left, at, receive float64
	taken             bool
}

func (a arrival) precedes(b arrival) bool {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.left, b.left), a.from-b.from) < 0
}

// takeEarly extends a chain by the receipt of later rounds' messages that arrive before this round's.
func (r *rounds) takeEarly(own *chain, term int) {
	if r.foreseen == nil {
		return
	}
	inbox := r.foreseen[own.rank]
	due := slices.IndexFunc(inbox, func(a arrival) bool { return a.round == r.round })
	for i := due + 1; due >= 0 && !inbox[due].taken && i < len(inbox); i++ {
		if early := &inbox[i]; early.precedes(inbox[due]) && !early.taken {
			own.add(term, 0, max(0, early.at-own.total), early.receive)
			early.taken = true
		}
	}
}

func (r *rounds) takenEarly(rank int) bool {
	return r.foreseen != nil && slices.ContainsFunc(r.foreseen[rank], func(a arrival) bool { return a.round == r.round && a.taken })
}

func (r *rounds) of(rank int) *schedule.Round {
	plan := r.plans[rank]
	if plan == nil {
		plan = new(schedule.Plan)
		planner := plan.AllGather
		if r.Combine != nil {
			planner = plan.AllReduce
		}
		if err := planner(r.Algorithm, rank, r.P, r.N); err != nil {
			panic(err)
		}
		r.plans[rank] = plan
	}
	return &plan.Rounds[r.round]
}

// offer keeps the chain if it is the longest into its group. The first and the last rank, which have the most to do
// in a tree and in an incomplete hypercube, are groups of their own.
func (r *rounds) offer(chains []chain, offered chain) {
	group := 1 + offered.rank*(len(chains)-2)/r.P
	switch offered.rank {
	case 0:
		group = 0
	case r.P - 1:
		group = len(chains) - 1
	}
	if held := &chains[group]; !held.found || offered.total > held.total || offered.total == held.total && r.promise(offered.rank) > r.promise(held.rank) {
		*held = offered
	}
}

// promise chooses between equally long chains: it prefers a rank that is about to receive, and then one deep in a tree.
func (r *rounds) promise(rank int) int {
	return bits.UintSize*len(r.of(rank).Receives) + bits.OnesCount(uint(rank))
}

func (r *rounds) advance(term int) {
	link := r.machine.Link
	clear(r.next)
	var barrier path
	for _, own := range r.now {
		if !own.found {
			continue
		}
		for _, send := range r.of(own.rank).Sends {
			passage := link.Message(r.P, own.rank, send.Peer, float64(send.Length))
			own.add(term, 0, 0, passage.Send)
			sent := chain{own.path, send.Peer, true}
			sent.add(term, 0, passage.Delay, 0)
			r.offer(r.next, sent)
			barrier.await(&sent.path)
			if r.arrivals != nil {
				r.arrivals[send.Peer] = append(r.arrivals[send.Peer], arrival{r.round, own.rank, own.total, sent.total, passage.Receive, false})
			}
		}
		r.takeEarly(&own, term)
		r.offer(r.next, own)
		barrier.await(&own.path)
	}
	barrier.add(term, 0, 0, link.Barrier)
	for i := range r.next {
		if to := &r.next[i]; to.found {
			if r.synced {
				to.path = barrier
			}
			taking := r.receiving(to.rank)
			if r.takenEarly(to.rank) {
				taking.Overhead = 0
			}
			to.add(term, taking.Compute, 0, taking.Overhead)
		}
	}
	r.now, r.next = r.next, r.now
}

func (r *rounds) receiving(rank int) (load timeshare.Load) {
	round := r.of(rank)
	for _, receive := range round.Receives {
		load.Overhead += r.machine.Link.Message(r.P, receive.Peer, rank, float64(receive.Length)).Receive
		if round.Combine {
			load.Compute += r.addition
		}
	}
	return load
}

// load is a rank's in this round. Of two ranks that exchange, only the earlier waits.
func (r *rounds) load(rank int) timeshare.Load {
	load, round := r.receiving(rank), r.of(rank)
	for _, send := range round.Sends {
		load.Overhead += r.machine.Link.Message(r.P, rank, send.Peer, float64(send.Length)).Send
	}
	load.Wakings = float64(len(round.Receives)) / float64(1+min(1, len(round.Sends)))
	if r.synced {
		load.Wakings = 1
	}
	return load
}
