package broadcast

import (
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/formulatest"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport/launch"
)

var tester = kerneltest.New(Kernel)

func TestMain(m *testing.M) { tester.Main(m) }

func TestAnswers(t *testing.T) { tester.Answers(t) }

func TestSteps(t *testing.T) { tester.Steps(t) }

func TestFormulasAnswerAtAnySize(t *testing.T) { tester.Extremes(t) }

func TestRepetitionsAllocateNothing(t *testing.T) { tester.Allocations(t, 100, formulatest.OnNG) }

func TestBSPFormula(t *testing.T) { tester.BSPFormulas(t, kerneltest.Draws{}, nil) }

func TestPredictions(t *testing.T) {
	tester.Predictions(t, kerneltest.Draws{Count: 80}, kerneltest.Bound{})
}

func TestCheckRejectsCorruptResults(t *testing.T) {
	params := kernels.Params{Runner: "bsp", P: 3, N: 10}
	for rank := range params.P {
		for _, corrupt := range []func(*share){
			(*share).Restore,
			func(s *share) { s.list[9]++ },
			func(s *share) { s.list[0], s.list[1] = s.list[1], s.list[0] },
			func(s *share) { s.list[2], s.list[3] = s.list[2]+1, s.list[3]-1 },
		} {
			tester.Rejects(t, params, rank, func(s kernels.Share) { corrupt(s.(*share)) })
		}
	}
}

func TestKnownCounts(t *testing.T) {
	for variant, want := range map[string][3]float64{"one-phase": {0, 39600, 1}, "two-phase": {0, 792, 2}} {
		result := tester.Run(t, kerneltest.Cell{Params: kernels.Params{Runner: "bsp", Variant: variant, P: 100, N: 400}, Options: launch.Options{Count: true}})
		for source, cost := range map[string]models.BSPCost{"the count": result.Counts.Supersteps, "the formula": bspFormula(result.Params)} {
			if w, h, s := cost.Totals(); [3]float64{w, h, s} != want {
				t.Errorf("%s for %s is w, h, s = %g, %g, %g, want %v", source, variant, w, h, s, want)
			}
		}
	}
}

func TestTwoPhasesNeverWinOnTwoRanks(t *testing.T) {
	for n := 1; n < 1e9; n = 3*n + 1 {
		_, oneH, oneS := bspFormula(kernels.Params{Variant: "one-phase", P: 2, N: n}).Totals()
		_, twoH, twoS := bspFormula(kernels.Params{Variant: "two-phase", P: 2, N: n}).Totals()
		if twoH < oneH || twoS < oneS {
			t.Errorf("at n = %d two phases cost %gg + %gl, and one %gg + %gl", n, twoH, twoS, oneH, oneS)
		}
	}
}

func bspFormula(params kernels.Params) models.BSPCost { return operation(params).BSP() }
