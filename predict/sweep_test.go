package predict_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

func kernelSubjects(t *testing.T, name, variant, model string) []predict.Subject {
	t.Helper()
	k, err := kernels.Find(suite.All(), name)
	if err != nil {
		t.Fatal(err)
	}
	subjects, err := predict.KernelChoice{Kernels: []kernels.Kernel{k}, Variants: []string{variant},
		Sizes: map[string][]int{name: {96}}}.Subjects(model)
	if err != nil {
		t.Fatal(err)
	}
	return subjects
}

func run(t testing.TB, sweep predict.Sweep, target predict.Target) *predict.Grid {
	t.Helper()
	sweep.Machines = []predict.MachineSource{target.Source()}
	grid, err := sweep.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return grid
}

// machineOf builds a real machine under every model from a message's cost, a word's cost and a rate.
func machineOf(message, word, rate float64) *models.Machine {
	return &models.Machine{
		Rate:  rate,
		BSP:   &models.BSP{G: word, L: message},
		Link:  &models.Link{Wire: models.Curve{{Fixed: message, Slope: word}}, Send: models.Constant(message / 4)},
		LogGP: &models.LogGP{Latency: message, Overhead: message / 4, Gap: message / 2, GapPerByte: word / 8},
	}
}

func TestAWhatIfIsTheMachineThatItDescribes(t *testing.T) {
	scenario, err := predict.ParseScenario("latency=0.5,bandwidth=4,compute=3")
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"bsp", "link", "loggp"} {
		sweep := predict.Sweep{Subjects: kernelSubjects(t, "aggregate", "tree", model), Ranks: []int{8}}
		built := run(t, sweep, predict.Target{Machine: machineOf(1e-6, 2e-9, 3e8), Model: model}).Points[0]
		sweep.Scenarios = []predict.Scenario{scenario}
		points := run(t, sweep, predict.Target{Machine: machineOf(2e-6, 8e-9, 1e8), Model: model}).Points
		if math.Abs(points[1].Time/built.Time-1) > 1e-4 || !near(*points[1].Gain, points[0].Time/points[1].Time) {
			t.Errorf("%s: the what-if gives %g, and the machine %g", model, points[1].Time, built.Time)
		}
	}
}

func TestAToleratedLatencySlowsByAsMuchAsItSays(t *testing.T) {
	sweep := predict.Sweep{Subjects: kernelSubjects(t, "lu", "two-phase", "loggp"), Ranks: []int{4}, Sensitivity: true}
	target := predict.Target{Machine: machineOf(2e-6, 8e-9, 1e9), Model: "loggp"}
	grid := run(t, sweep, target)
	sweep.Sensitivity = false
	tolerances := grid.Sensitivities[0].Tolerances
	for _, tolerance := range tolerances {
		target.Machine.LogGP.Latency = *tolerance.Latency
		got := run(t, sweep, target).Points[0].Time/grid.Points[0].Time - 1
		if math.Abs(got-tolerance.Slowdown) > 1e-4 {
			t.Errorf("a latency of %g slows by %g, not %g", *tolerance.Latency, got, tolerance.Slowdown)
		}
	}
	if len(tolerances) != 3 {
		t.Errorf("got %+v", tolerances)
	}
}

func TestASymbolicCostHoldsOnAnotherMachine(t *testing.T) {
	sweep := predict.Sweep{Subjects: kernelSubjects(t, "lu", "two-phase", "bsp"), Ranks: []int{4}, Symbolic: true}
	symbolic := run(t, sweep, predict.Target{Machine: machineOf(2e-6, 8e-9, 1e9), Model: "bsp"}).Points[0].Symbolic
	other := run(t, sweep, predict.Target{Machine: machineOf(5e-6, 1e-9, 2e9), Model: "bsp"}).Points[0]
	seconds, err := symbolic.Seconds.Eval(map[string]float64{"g": 2, "l": 10000, "r": 2000})
	if err != nil || !near(seconds, *other.Seconds) {
		t.Errorf("%v gives %g, want %g: %v", symbolic.Seconds, seconds, *other.Seconds, err)
	}
}

func formulaSweep(t testing.TB, text string) predict.Sweep {
	t.Helper()
	formula, err := predict.ParseFormula(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	subjects, err := predict.FormulaSubjects([]predict.Formula{formula}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return predict.Sweep{Subjects: subjects}
}

func BenchmarkTenThousandPoints(b *testing.B) {
	sweep := formulaSweep(b, "5*n*log2(n)/p + 2*n/p*g + l")
	for i := range 100 {
		sweep.Ranks, sweep.Sizes = append(sweep.Ranks, i+1), append(sweep.Sizes, 1000*(i+1))
	}
	for b.Loop() {
		run(b, sweep, textbook())
	}
}

func ExampleSweep() {
	formula, _ := predict.ParseFormula("dot=2*n/p + (p-1)*g + l", nil)
	subjects, _ := predict.FormulaSubjects([]predict.Formula{formula}, nil)
	machine := predict.Target{Machine: &models.Machine{Abstract: true, BSP: &models.BSP{G: 123, L: 7861}}, Model: "bsp"}
	sweep := predict.Sweep{Subjects: subjects, Machines: []predict.MachineSource{machine.Source()},
		Ranks: []int{10, 100}, Sizes: []int{1e6}}
	grid, _ := sweep.Run(context.Background())
	for _, point := range grid.Points {
		fmt.Println(point.P, *point.Cost)
	}
	// Output:
	// 10 208968
	// 100 40038
}
