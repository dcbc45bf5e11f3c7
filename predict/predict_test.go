package predict_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

func settled(t *testing.T, params kernels.Params) (kernels.Kernel, kernels.Params) {
	t.Helper()
	k, err := kernels.Find(suite.All(), params.Kernel)
	if err == nil {
		params, err = k.Settle(params)
	}
	if err != nil {
		t.Fatal(err)
	}
	return k, params
}

func textbook() predict.Target {
	return predict.Target{Machine: &models.Machine{Abstract: true, BSP: &models.BSP{G: 123, L: 7861}}, Model: "bsp"}
}

func calibrated() *models.Machine {
	return &models.Machine{
		Rate: 1e9, Cores: 2,
		Steps: map[string]models.Curve{"add": {{Fixed: 2e-9}, {From: 1000, Fixed: 5e-9}},
			"pack": models.Constant(1e-9)},
		BSP:    &models.BSP{G: 50e-9, L: 1e-6, Block: models.Curve{{Fixed: 50e-9}, {From: 100, Fixed: 1e-9}}},
		Ranges: models.Ranges{Words: models.Range{Low: 1, High: 1000}},
		Spread: models.Spread{Compute: 0.1, G: 0.2, L: 0.5},
	}
}

func TestClassicAndCalibrated(t *testing.T) {
	pack := models.Work{Step: "pack", Operations: 300, Overhead: true}
	cost := models.BSPCost{{Work: []models.Work{{Step: "add", Operations: 100, Bytes: 4000}, pack}, H: 1000,
		Requests: 2, Syncs: 3}}
	if got := predict.Classic(cost, calibrated()).Total(); !near(got, 100e-9+1000*50e-9+3e-6) {
		t.Errorf("classic: %g", got)
	}
	if split, _ := predict.BSP(cost, calibrated(), 4); !near(split.Computation, 2*800e-9) ||
		!near(split.Communication, 1e-6) {
		t.Errorf("calibrated, on shared cores: %+v", split)
	}
	// The plain formula must reproduce the calibrated one, even with no arithmetic or no words to carry the copying.
	for _, cost := range []models.BSPCost{cost, {{Work: []models.Work{pack}, H: 10, Requests: 1, Syncs: 1}},
		{{Work: []models.Work{pack}, Syncs: 2}}} {
		split, v := predict.BSP(cost, calibrated(), 4)
		if w, h, s := cost.Totals(); !near((w+h*v.G+s*v.L)/v.R/1e6, split.Total()) {
			t.Errorf("%+v does not reproduce %+v", v, split)
		}
	}
}

func TestBandAndWarnings(t *testing.T) {
	target := predict.Target{Machine: calibrated(), Model: "bsp"}
	for n, outside := range map[int]bool{500: false, 5000: true} {
		p, err := target.Formula(settled(t, kernels.Params{Kernel: "broadcast", Variant: "one-phase", Runner: "bsp",
			P: 2, N: n}))
		if err != nil {
			t.Fatal(err)
		}
		if width := 0.2*float64(n)*1e-9 + 0.5e-6; !near(p.Band.High-p.Time, width) || !near(p.Time-p.Band.Low, width) {
			t.Errorf("n = %d: the band is %v round %g", n, *p.Band, p.Time)
		}
		if strings.Contains(strings.Join(p.Warnings, ""), "outside the calibrated range") != outside {
			t.Errorf("n = %d: the warnings are %q", n, p.Warnings)
		}
	}
}

func TestEveryFormulaIsFiniteAtTheLargestSizes(t *testing.T) {
	m := textbook().Machine
	m.Link = &models.Link{Topology: models.Hypercube, Transmit: 5, Process: 5}
	for _, k := range suite.All() {
		for _, program := range k.Programs {
			for _, model := range []string{"bsp", "link"} {
				if !predict.HasFormula(k, program.Runner, model) {
					continue
				}
				p, err := predict.Target{Machine: m, Model: model}.Formula(settled(t,
					kernels.Params{Kernel: k.Name, Runner: program.Runner, P: 1 << 20, N: 1e9}))
				sum := 0.0
				for _, term := range p.Terms {
					sum += term.Time
				}
				if err != nil || !(p.Time > 0 && p.Time < 1e30) || !near(sum, p.Time) {
					t.Errorf("%s on %s under %s: %g, with terms that add up to %g: %v", k.Name, program.Runner, model,
						p.Time, sum, err)
				}
			}
		}
	}
}

