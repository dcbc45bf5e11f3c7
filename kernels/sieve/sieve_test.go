package sieve

import (
	"math"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/formulatest"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/transport/launch"
)

var tester = kerneltest.New(Kernel)

func TestMain(m *testing.M) { tester.Main(m) }

func TestAnswers(t *testing.T) { tester.Answers(t) }

func TestSteps(t *testing.T) { tester.Steps(t) }

func TestFormulasAnswerAtAnySize(t *testing.T) { tester.Extremes(t) }

func TestRepetitionsAllocateNothing(t *testing.T) {
	tester.Allocations(t, 300, func(params kernels.Params) bool { return formulatest.OnNG(params) || params.Variant == "dynamic" })
}

var (
	draws       = kerneltest.Draws{Count: 24, MaxN: 3000, Settings: formulatest.AnyBatch}
	longStreams = kerneltest.Draws{Count: 24, MaxP: 12, MinN: 5000, MaxN: 60_000}
	// The skeleton is exact.
	skeletonBound kerneltest.Bound
)

func TestBSPFormula(t *testing.T) {
	tester.BSPFormulas(t, draws, func(kernels.Params) kerneltest.BSPBounds {
		return kerneltest.BSPBounds{W: kerneltest.Bound{Relative: 0.1}, H: kerneltest.Bound{Relative: 0.1}}
	})
}

func TestPredictions(t *testing.T) {
	tester.Predictions(t, draws, skeletonBound)
	tester.Predictions(t, longStreams, skeletonBound)
}

func TestCheckRejectsCorruptResults(t *testing.T) {
	params := kernels.Params{Runner: "bsp", P: 3, N: 100}
	for _, corrupt := range []func(*share){
		(*share).Restore,
		func(s *share) { s.primes = s.primes[:len(s.primes)-1] },
		func(s *share) { s.primes = append(s.primes, 49) },
		func(s *share) { s.primes = append(s.primes, 101) },
		func(s *share) { s.primes = append(s.primes, 2) },
		// 7 and 11 become 3 and 15, which leaves the count and the sum right.
		func(s *share) { s.primes[3], s.primes[4] = 3, 15 },
	} {
		tester.Rejects(t, params, params.P-1, func(s kernels.Share) { corrupt(s.(*share)) })
	}
}

func TestDivisionsAreEstimatedWell(t *testing.T) {
	for _, n := range []int{100, 1000, 20_000, 300_000} {
		result := tester.Run(t, kerneltest.Cell{Params: kernels.Params{Runner: kernels.Sequential, P: 1, N: n}, Options: launch.Options{Count: true}})
		counted, _, _ := result.Counts.Supersteps.Totals()
		if estimate := work(result.Params)[0].Operations; math.Abs(estimate/counted-1) > 0.03 {
			t.Errorf("n = %d takes %g divisions, but the estimate is %g", n, counted, estimate)
		}
	}
}

func TestPrimesAreCountedWell(t *testing.T) {
	for x, want := range map[float64]float64{1: 0, 2: 1, 1e3: 168, 1e6: 78498, 1e9: 50847534} {
		if got := primesUpTo(x); math.Abs(got-want) > 0.003*want {
			t.Errorf("π(%g) is given as %g, want %g", x, got, want)
		}
	}
}

func TestFormulasAreExactWithNoCandidates(t *testing.T) {
	none := kerneltest.Draws{Count: 4, MinN: 1, MaxN: 1}
	tester.BSPFormulas(t, none, nil)
	tester.Predictions(t, none, skeletonBound)
}
