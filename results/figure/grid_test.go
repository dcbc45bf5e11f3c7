package figure

import (
	"io"
	"math"
	"slices"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
)

// gridOf prices the formulas with g = 10 and l = 1000, which are known to within a tenth.
func gridOf(t *testing.T, sweep predict.Sweep, texts ...string) *predict.Grid {
	t.Helper()
	var formulas []predict.Formula
	for _, text := range texts {
		formula, err := predict.ParseFormula(text, nil)
		if err != nil {
			t.Fatal(err)
		}
		formulas = append(formulas, formula)
	}
	machine := &models.Machine{Abstract: true, BSP: &models.BSP{G: 10, L: 1000}}
	machine.Spread.G, machine.Spread.L = 0.1, 0.1
	sweep.Machines = []predict.MachineSource{predict.Target{Machine: machine, Model: "bsp"}.Source()}
	sweep.Subjects, _ = predict.FormulaSubjects(formulas, nil)
	grid, err := sweep.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return grid
}

func chartNamed(t *testing.T, figures []Figure, name string) chart {
	t.Helper()
	var names []string
	for _, f := range figures {
		if names = append(names, f.Name); f.Name == name {
			svgTexts(t, f)
			return f.chart
		}
	}
	t.Fatalf("%s is not among %q", name, names)
	return chart{}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*want) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

// The two cost the same where p·g = 1.5·l: at p = 150, whatever n is.
var rivals = []string{"words=n/p + p*g", "syncs=n/p + 1.5*l"}

func TestCurvesHaveTheirValuesBandsAndCrossover(t *testing.T) {
	figures := OfGrid(gridOf(t, predict.Sweep{Ranks: []int{1000, 1, 100, 10}, Sizes: []int{100_000}}, rivals...))
	time := chartNamed(t, figures, "time-formulas-p")
	at100 := time.series[0].points[2]
	near(t, "the time", at100.y, 2000)
	near(t, "its band's low", at100.upward[0], 1900)
	near(t, "the crossover", time.markers[0].x, 150)
	at100 = chartNamed(t, figures, "speed-up-formulas-p").series[0].points[2]
	near(t, "the speed-up", at100.y, 50)
	near(t, "its band's low", at100.upward[0], 100_000/2100.0)
	near(t, "the efficiency", chartNamed(t, figures, "efficiency-formulas-p").series[1].points[2].y, 0.4)
	// A layer's polygon has its lower edge first.
	near(t, "the share of n/p", chartNamed(t, figures, "terms-syncs").series[1].patches[0][2].y, 0.4)

	searched := OfGrid(gridOf(t, predict.Sweep{Ranks: []int{4}, Sizes: []int{10, 1e4}, Crossover: []string{"n"}}, "a=n", "b=n/2 + l"))
	if marks := chartNamed(t, searched, "time-formulas-n").markers; !slices.Equal(marks, []marker{{2001, "n = 2,001"}}) {
		t.Errorf("the searched crossover is marked as %v", marks)
	}
}

func TestTheMapGivesEachTileToItsWinner(t *testing.T) {
	grid := gridOf(t, predict.Sweep{Ranks: []int{10, 100, 150, 1000}, Sizes: []int{1, 2, 3}}, rivals...)
	for i, s := range chartNamed(t, OfGrid(grid), "winner-formulas-p-n").series {
		name, first, tiles := []string{"words", "syncs", "a tie"}[i], []float64{0, 3, 2}[i], []int{6, 3, 3}[i]
		if s.name != name || len(s.patches) != tiles || s.patches[0][0].x != first-0.5 {
			t.Errorf("%s has %v, want %s with %d tiles from column %g", s.name, s.patches, name, tiles, first)
		}
	}
}

func TestAnyGridCanBeDrawn(t *testing.T) {
	many := predict.Ladder(1<<20, 1)
	scenario, _ := predict.ParseScenario("latency=0.5")
	for _, sweep := range []predict.Sweep{
		{Ranks: []int{1}, Sizes: []int{1}},
		{Ranks: many, Sizes: many},
		{Ranks: []int{4}, Sizes: []int{8}, Scenarios: []predict.Scenario{scenario}},
		{Ranks: []int{64}, Sizes: many, Best: []string{"p"}},
		{Ranks: many[:4], Isoefficiency: 0.5},
	} {
		figures := OfGrid(gridOf(t, sweep, "n/p + (p-1)*g", "n/p + 2*l - l", "(p-1)*n*1e200"))
		for _, f := range figures {
			if err := f.Write(io.Discard, "svg"); err != nil || len(f.chart.series) > len(styles)+1 {
				t.Errorf("%s has %d series: %v", f.Name, len(f.chart.series), err)
			}
		}
		if len(figures) == 0 {
			t.Errorf("%+v makes no figure", sweep)
		}
	}
}

func TestFiguresOfASimulatedNetwork(t *testing.T) {
	figures := All(results.Summarise(synthetic.Simulated())[0])
	// bsp on the hypercube takes 2000/8 + 8·(1 + delay) + 21.
	delay := chartNamed(t, figures, "delay-dot-sim").series[0].points
	near(t, "the time at a delay of 0", delay[0].y, 279)
	near(t, "the time at a delay of 20", delay[2].y, 439)
	near(t, "the time on the ring", chartNamed(t, figures, "topology-dot-sim").series[0].points[1].x, 287)
	near(t, "the speed-up", chartNamed(t, figures, "speed-up-dot-sim").series[0].points[2].y, 2000.0/279)
	near(t, "the utilisation", chartNamed(t, figures, "utilisation-dot-sim-delay").series[0].points[2].y, 250.0/439)
}

func TestEachFigureOfTimesHasTheForecasts(t *testing.T) {
	for _, f := range All(results.Summarise(synthetic.Forecast(synthetic.Suite(1), 0.1))[0]) {
		if f.Kind != Predicted && f.Kind != Fit {
			drawn := f.chart.series[0].points[0].forecast
			near(t, f.Name+"'s band", drawn.high/drawn.low, 1.25/0.8)
		}
	}
}
