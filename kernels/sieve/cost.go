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
	primes := primesByBatch(stream)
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
			if primes != nil && first(stage+1) == flow.filters {
				return pipeline.Traffic{Messages: min(1, primes[j]), Words: primes[j]}
			}
			return traffic(stream.length(j), part(j)*flow.after(first(stage+1)))
		},
	}
}

// primesByBatch returns the number of primes in each batch of a short stream, and nil for a long one. In a short one
// the fullest batch sets the pace through any stages after the last filter.
func primesByBatch(s stream) []float64 {
	const short = 255
	if s.batches > short {
		return nil
	}
	primes := make([]float64, s.batches)
	for j := range primes {
		before := float64(1 + j*s.batch)
		primes[j] = max(0, primesUpTo(before+float64(s.length(j)))-primesUpTo(before))
	}
	return primes
}

// traffic is that of a batch of which so many candidates survive on average. It is not sent if none does. The
// candidates 6k ± 1 are taken to survive independently; which of them share a batch repeats every six batches.
func traffic(batch int, survivors float64) pipeline.Traffic {
	const certain, clearOfThree = 10, 1.25
	chance := 3 * survivors / float64(batch)
	if survivors > certain || chance > clearOfThree {
		return pipeline.Traffic{Messages: min(1, survivors), Words: survivors}
	}
	below := func(end int) int { return end/6 + (end+4)/6 }
	var empty float64
	for j := range 6 {
		empty += math.Pow(1-min(1, chance), float64(below(2+(j+1)*batch)-below(2+j*batch))) / 6
	}
	return pipeline.Traffic{Messages: 1 - empty, Words: survivors}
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
