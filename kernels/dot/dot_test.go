package dot

import (
	"math"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/formulatest"
	"github.com/gongbench/gong/kernels/kerneltest"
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
	params := kernels.Params{Runner: "bsp", P: 3, N: 1000}
	for rank := range params.P {
		for _, corrupt := range []func(*share){
			(*share).Restore,
			func(s *share) { s.value[0] -= s.x[0] * s.y[0] },
			func(s *share) { s.value[0] = math.Inf(1) },
			func(s *share) { s.value[0] = math.Nextafter(s.value[0], 0) },
		} {
			tester.Rejects(t, params, rank, func(s kernels.Share) { corrupt(s.(*share)) })
		}
	}
}

func TestCheckRejectsSinglePrecision(t *testing.T) {
	tester.Rejects(t, kernels.Params{Runner: kernels.Sequential, P: 1, N: 1000}, 0, func(s kernels.Share) {
		value := s.(*share).value
		value[0] = float64(float32(value[0]))
	})
}
