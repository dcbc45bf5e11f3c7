package aggregate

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
			func(s *share) { s.sums[9]++ },
			func(s *share) { s.sums[0], s.sums[1] = s.sums[1], s.sums[0] },
			func(s *share) { s.sums[2], s.sums[3] = s.sums[2]+1, s.sums[3]-1 },
		} {
			tester.Rejects(t, params, rank, func(s kernels.Share) { corrupt(s.(*share)) })
		}
	}
}

func TestKnownWords(t *testing.T) {
	for _, runner := range []string{"bsp", "mpascal", "pfortran"} {
		for variant, want := range map[string]int64{"butterfly": 384, "tree": 126, "direct": 4032} {
			cell := kerneltest.Cell{Params: kernels.Params{Runner: runner, Variant: variant, P: 64, N: 1}, Options: launch.Options{Count: true}}
			if words := tester.Run(t, cell).Counts.Words; words != want {
				t.Errorf("%s on %s moves %d words, want %d", variant, runner, words, want)
			}
		}
	}
}

func TestKnownDelays(t *testing.T) {
	const linkDelay, additions = 10, 6
	for _, runner := range []string{"mpascal", "pfortran"} {
		for topology, delays := range map[models.Topology]float64{models.Hypercube: 6, models.Line: 63} {
			machine := kerneltest.LinkMachine(topology)
			result := tester.Run(t, kerneltest.Cell{Params: kernels.Params{Runner: runner, P: 64, N: 1}, Transport: "sim", Options: launch.Options{Machine: machine}})
			if got, want := result.Simulation.Time, delays*linkDelay+additions; got != want {
				t.Errorf("%s on a %s takes %g, want %g", runner, topology, got, want)
			}
			if got := operation(result.Params).Link(machine).Sum().Delay; got != delays*linkDelay {
				t.Errorf("the formula for a %s waits %g, want %g", topology, got, delays*linkDelay)
			}
		}
	}
}
