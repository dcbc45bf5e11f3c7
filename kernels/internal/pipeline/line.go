package pipeline

import "github.com/gongbench/gong/models"

// A Line describes a pipeline by what happens, on average, when a batch visits a stage.
type Line struct {
	// Stage s is on rank s mod P.
	P, Stages, Batches int
	// Forked means that each stage creates the next, within the timed region.
	Forked bool
	// Work is the visit's work, by step. A step has the same place in every visit, and the first is the arithmetic.
	Work func(stage, batch int) [3]models.Work
	// Passed is what the visit sends on. It is not called for the last stage.
	Passed func(stage, batch int) Traffic
}

// Traffic is the chance that there is a message, and its mean words, with 0 for each time that there is none.
type Traffic struct{ Messages, Words float64 }

// Closed returns the line with one more batch, an empty message that tells each stage that the stream has ended.
func (l Line) Closed() Line {
	closed := l
	closed.Batches++
	closed.Work = func(stage, batch int) [3]models.Work {
		if batch == l.Batches {
			return [3]models.Work{}
		}
		return l.Work(stage, batch)
	}
	closed.Passed = func(stage, batch int) Traffic {
		if batch == l.Batches {
			return Traffic{Messages: 1}
		}
		return l.Passed(stage, batch)
	}
	return closed
}

func (l Line) passed(stage, batch int) Traffic {
	if stage < 0 || stage == l.Stages-1 {
		return Traffic{}
	}
	return l.Passed(stage, batch)
}

// A sample is the middle one of so many consecutive indices, and stands for them all.
type sample struct {
	index  int
	weight float64
}

// samples stands for the indices from first up to end with about so many samples. If they are too few for every index,
// they are closest at the start, where costs change fastest, and the first and the last index stand for themselves.
func samples(first, end, most int) []sample {
	list := make([]sample, 0, min(max(0, end-first), 2*most))
	widest := (end-first-1)/most + 1
	for at := first; at < end; {
		width := max(1, min(widest, (at-first)/4, end-1-at))
		list = append(list, sample{at + width/2, float64(width)})
		at += width
	}
	return list
}

// budget is about the most visits that a formula evaluates. It samples the stages and batches of a larger pipeline.
const budget, mostStages = 1 << 15, 128

func (l Line) mostBatches() int { return min(2048, budget/min(l.Stages, mostStages)) }

// BSP returns the cost when every batch moves one stage on in each superstep.
func (l Line) BSP() models.BSPCost {
	if l.Batches == 0 {
		return models.BSPCost{{Name: "the pipeline is empty", Syncs: float64(max(0, l.Stages-2))}}
	}
	cost := models.BSPCost{l.supersteps("batches enter, and the busiest stage sets the pace", 0, l.Batches)}
	if l.Stages > 1 {
		cost = append(cost, l.supersteps("the pipeline drains", l.Batches, l.Batches+l.Stages-1))
	}
	cost[len(cost)-1].Syncs--
	return cost
}

func (l Line) supersteps(name string, first, end int) models.Superstep {
	term := models.Superstep{Name: name, Syncs: float64(end - first)}
	var total [3]models.Work
	var w, h peak
	for _, superstep := range samples(first, end, l.mostBatches()/2) {
		var busiest [3]models.Work
		var most Traffic
		for _, stage := range samples(max(0, superstep.index-l.Batches+1), min(l.Stages, superstep.index+1), mostStages) {
			batch := superstep.index - stage.index
			work, passed := l.Work(stage.index, batch), l.passed(stage.index, batch)
			w.add(work[0].Operations, l.passed(stage.index-1, batch).Words, stage.weight)
			h.add(passed.Words, passed.Words, stage.weight)
			if work[0].Operations >= busiest[0].Operations {
				busiest = work
			}
			if passed.Words > most.Words {
				most = passed
			}
		}
		busiest[0].Operations *= w.excess()
		for i, work := range busiest {
			total[i] = addWork(total[i], work, superstep.weight)
		}
		excess := h.excess()
		term.H += superstep.weight * most.Words * excess
		term.Requests += superstep.weight * min(1, most.Messages*excess)
	}
	for _, work := range total {
		if work.Operations > 0 {
			term.Work = append(term.Work, work)
		}
	}
	return term
}

// addWork adds so many times the work to a total, whose working set is the mean by operations.
func addWork(total, work models.Work, times float64) models.Work {
	if work.Operations == 0 {
		return total
	}
	added := times * work.Operations
	work.Operations = total.Operations + added
	work.Bytes = (total.Bytes*total.Operations + work.Bytes*added) / work.Operations
	return work
}
