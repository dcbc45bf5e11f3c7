package pipeline

import (
	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
)

// A pull is what a batch costs a stage that must ask for it.
type pull struct {
	// work keeps the stage's rank busy, there is the way of its request, and back that of the reply.
	work, there, back models.LinkTerm
	messages          float64
}

func (p pull) total() float64 { return p.work.Total() + p.there.Total() + p.back.Total() }

func accumulate(sum *models.LinkTerm, times float64, terms ...models.LinkTerm) {
	for _, term := range terms {
		sum.Compute += times * term.Compute
		sum.Delay += times * term.Delay
		sum.Overhead += times * term.Overhead
	}
}

// crossing prices so many messages of so many words in all. Within a rank they cost nothing.
func (l Line) crossing(link *models.Link, from, to int, messages, words float64) (term models.LinkTerm) {
	if from%l.P == to%l.P || messages == 0 {
		return term
	}
	passage := link.Message(l.P, from%l.P, to%l.P, words/messages)
	return models.LinkTerm{Delay: messages * passage.Delay, Overhead: messages * (passage.Send + passage.Receive)}
}

func (l Line) pull(machine *models.Machine, stage, batch int, handling float64) pull {
	in, out := l.passed(stage-1, batch), l.passed(stage, batch)
	p := pull{messages: in.Messages}
	p.work.Compute = l.visit(machine, stage, batch).compute
	p.work.Overhead = handling
	if stage > 0 {
		p.work.Overhead *= in.Messages
		p.back = l.crossing(machine.Link, stage-1, stage, in.Messages, in.Words)
	}
	// A stage's first request has long been waiting.
	if stage > 0 && batch > 0 && l.passed(stage-1, batch-1).Messages > 0 {
		p.there = l.crossing(machine.Link, stage, stage-1, in.Messages, 0)
	}
	if l.Forked && stage == l.Stages-1 {
		// Rank 0 takes the results, and may be farther away than the stage before.
		there, back := l.crossing(machine.Link, 0, stage, in.Messages, 0), l.crossing(machine.Link, stage, 0, in.Messages, in.Words)
		if there.Total()+back.Total() > p.there.Total()+p.back.Total() {
			p.there, p.back = there, back
		}
	}
	if l.P > 1 {
		serving := l.passage(machine.Link, stage, out).Send + l.passage(machine.Link, stage, Traffic{Messages: 1}).Receive
		p.work.Overhead += out.Messages * serving
	}
	return p
}

// PulledLink returns the cost when each stage asks for a batch as soon as it has handed on the last, and is at most one
// ahead of the next stage. The line then moves at the pace of the stage with the longest cycle of
//
//	request + reply + handling + work + serving the next stage
//
// or of the busiest rank, if ranks have several stages. Handling is the runner's own time for a batch at a stage.
// In a Forked line, rank 0 creates each stage and waits for its first reply before it creates the next.
func (l Line) PulledLink(machine *models.Machine, handling float64) models.LinkCost {
	pace := models.LinkTerm{Name: "each batch, at the slowest stage"}
	trips := models.LinkTerm{Name: "its request and reply"}
	var load timeshare.Load
	for _, beat := range samples(0, l.Batches+l.Stages-1, l.mostBatches()/2) {
		var slowest pull
		var busy models.LinkTerm
		for _, stage := range l.stages(machine.Link, max(0, beat.index-l.Batches+1), min(l.Stages, beat.index+1)) {
			p := l.pull(machine, stage.index, beat.index-stage.index, handling)
			if p.total() > slowest.total() {
				slowest = p
			}
			accumulate(&busy, stage.weight, p.work, models.LinkTerm{Overhead: (p.there.Overhead + p.back.Overhead) / 2})
			load.Wakings += beat.weight * stage.weight * p.messages * float64(min(1, l.P-1))
		}
		load.Add(timeshare.Load{Compute: busy.Compute, Overhead: busy.Overhead}, beat.weight)
		if busy.Total()/float64(l.P) > slowest.total() {
			accumulate(&pace, beat.weight/float64(l.P), busy)
		} else {
			accumulate(&pace, beat.weight, slowest.work)
			accumulate(&trips, beat.weight, slowest.there, slowest.back)
		}
	}
	cost := models.LinkCost{pace, trips}
	if l.Forked {
		creation := models.LinkTerm{Name: "the stages are created in turn"}
		for _, stage := range l.stages(machine.Link, 0, l.Stages) {
			accumulate(&creation, stage.weight, l.crossing(machine.Link, 0, stage.index, 2, 0), models.LinkTerm{Overhead: 2 * handling})
		}
		cost = append(cost, creation)
	}
	if timeshare.Applies(machine, l.P) {
		load.OnPath = float64(l.Stages - 1)
		cost = append(cost, timeshare.Wait(machine, cost.Sum(), load))
	}
	return cost
}
