package sort

import (
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

const approximate = "the comparisons are those expected of random keys"

var costs = pipeline.Costs{Expected: expected, Counted: counted}

func (l line) describe(p int, comparisons func(stage, batch int) float64) pipeline.Line {
	return pipeline.Line{
		P: p, Stages: l.stages, Batches: l.batches,
		Work: func(stage, j int) [3]models.Work {
			return [3]models.Work{insert.Work(comparisons(stage, j), 8*float64(l.room))}
		},
		Passed: func(stage, j int) float64 { return float64(l.reaching(stage+1, j)) },
	}
}

func expected(params kernels.Params) pipeline.Line {
	l := newLine(params)
	return l.describe(params.P, l.comparisons)
}

// comparisons returns those that a stage is expected to make on account of batch j.
//
// Key t of the input has each of the t places among the keys so far with equal chance. If its place is in an earlier
// stage, that stage's greatest arrives instead and sinks past all that are kept here. If it is in this stage, it sinks
// past half of them. If it is in a later one, a full stage makes one comparison.
func (l line) comparisons(stage, j int) float64 {
	first, end := float64(j*l.batch), float64(min(l.n, (j+1)*l.batch))
	before, room := float64(stage*l.room), float64(l.room)
	var sum float64
	if from, to := max(first, before), min(end, before+room); from < to {
		t := (from + 1 + to) / 2
		kept := t - before - 1
		sum += (to - from) * kept * (before + (kept+3)/2) / t
	}
	if from := max(first, before+room); from < end {
		sum += end - from + (room-1)*(before+(room+2)/2)*math.Log1p((end-from)/(from+0.5))
	}
	return sum
}

// counted finds the comparisons that the cell's own keys take, from each key's place among those before it. It differs
// from the program only where equal keys meet at the edge of a stage.
func counted(params kernels.Params) pipeline.Line {
	l := newLine(params)
	counts := make([]float64, l.batches*(l.stages+1))
	earlier := make(fenwickTree, 1<<keyBits+1)
	for t := range l.n {
		// A row holds the differences from each stage to the next, so that a run of stages is charged at once.
		row := counts[t/l.batch*(l.stages+1):]
		charge := func(first, end, comparisons int) {
			row[first] += float64(comparisons)
			row[end] -= float64(comparisons)
		}
		key := int(kernels.RandomKey(params.Seed, t))
		place, full, unfilled := earlier.atMost(key), t/l.room, t%l.room
		home, below := place/l.room, max(1, place%l.room)
		earlier.add(key)
		charge(0, home, 1)
		if home == full {
			charge(full, full+1, unfilled+1-below)
			continue
		}
		charge(home, home+1, 1+l.room-below)
		charge(home+1, full, l.room)
		charge(full, full+1, unfilled)
	}
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	return l.describe(params.P, func(stage, j int) float64 { return counts[j*(l.stages+1)+stage] })
}

const keyBits = 20

// A fenwickTree counts keys.
type fenwickTree []int32

func (f fenwickTree) add(key int) {
	for i := key + 1; i < len(f); i += i & -i {
		f[i]++
	}
}

func (f fenwickTree) atMost(key int) (count int) {
	for i := key + 1; i > 0; i -= i & -i {
		count += int(f[i])
	}
	return count
}
