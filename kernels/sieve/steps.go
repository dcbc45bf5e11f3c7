package sieve

import (
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
)

// A run is room for consecutive candidates, and the first of them.
type run struct {
	first int64
	batch []int64
}

// generate fills a run. An operation is one candidate.
var generate = kernels.Step[run]{
	Name:     "generate candidates",
	Overhead: true,
	Do: func(r run) (operations, bytes int) {
		for i := range r.batch {
			r.batch[i] = r.first + int64(i)
		}
		return len(r.batch), 8 * len(r.batch)
	},
	Sample: func(_ kernels.Params, bytes int) func() run {
		r := run{2, make([]int64, max(1, bytes/8))}
		return func() run { return r }
	},
}

// A sifting is a batch of candidates, and the primes whose other multiples are to be dropped from it.
type sifting struct{ batch, filters []int64 }

// sift passes the batch through each filter in turn, in place, and shortens it. An operation is one division.
var sift = kernels.Step[*sifting]{Name: "sift candidates", Do: siftBatch, Sample: sampleSifting, Shape: &byFilters}

// byFilters is the shape of a sifting: the more filters it has, the shorter its batch is for most of them.
var byFilters = kernels.Shape{
	Of: func(params kernels.Params) float64 { return float64(filtersInStage(params, samplePrimes(params))) },
	Probed: func(usual kernels.Params) (cells []kernels.Params) {
		usual.Variant, usual.Batch = "staged", 0
		for _, usual.N = range []int{400, 4000, 200_000, 4_000_000} {
			cells = append(cells, usual)
		}
		return append(cells, kernels.Params{Runner: "mpascal", Variant: "dynamic", P: usual.P, N: 20_000, Seed: 1})
	},
}

func samplePrimes(params kernels.Params) []int64 {
	const largest = 4096
	return smallPrimes(min(max(2, squareRoot(params.N)), largest))
}

func filtersInStage(params kernels.Params, primes []int64) int {
	if params.Variant == "dynamic" {
		return 1
	}
	return max(1, len(primes)/params.P)
}

func siftBatch(s *sifting) (divisions, bytes int) {
	bytes = 8 * len(s.batch)
	for _, prime := range s.filters {
		if len(s.batch) == 0 {
			break
		}
		divisions += len(s.batch)
		s.batch = filter(s.batch, uint64(prime))
	}
	return divisions, bytes
}

// filter has no branch on the data, so that a division takes the same time whatever share of the batch survives.
func filter(batch []int64, prime uint64) []int64 {
	passed := 0
	for _, candidate := range batch {
		batch[passed] = candidate
		// This is 0 for the prime's other multiples only.
		passed += int(min(1, uint64(candidate)%prime|one(uint64(candidate) == prime)))
	}
	return batch[:passed]
}

func one(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// sampleSifting imitates the stage that batches of this size reach: the shorter they are, the more filters they have
// passed. It takes its batches in turn from a long stretch of that stage's input, so that none is learnt by heart.
func sampleSifting(params kernels.Params, bytes int) func() *sifting {
	const stretch = 1 << 14
	length, primes := max(1, bytes/8), samplePrimes(params)
	each := filtersInStage(params, primes)
	passed, reaching := 0, float64(params.Batch)
	for ; passed+2*each <= len(primes); passed += each {
		leaving := reaching
		for _, prime := range primes[passed : passed+each] {
			leaving *= 1 - 1/float64(prime)
		}
		// The length is nearer to what reaches this stage than to what leaves it.
		if float64(length) >= math.Sqrt(reaching*leaving) {
			break
		}
		reaching = leaving
	}
	var input []int64
	for first := int64(params.N/2 + 2); len(input) < length+stretch/8; first += stretch {
		earlier := sifting{make([]int64, stretch), primes[:passed]}
		generate.Do(run{first, earlier.batch})
		siftBatch(&earlier)
		input = append(input, earlier.batch...)
	}
	next, s := 0, &sifting{filters: slices.Clone(primes[passed : passed+each])}
	return func() *sifting {
		next = (next + length) % (len(input) - length)
		s.batch = append(s.batch[:0], input[next:next+length]...)
		return s
	}
}
