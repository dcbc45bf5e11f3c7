package multibroadcast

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

func onHypercube(t *testing.T, runner, variant string, congestion bool) kerneltest.Result {
	machine := kerneltest.LinkMachine(models.Hypercube)
	machine.Link.Congestion = congestion
	return tester.Run(t, kerneltest.Cell{
		Params:    kernels.Params{Runner: runner, Variant: variant, P: 64, N: 1},
		Transport: "sim", Options: launch.Options{Machine: machine, Count: true},
	})
}

func TestKnownCounts(t *testing.T) {
	for _, runner := range []string{"bsp", "mpascal", "pfortran"} {
		for variant, want := range map[string][3]int64{"direct": {4032, 4032, 12288}, "hypercube": {4032, 384, 384}} {
			counts := onHypercube(t, runner, variant, false).Counts
			if got := [3]int64{counts.Words, counts.Messages, counts.Hops}; got != want {
				t.Errorf("%s on %s has words, messages and hops %v, want %v", variant, runner, got, want)
			}
		}
	}
}

func TestDirectWinsOnlyOnAnIdleNetwork(t *testing.T) {
	time := func(variant string, congestion bool) float64 {
		return onHypercube(t, "mpascal", variant, congestion).Simulation.Time
	}
	if direct, hypercube := time("direct", false), time("hypercube", false); direct != 60 || hypercube != 150 {
		t.Errorf("on an idle network direct takes %g and hypercube %g, want 60 and 150", direct, hypercube)
	}
	if direct, hypercube := time("direct", true), time("hypercube", true); direct <= hypercube {
		t.Errorf("under congestion direct takes %g, no longer than hypercube's %g", direct, hypercube)
	}
}
