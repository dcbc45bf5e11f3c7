package pipeline

import (
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
)

// price returns what a batch costs a stage: its work, its overheads, and the delay of what it passes on.
func (l Line) price(network linkcost.Network, stage, batch int) models.LinkTerm {
	message := func(from int) (messages float64, m models.Passage) {
		words := l.passed(from, batch)
		if words == 0 {
			return 0, m
		}
		return min(1, words), network.Machine.Link.Message(l.P, from%l.P, (from+1)%l.P, words)
	}
	work := l.Work(stage, batch)
	term := network.Compute(work[:]...)
	received, in := message(stage - 1)
	sent, out := message(stage)
	term.Overhead, term.Delay = received*in.Receive+sent*out.Send, sent*out.Delay
	return term
}

// slowest returns the greatest of some stages' costs, or a rank's share of their sum if that is more.
func (l Line) slowest(stages []sample, cost func(stage int) models.LinkTerm) models.LinkTerm {
	var longest, shared models.LinkTerm
	for _, stage := range stages {
		term := cost(stage.index)
		longest = linkcost.Longest(longest, term)
		term.Delay = 0
		linkcost.Add(&shared, stage.weight/float64(l.P), term)
	}
	return linkcost.Longest(longest, shared)
}

// Link returns the cost when each stage runs as soon as its input allows. The busiest stage sets the pace, and one
// batch crosses the whole line:
//
//	T = Σⱼ maxₛ busy(s, j) + Σₛ (busy(s, last) + delay(s))
func (l Line) Link(machine *models.Machine) models.LinkCost {
	network, stages := linkcost.Network{Machine: machine, P: l.P}, samples(0, l.Stages, mostStages)
	pace := models.LinkTerm{Name: "the other batches, at the busiest stage"}
	crossing := models.LinkTerm{Name: "one batch crosses every stage and link"}
	if l.Batches == 0 {
		return models.LinkCost{crossing, pace}
	}
	// The last batch may be short, so the one before it crosses.
	crosses := max(0, l.Batches-2)
	for _, stage := range stages {
		linkcost.Add(&crossing, stage.weight, l.price(network, stage.index, crosses))
	}
	if l.Forked {
		crossing.Overhead += float64(l.Stages-1) * machine.Link.Creation
	}
	for _, batch := range append(samples(0, crosses, mostSupersteps), samples(crosses+1, l.Batches, 1)...) {
		linkcost.Add(&pace, batch.weight, l.slowest(stages, func(stage int) models.LinkTerm {
			busy := l.price(network, stage, batch.index)
			busy.Delay = 0
			return busy
		}))
	}
	return models.LinkCost{crossing, pace}
}

// LockstepLink returns the cost when every batch moves one stage on in each round, and a toll, such as a barrier,
// comes between two rounds:
//
//	T = Σₜ maxₛ (busy(s, t−s) + delay(s)) + (rounds − 1)·toll
func (l Line) LockstepLink(machine *models.Machine, toll models.LinkTerm) models.LinkCost {
	network, rounds := linkcost.Network{Machine: machine, P: l.P}, l.Batches+l.Stages-1
	pace, tolls := models.LinkTerm{Name: "the slowest stage of each round"}, models.LinkTerm{Name: toll.Name}
	for _, round := range samples(0, rounds, mostSupersteps) {
		linkcost.Add(&pace, round.weight, l.slowest(l.active(round.index), func(stage int) models.LinkTerm {
			return l.price(network, stage, round.index-stage)
		}))
	}
	linkcost.Add(&tolls, float64(max(0, rounds-1)), toll)
	return models.LinkCost{pace, tolls}
}
