package sieve

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

const approximate = "the survivors of each filter are estimated, and taken to be spread evenly over the batches"

var costs = pipeline.Costs{Expected: expected, Counted: counted}

// newLine describes so many stages, given the candidates of a batch that reach each one and the divisions that it
// makes. The candidates that reach the stage after the last are the primes.
func newLine(params kernels.Params, stages int, reaching, divisions func(stage, batch int) float64) pipeline.Line {
	return pipeline.Line{
		P: params.P, Stages: stages, Batches: newStream(params).batches, Forked: params.Variant == "dynamic",
		Closed: true,
		Work: func(stage, j int) (work [3]models.Work) {
			arriving := reaching(stage, j)
			work[0] = sift.Work(divisions(stage, j), 8*max(1, arriving))
			if stage == 0 {
				work[1] = generate.Work(arriving, 8*arriving)
			}
			if stage == stages-1 {
				work[2] = keys.Copying(reaching(stages, j))
			}
			return work
		},
		Passed: func(stage, j int) float64 { return reaching(stage+1, j) },
	}
}

// expected takes the survivors from the flow. In the dynamic variant the first stage has no filter, and each of the
// others has one.
func expected(params kernels.Params) pipeline.Line {
	stream, flow := newStream(params), newFlow(params.N)
	stages, first := params.P, func(stage int) int { return firstFilter(flow.filters, params.P, stage) }
	if params.Variant == "dynamic" {
		stages, first = 1+flow.filters, func(stage int) int { return max(0, stage-1) }
	}
	part := func(j int) float64 { return float64(stream.length(j)) / float64(params.N-1) }
	return newLine(params, stages,
		func(stage, j int) float64 { return part(j) * flow.after(first(stage)) },
		func(stage, j int) float64 { return part(j) * flow.divisions(first(stage), first(stage+1)) })
}

// counted finds the staged variant's exact counts without dividing: a candidate stops at its least prime factor.
func counted(params kernels.Params) pipeline.Line {
	stream, filters, stages := newStream(params), smallPrimes(squareRoot(params.N)), params.P
	type count struct{ reaching, divisions float64 }
	counts := make([]count, stream.batches*(stages+1))
	dropped := make([]bool, stream.batch)
	for j := range stream.batches {
		low, length := int64(2+j*stream.batch), stream.length(j)
		clear(dropped)
		row, alive := counts[j*(stages+1):], length
		for stage := range stages {
			row[stage].reaching = float64(alive)
			for _, prime := range filters[firstFilter(len(filters), stages, stage):firstFilter(len(filters), stages,
				stage+1)] {
				row[stage].divisions += float64(alive)
				for i := max(prime*prime, (low+prime-1)/prime*prime) - low; i < int64(length); i += prime {
					if !dropped[i] {
						dropped[i] = true
						alive--
					}
				}
			}
		}
		row[stages].reaching = float64(alive)
	}
	return newLine(params, stages,
		func(stage, j int) float64 { return counts[j*(stages+1)+stage].reaching },
		func(stage, j int) float64 { return counts[j*(stages+1)+stage].divisions })
}
