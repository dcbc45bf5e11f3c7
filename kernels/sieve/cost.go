package sieve

import (
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

const approximate = "the survivors of each filter are estimated, and taken to be spread evenly over the batches"

func bspCost(params kernels.Params) models.BSPCost { return expected(params).BSP() }

// expected describes the stages. In the dynamic variant the first has no filter, and each of the others has one.
func expected(params kernels.Params) pipeline.Line {
	stream, flow := newStream(params), newFlow(params.N)
	stages, first := params.P, func(stage int) int { return firstFilter(flow.filters, params.P, stage) }
	if params.Variant == "dynamic" {
		stages, first = 1+flow.filters, func(stage int) int { return max(0, stage-1) }
	}
	part := func(j int) float64 { return float64(stream.length(j)) / float64(params.N-1) }
	return pipeline.Line{
		P: params.P, Stages: stages, Batches: stream.batches,
		Work: func(stage, j int) (work [3]models.Work) {
			arriving := part(j) * flow.after(first(stage))
			work[0] = sift.Work(part(j)*flow.divisions(first(stage), first(stage+1)), 8*max(1, arriving))
			if stage == 0 {
				work[1] = generate.Work(arriving, 8*arriving)
			}
			if stage == stages-1 {
				work[2] = keys.Copying(part(j) * flow.after(flow.filters))
			}
			return work
		},
		Passed: func(stage, j int) pipeline.Traffic {
			return traffic(stream.length(j), part(j)*flow.after(first(stage+1)))
		},
	}
}

// traffic is that of a batch of which so many candidates survive on average. It is not sent if none does. The odd
// candidates are taken to survive independently.
func traffic(batch int, survivors float64) pipeline.Traffic {
	odd := max(1, float64(batch)/2)
	if survivors > 20 || survivors >= odd {
		return pipeline.Traffic{Messages: 1, Words: survivors}
	}
	return pipeline.Traffic{Messages: 1 - math.Pow(1-survivors/odd, odd), Words: survivors}
}

func syncedCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return expected(params).SyncedLink(machine)
}

func linkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	line := expected(params).Closed()
	line.Forked = params.Variant == "dynamic"
	return line.Link(machine)
}

func shiftCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return expected(params).ShiftedLink(machine)
}
