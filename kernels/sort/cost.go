package sort

import (
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

const approximate = "the comparisons are those expected of random keys"

func bspCost(params kernels.Params) models.BSPCost { return expected(params).BSP() }

func expected(params kernels.Params) pipeline.Line {
	l := newLine(params)
	return pipeline.Line{
		P: params.P, Stages: l.stages, Batches: l.batches,
		Work: func(stage, j int) [3]models.Work {
			return [3]models.Work{insert.Work(l.comparisons(stage, j), 8*float64(l.room))}
		},
		Passed: func(stage, j int) pipeline.Traffic {
			words := float64(l.reaching(stage+1, j))
			return pipeline.Traffic{Messages: min(1, words), Words: words}
		},
	}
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

func syncedCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return expected(params).SyncedLink(machine)
}

func linkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return expected(params).Link(machine)
}

func shiftCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	line := expected(params)
	line.Stages = params.P
	return line.ShiftedLink(machine)
}
