package sieve

import (
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/transport"
)

// A stream is the candidates 2 to n, in so many batches.
type stream struct{ n, batch, batches int }

func newStream(params kernels.Params) stream {
	batch := min(params.Batch, params.N)
	return stream{params.N, batch, pipeline.Batches(params.N-1, batch)}
}

// length returns the number of candidates in batch j.
func (s stream) length(j int) int { return min(s.batch, s.n-1-j*s.batch) }

// A share is one rank's filters, and the primes that end up on it.
type share struct {
	kernels.Params
	stream
	// filters is this rank's stage's primes. The dynamic variant is given none.
	filters []int64
	// buffer has room for a batch.
	buffer []int64
	// primes may be on any ranks, and in any order.
	primes []int64
	call   sifting
}

func newShare(params kernels.Params, rank int) *share {
	s := &share{Params: params, stream: newStream(params)}
	s.buffer = make([]int64, s.batch)
	if params.Variant != "dynamic" {
		given := smallPrimes(squareRoot(params.N))
		s.filters = slices.Clone(given[firstFilter(len(given), params.P, rank):firstFilter(len(given), params.P, rank+1)])
	}
	return s
}

// firstFilter returns the index of a stage's first filter. The later stages, which fewer candidates reach, have the
// larger shares; but while there are any filters the first stage has one.
func firstFilter(filters, stages, stage int) int {
	if filters < stages {
		return min(stage, filters)
	}
	return stage*(filters/stages) + max(0, stage-(stages-filters%stages))
}

func squareRoot(n int) int { return int(math.Sqrt(float64(n))) }

// smallPrimes returns the primes up to the limit, by trial division.
func smallPrimes(limit int) []int64 {
	var primes []int64
	for candidate, tried := int64(2), 0; candidate <= int64(limit); candidate++ {
		if tried < len(primes) && primes[tried]*primes[tried] <= candidate {
			tried++
		}
		if !slices.ContainsFunc(primes[:tried], func(prime int64) bool { return candidate%prime == 0 }) {
			primes = append(primes, candidate)
		}
	}
	return primes
}

// candidates returns batch j of the stream, in the share's buffer.
func (s *share) candidates(meter transport.Meter, j int) []int64 {
	batch := s.buffer[:s.length(j)]
	generate.Run(meter, run{int64(2 + j*s.batch), batch})
	return batch
}

// survivors sifts a batch in place, and returns the part of it that passes the filters.
func (s *share) survivors(meter transport.Meter, batch, filters []int64) []int64 {
	s.call = sifting{batch, filters}
	sift.Run(meter, &s.call)
	return s.call.batch
}

// collect adds primes to the result, whose room lasts from one repetition to the next.
func (s *share) collect(meter transport.Meter, primes []int64) {
	held := len(s.primes)
	s.primes = slices.Grow(s.primes, len(primes))[:held+len(primes)]
	keys.Copy.Run(meter, keys.Pair{To: s.primes[held:], From: primes})
}

func (s *share) Restore() { s.primes = s.primes[:0] }

// Check compares all ranks' primes with those left by Eratosthenes' crossing out, which never divides.
func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	parts := kernels.Gather(group, s.primes)
	if parts == nil {
		return nil, nil
	}
	crossed := make([]bool, s.N+1)
	for i := 2; i*i <= s.N; i++ {
		for multiple := i * i; !crossed[i] && multiple <= s.N; multiple += i {
			crossed[multiple] = true
		}
	}
	var count, sum int64
	for _, part := range parts {
		for _, prime := range part {
			if prime < 2 || prime > int64(s.N) || crossed[prime] {
				return nil, fmt.Errorf("%d is not a prime up to %d, or was found twice", prime, s.N)
			}
			crossed[prime], count, sum = true, count+1, sum+prime
		}
	}
	if missing := slices.Index(crossed[2:], false); missing >= 0 {
		return nil, fmt.Errorf("the prime %d was not found", missing+2)
	}
	return kernels.Answer{"count": kernels.Integer(count), "sum": kernels.Integer(sum)}, nil
}
