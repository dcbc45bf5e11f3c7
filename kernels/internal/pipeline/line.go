package pipeline

import "github.com/gongbench/gong/models"

// A Line describes a pipeline by what each stage does with each batch. The formulas take a line of expected values,
// and the skeleton one of exact counts.
type Line struct {
	// Stage s is on rank s mod P.
	P, Stages, Batches int
	// Forked means that each stage creates the next, within the timed region.
	Forked bool
	// Closed means that, where stages wait for messages, an empty one tells each that the stream has ended.
	Closed bool
	// Work is by step. A step has the same place for every stage and batch, and the first is the arithmetic.
	Work func(stage, batch int) [3]models.Work
	// Passed is the words that go on to the next stage. It is not called for the last.
	Passed func(stage, batch int) float64
}

func (l Line) passed(stage, batch int) float64 {
	if stage < 0 || stage >= l.Stages-1 {
		return 0
	}
	return l.Passed(stage, batch)
}

// A sample is the middle one of so many consecutive indices, and stands for them all.
type sample struct {
	index  int
	weight float64
}

// A formula's sums and maxima run over about so many supersteps and stages, and over a sample if there are more.
const mostSupersteps, mostStages = 128, 128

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

// active samples the stages that have a batch in a superstep, when every batch moves one stage on in each.
func (l Line) active(superstep int) []sample {
	return samples(max(0, superstep-l.Batches+1), min(l.Stages, superstep+1), mostStages)
}

// BSP returns the cost when stage s has batch t − s in superstep t:
//
//	W = Σₜ maxₛ work(s, t−s),  H = Σₜ maxₛ passed(s, t−s),  S = batches + stages − 2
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
	for _, superstep := range samples(first, end, mostSupersteps) {
		var busiest [3]models.Work
		var words float64
		for _, stage := range l.active(superstep.index) {
			batch := superstep.index - stage.index
			if work := l.Work(stage.index, batch); work[0].Operations >= busiest[0].Operations {
				busiest = work
			}
			words = max(words, l.passed(stage.index, batch))
		}
		for i, work := range busiest {
			total[i] = addWork(total[i], work, superstep.weight)
		}
		term.H += superstep.weight * words
		term.Requests += superstep.weight * min(1, words)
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