func TestAKernelWithNoFormulaIsCountedAndPriced(t *testing.T) {
	k, params := settled(t, kernels.Params{Kernel: "dot", Runner: "bsp", P: 1024, N: 1 << 14, Seed: 1})
	k.Programs, k.Work = slices.Clone(k.Programs), nil
	for i := range k.Programs {
		k.Programs[i].BSP = nil
	}
	if _, err := textbook().Formula(k, params); !usage.Is(err) {
		t.Errorf("its formula gave %v", err)
	}
	expected := predict.Counts{W: 2*16 + 10, H: 10, S: 10}
	p, err := textbook().Replay(t.Context(), k, params)
	if err != nil {
		t.Fatal(err)
	}
	if *p.Counts != expected || p.Time != 42+10*123+10*7861 || p.Speedup == nil || p.Dominant != "synchronisation" {
		t.Errorf("got %+v with %+v", p, *p.Counts)
	}
	seen, err := predict.Observe(t.Context(), k, params,
		[]formats.Timing{{P: 4, N: 64, Time: 1}, {P: 4, N: 64, Time: 9}, {P: 4, N: 64, Time: 2}})
	if err != nil || len(seen) != 1 || seen[0].Counts != (predict.Counts{W: 34, H: 2, S: 2}) || seen[0].Measured != 2 {
		t.Errorf("observed %+v, %v", seen, err)
	}
	params.N = 1e14
	if _, err := textbook().Replay(t.Context(), k, params); !usage.Is(err) || !strings.Contains(err.Error(), "GiB") {
		t.Errorf("a replay too large for memory gave %v", err)
	}
}

func TestCrossovers(t *testing.T) {
	leads := predict.Crossovers([2]string{"lean", "fast"}, predict.Ladder(1e9, 1), true,
		func(n int) ([2]float64, error) {
			return [2]float64{3 * float64(n), 2*float64(n) + 1000}, nil
		})
	if diff := cmp.Diff([]predict.Lead{{From: 1, Faster: "lean"}, {From: 1001, Faster: "fast"}}, leads); diff != "" {
		t.Error(diff)
	}
}

func TestLadders(t *testing.T) {
	for topology, expected := range map[models.Topology][]int{
		models.Ring: {1, 2, 3, 4, 6, 8, 11, 16, 23, 30}, models.Hypercube: {1, 2, 4, 8, 16}, models.Torus: {1, 4, 9, 16,
			25}, models.Mesh3: {1, 8, 27},
	} {
		if got := predict.RankLadder(topology, 30, 2); !slices.Equal(got, expected) {
			t.Errorf("%s: %v, want %v", topology, got, expected)
		}
	}
	if got := predict.Grids(4); !slices.Equal(got,
		[]kernels.Grid{{Rows: 2, Columns: 2}, {Rows: 1, Columns: 4}, {Rows: 4, Columns: 1}}) {
		t.Errorf("the grids of 4 are %v", got)
	}
}

func observe(t *testing.T, truth predict.Fit) []predict.Observation {
	var rows []formats.Timing
	for p := 2; p <= 256; p *= 2 {
		rows = append(rows, formats.Timing{P: p, N: 2000})
	}
	k, _ := settled(t, kernels.Params{Kernel: "lu", Runner: "bsp", P: 1, N: 1})
	observations, err := predict.Observe(t.Context(), k, kernels.Params{Runner: "bsp"}, rows)
	if err != nil {
		t.Fatal(err)
	}
	for i, o := range observations {
		observations[i].Measured = truth.Time(o.Counts, o.P)
	}
	return observations
}

func TestFitRecoversTheMachine(t *testing.T) {
	for _, truth := range []predict.Fit{{Operation: 1e-10, Word: 2e-9, Sync: 3e-5},
		{Operation: 1e-10, Word: 2e-9, Sync: 3e-5, SyncGrows: true}} {
		got, err := predict.FitBSP(observe(t, truth), 0)
		if err != nil || !cmp.Equal(truth, got.Fit, cmp.Comparer(near)) {
			t.Errorf("got %+v, want %+v: %v", got.Fit, truth, err)
		}
	}
	if _, err := predict.FitBSP(observe(t, predict.Fit{Operation: 1}), 8); !usage.Is(err) {
		t.Errorf("three points gave %v", err)
	}
}

func TestAHeldOutPointNeverSeesItsOwnTime(t *testing.T) {
	observations := observe(t, predict.Fit{Operation: 1e-10, Word: 2e-9, Sync: 3e-5})
	truth := observations[3].Measured
	observations[3].Measured *= 5
	if study, err := predict.FitBSP(observations, 0); err != nil || !near(study.Points[3].HeldOut, truth) {
		t.Errorf("got %+v, want %g: %v", study.Points, truth, err)
	}
}
