package sort

import (
	"slices"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/formulatest"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
	"github.com/gongbench/gong/transport/sim"
)

var tester = kerneltest.New(Kernel)

func TestMain(m *testing.M) { tester.Main(m) }

func TestAnswers(t *testing.T) { tester.Answers(t) }

func TestSteps(t *testing.T) { tester.Steps(t) }

func TestFormulasAnswerAtAnySize(t *testing.T) { tester.Extremes(t) }

func TestRepetitionsAllocateNothing(t *testing.T) { tester.Allocations(t, 100, formulatest.OnNG) }

var (
	draws       = kerneltest.Draws{Count: 24, MaxN: 1500, Settings: formulatest.AnyBatch}
	longStreams = kerneltest.Draws{Count: 24, MaxP: 8, MinN: 2000, MaxN: 8000}
	// Equal keys at the edge of a stage save comparisons that the skeleton counts.
	skeletonBound = kerneltest.Bound{Relative: 0.001}
)

func TestBSPFormula(t *testing.T) {
	tester.BSPFormulas(t, draws, func(kernels.Params) kerneltest.BSPBounds {
		return kerneltest.BSPBounds{W: kerneltest.Bound{Relative: 0.1}, H: kerneltest.Bound{Relative: 0.01}}
	})
}

// The stages send only to their neighbours, so a ring's extra link makes no difference.
func TestACongestedRingIsNoSlowerThanALine(t *testing.T) {
	params, err := Kernel.Settle(kernels.Params{Runner: "mpascal", P: 16, N: 16, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var times []float64
	for _, topology := range []models.Topology{models.Line, models.Ring} {
		machine := kerneltest.LinkMachine(topology)
		machine.Link.Congestion = true
		got, err := sim.Run(t.Context(), params.P, machine, "link", func(ep transport.Endpoint) {
			Kernel.Execute(ep, params, 1)
		})
		if times = append(times, got.Time); err != nil || got.Time != times[0] {
			t.Errorf("got %v, %v", times, err)
		}
	}
}

func TestPredictions(t *testing.T) {
	tester.Predictions(t, draws, skeletonBound)
	tester.Predictions(t, longStreams, skeletonBound)
}

func TestCheckRejectsCorruptResults(t *testing.T) {
	params := kernels.Params{Runner: "bsp", P: 3, N: 30}
	for rank := range params.P {
		for _, corrupt := range []func(*share){
			(*share).Restore,
			func(s *share) { slices.Reverse(s.kept) },
			func(s *share) { s.kept[4] = s.kept[5] },
			func(s *share) { s.kept = s.kept[1:] },
		} {
			tester.Rejects(t, params, rank, func(s kernels.Share) { corrupt(s.(*share)) })
		}
	}
}

func TestCheckRejectsStagesOutOfOrder(t *testing.T) {
	if _, err := checkBetweenStages([][]int64{{7, 0, 1, 5}, {-7, 0, 4, 9}}); err == nil {
		t.Error("the check accepts the stages 1…5 and 4…9")
	}
}

func TestKnownCount(t *testing.T) {
	for _, runner := range []string{"bsp", "mpascal", "pfortran"} {
		cell := kerneltest.Cell{Params: kernels.Params{Runner: runner, P: 100, N: 100, Batch: 1}, Options: launch.Options{Count: true}}
		if counts := tester.Run(t, cell).Counts; counts.Words != 4950 {
			t.Errorf("on %s %d items pass between stages, want 4950", runner, counts.Words)
		}
	}
}

func TestEqualKeysAreAllKept(t *testing.T) {
	stage := insertion{kept: make([]int64, 0, 3), arrived: []int64{2, 2, 1, 2, 1}}
	insertBatch(&stage)
	if !slices.Equal(stage.kept, []int64{1, 1, 2}) || !slices.Equal(stage.passed, []int64{2, 2}) {
		t.Errorf("the stage keeps %v and passes %v", stage.kept, stage.passed)
	}
}
