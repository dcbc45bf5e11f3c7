package lu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/dense"
	"github.com/gongbench/gong/kernels/kerneltest"
)

var tester = kerneltest.New(Kernel)

func TestMain(m *testing.M)     { tester.Main(m) }
func TestAnswers(t *testing.T)  { tester.Answers(t) }
func TestSteps(t *testing.T)    { tester.Steps(t) }
func TestExtremes(t *testing.T) { tester.Extremes(t) }
func TestAllocations(t *testing.T) {
	tester.Allocations(t, 30, func(params kernels.Params) bool { return params.Runner == "ng" })
}

// anySettings draws a grid that the runner offers, and a block: 1, the default, or any.
func anySettings(params kernels.Params, random *rand.Rand) kernels.Params {
	for params.Runner != "ng" && params.Variant != lookAhead && params.Grid.Rows*params.Grid.Columns != params.P {
		rows := 1 + random.IntN(params.P)
		params.Grid = kernels.Grid{Rows: rows, Columns: params.P / rows}
	}
	params.Block = []int{1, 0, 1 + random.IntN(8), 1 + random.IntN(70)}[random.IntN(4)]
	return params
}

// eachProgram calls try for every variant of every program.
func eachProgram(t *testing.T, try func(t *testing.T, params kernels.Params)) {
	for _, listed := range Kernel.Programs {
		program, _ := Kernel.Program(listed.Runner)
		for _, variant := range slices.Concat(program.Variants, program.OnRequest) {
			t.Run(program.Runner+"/"+variant, func(t *testing.T) {
				try(t, kernels.Params{Runner: program.Runner, Variant: variant, P: 1, Seed: 1})
			})
		}
	}
}

func TestAnyGridAndBlockAgreeWithGonum(t *testing.T) {
	eachProgram(t, func(t *testing.T, cell kernels.Params) {
		random := rand.New(rand.NewPCG(3, 4))
		for range 25 {
			params := cell
			if params.Runner != kernels.Sequential {
				params.P = 1 + random.IntN(12)
			}
			params.N, params.Seed = 1+random.IntN(1+random.IntN(160)), 1+random.Uint64N(1000)
			result := tester.Run(t, kerneltest.Cell{Params: anySettings(params, random)})

			a := make([]float64, params.N*params.N)
			for i := range a {
				a[i] = kernels.RandomReal(params.Seed, i)
			}
			logdet, sign := mat.LogDet(mat.NewDense(params.N, params.N, a))
			got, _ := result.Answer["logdet"].Float64()
			if math.Abs(got-logdet) > 1e-9 || result.Answer["sign"] != kernels.Integer(int64(sign)) {
				t.Errorf("%+v: the answer is %v, want %v and %v", result.Params, result.Answer, logdet, sign)
			}
		}
	})
}

func TestCheckRejectsCorruptFactors(t *testing.T) {
	params := kernels.Params{Runner: "bsp", P: 6, N: 50, Block: 4}
	for name, corrupt := range map[string]func(*share){
		"an element of L":       func(s *share) { s.matrix.Row(s.matrix.Rows - 1)[0] += 1e-8 },
		"an element of U":       func(s *share) { s.matrix.Row(0)[s.matrix.Cols-1] += 1e-8 },
		"the sign of a row":     func(s *share) { dense.Scale(-1, s.matrix.Row(2)) },
		"a NaN":                 func(s *share) { s.matrix.Row(3)[3] = math.NaN() },
		"an infinity":           func(s *share) { s.matrix.Row(3)[3] = math.Inf(1) },
		"another pivot":         func(s *share) { s.pivots[7] = 7 + math.Mod(s.pivots[7]-6, 43) },
		"a pivot out of range":  func(s *share) { s.pivots[7] = 50 },
		"the matrix unfactored": (*share).Restore,
	} {
		t.Run(name, func(t *testing.T) {
			for _, rank := range []int{0, 5} {
				tester.Rejects(t, params, rank, func(s kernels.Share) { corrupt(s.(*share)) })
			}
		})
	}
}

func TestCheckRejectsFactorsWithoutPivoting(t *testing.T) {
	params := kernels.Params{Runner: kernels.Sequential, P: 1, N: 4}
	tester.Rejects(t, params, 0, func(result kernels.Share) {
		s := result.(*share)
		s.Restore()
		for k := range s.n {
			s.pivots[k] = float64(k)
			for i := k + 1; i < s.n; i++ {
				row := s.matrix.Row(i)
				row[k] /= s.matrix.Row(k)[k]
				dense.Axpy(-row[k], s.matrix.Row(k)[k+1:], row[k+1:])
			}
		}
	})
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct {
		p, n, block int
		grid        string
	}{{2, 192, 32, "1x2"}, {4, 1500, 48, "2x2"}, {2, 4000, 96, "1x2"}, {128, 192, 8, "8x16"}, {7, 1, 4, "1x7"}} {
		params, err := Kernel.Settle(kernels.Params{Runner: "bsp", P: c.p, N: c.n})
		if err != nil || params.Block != c.block || params.Grid.String() != c.grid {
			t.Errorf("p = %d, n = %d: %+v, %v", c.p, c.n, params, err)
		}
	}
}

func TestLimitsAreRefusedAsBadInput(t *testing.T) {
	for _, params := range []kernels.Params{{N: maxN + 1}, {N: 1e9, Block: maxBlock + 1}} {
		params.Runner, params.P = "bsp", 4
		if _, err := Kernel.Settle(params); !usage.Is(err) {
			t.Errorf("%+v: %v", params, err)
		}
	}
}

func TestLookAheadHidesThePanelWhereNoBarrierStopsIt(t *testing.T) {
	gain := func(runner string) float64 {
		var times []float64
		for _, variant := range []string{onePhase, lookAhead} {
			params := kernels.Params{Runner: runner, Variant: variant, P: 2, N: 200, Block: 20}
			times = append(times, tester.Run(t, kerneltest.Cell{Params: params, Transport: "sim"}).Simulation.Time)
		}
		return 1 - times[1]/times[0]
	}
	if bsp, mpascal, pfortran := gain("bsp"), gain("mpascal"), gain("pfortran"); bsp > 0.01 || min(mpascal, pfortran) < 0.03 {
		t.Errorf("the gains are %.3f on bsp, %.3f on mpascal and %.3f on pfortran", bsp, mpascal, pfortran)
	}
}
