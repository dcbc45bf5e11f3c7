package predict_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/dot"
	"github.com/gongbench/gong/kernels/lu"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

// savedMachine has free computation, and messages of 2 µs in a ping-pong and 6 µs in an exchange.
func savedMachine() *models.Machine {
	link := func(pattern string, rounds int, end float64) models.ProbedLink {
		ends, none := []float64{end, end}, []float64{0, 0}
		return models.ProbedLink{
			Traffic: models.Traffic{Pattern: pattern, Rounds: rounds},
			Words:   []float64{1, 1e6}, Send: ends, Receive: ends, Wire: none, Copy: none,
		}
	}
	probed := predict.Here()
	probed.P, probed.Launches, probed.Gate = 2, 10, 0.5e-6
	probed.Links = []models.ProbedLink{
		link(kernels.PingPong, predict.MostRounds, 1e-6), link(kernels.PingPong, 1, 1e-6),
		link(kernels.Exchange, predict.MostRounds, 3e-6), link(kernels.Exchange, 1, 3e-6),
	}
	return &models.Machine{
		P: 2, Probed: &probed, Link: &models.Link{Send: models.Constant(1e-6), Receive: models.Constant(1e-6)},
	}
}

func forecastDot(t *testing.T, m *models.Machine, variant string, n int) predict.Prediction {
	t.Helper()
	params, err := dot.Kernel.Settle(kernels.Params{Runner: "pfortran", Variant: variant, P: 2, N: n, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	p, err := predict.Target{Machine: m, Model: "link"}.Forecast(t.Context(), dot.Kernel, params)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func nearly(got, want float64) bool { return math.Abs(got/want-1) < 0.01 }

func TestAForecastHasItsTrafficAndTheGate(t *testing.T) {
	for variant, want := range map[string]float64{"butterfly": 6.5e-6, "tree": 4.5e-6} {
		if got := forecastDot(t, savedMachine(), variant, 100).Time; !nearly(got, want) {
			t.Errorf("%s takes %g s, want %g", variant, got, want)
		}
	}
}

func TestALargeStepSlowsTheNextMessage(t *testing.T) {
	m := savedMachine()
	m.Rate = 1e9
	for n, want := range map[int]float64{1 << 18: 8e-6, 1 << 15: 2e-6} {
		m.Probed.Eviction = models.Eviction{}
		warm := forecastDot(t, m, "butterfly", n).Time
		m.Probed.Eviction = models.Eviction{Sweep: 20e-6, Extra: 8e-6}
		if got := forecastDot(t, m, "butterfly", n).Time - warm; !nearly(got, want) {
			t.Errorf("at n = %d eviction adds %g s, want %g", n, got, want)
		}
	}
}

func TestTheBandWidensWithTheScatter(t *testing.T) {
	m := savedMachine()
	calm := forecastDot(t, m, "tree", 100)
	m.Probed.LinkScatter = 0.4
	noisy := forecastDot(t, m, "tree", 100)
	if noisy.Time != calm.Time || !(noisy.Interval.Low < calm.Interval.Low && calm.Interval.Low < calm.Time) ||
		!(calm.Time < calm.Interval.High && calm.Interval.High < noisy.Interval.High) {
		t.Errorf("%g in %v became %g in %v", calm.Time, calm.Interval, noisy.Time, noisy.Interval)
	}
}

func TestAStepIsPricedAtItsShape(t *testing.T) {
	m := savedMachine()
	m.Steps = map[string]models.Curve{"lu-update": models.Constant(1e-10)}
	m.Probed.Steps = map[string][]models.ProbedStep{"lu-update": {
		{Shape: 1, Bytes: []float64{1e3, 1e6}, Seconds: []float64{16e-10, 16e-10}, Mean: 1},
		{Shape: 16, Bytes: []float64{1e3, 1e6}, Seconds: []float64{1e-10, 1e-10}, Mean: 1, Plain: true},
	}}
	for block, want := range map[int]float64{1: 16e-10, 4: 4e-10, 16: 1e-10, 96: 1e-10} {
		params, err := lu.Kernel.Settle(kernels.Params{Runner: "bsp", P: 2, N: 900, Block: block, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		steps := predict.Specialise(m, lu.Kernel, params, models.Traffic{}).Steps
		if got := steps["lu-update"].At(1e5); !nearly(got, want) {
			t.Errorf("at block %d an operation takes %g s, want %g", block, got, want)
		}
	}
}

func TestDifferencesAreNamed(t *testing.T) {
	m := savedMachine()
	if warnings := predict.Differences(m, ""); warnings != nil {
		t.Errorf("this machine differs from itself: %q", warnings)
	}
	m.Transport, m.Probed.Busy = "tcp", 0.5
	m.Probed.Cores++
	warnings := strings.Join(predict.Differences(m, "shm"), "\n")
	for _, want := range []string{"the tcp transport, not on shm", "another number of cores", "took 50% of its cores"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("%q is not in %q", want, warnings)
		}
	}
}
