package law

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict/expression"
)

func timings(ps, ns []int, time func(p, n float64) float64) (rows []formats.Timing) {
	for _, n := range ns {
		for _, p := range ps {
			rows = append(rows, formats.Timing{P: p, N: n, Time: time(float64(p), float64(n))})
		}
	}
	return rows
}

func mustFit(t *testing.T, rows []formats.Timing, options Options) *Law {
	t.Helper()
	l, err := Fit(rows, options)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

var noSize = []int{0}

func TestExactLawsAreFoundAndReadBack(t *testing.T) {
	for want, rows := range map[string][]formats.Timing{
		"7":                     timings(sixRanks, noSize, func(_, _ float64) float64 { return 7 }),
		"100/p + 0.5*log2(p)":   timings([]int{1, 2, 4, 8, 16, 32}, noSize, func(p, _ float64) float64 { return 100/p + math.Log2(p)/2 }),
		"3 + 640/p + 0.25*p":    timings(sixRanks, noSize, func(p, _ float64) float64 { return 3 + 640/p + p/4 }),
		"5 + 2*p^(3/4)*log2(p)": timings(sixRanks, noSize, func(p, _ float64) float64 { return 5 + 2*math.Pow(p, 0.75)*math.Log2(p) }),
		"1e-8*n*log2(n)":        timings([]int{8}, []int{10, 100, 1000, 10000, 100000}, func(_, n float64) float64 { return 1e-8 * n * math.Log2(n) }),
		"1e-5*n*log2(p) + 2e-8*n^2/sqrt(p) + 1e-10*n^3/p": timings(sixRanks, []int{500, 1000, 2000, 4000, 8000}, func(p, n float64) float64 {
			return 1e-10*n*n*n/p + 2e-8*n*n/math.Sqrt(p) + 1e-5*n*math.Log2(p)
		}),
	} {
		l := mustFit(t, rows, Options{})
		if l.String() != want || l.HeldOut.Median > 1e-6 || l.Ambiguity(4096, rows[0].N) != "" {
			t.Errorf("got %v, want %s; held out %+v; %s", l, want, l.HeldOut, l.Ambiguity(4096, rows[0].N))
		}
		formula, err := expression.Parse(l.Formula, []string{"p", "n"})
		if err != nil {
			t.Fatal(err)
		}
		got, err := formula.Eval(map[string]float64{"p": 4096, "n": 30000})
		if at := l.At(4096, 30000); err != nil || math.Abs(got/at.Time-1) > 1e-3 || at.High > 1.01*at.Low {
			t.Errorf("%v is %g as a formula (%v), and %+v as a law", l, got, err, at)
		}
	}
}

func TestNoisyLawsExtrapolate(t *testing.T) {
	if near, inside := extrapolate(t, families[0], 5, 60, 1); near < 0.9 || inside < 0.85 {
		t.Errorf("%.0f%% are within 15%%, and %.0f%% inside their band", 100*near, 100*inside)
	}
}

func TestHeldOutTimingsDoNotReachTheFit(t *testing.T) {
	rows := timings([]int{2, 4, 8, 16, 32, 64}, noSize, func(p, _ float64) float64 { return 64 / p })
	rows[5].Time = 4
	l := mustFit(t, rows, Options{UpTo: 32})
	if l.Formula != "64/p" || l.Points[5].Used || math.Abs(l.Larger.Worst-0.75) > 1e-6 {
		t.Errorf("up to p = 32: %v, with %+v beyond", l, l.Larger)
	}
	if l = mustFit(t, rows, Options{}); math.Abs(l.Points[5].HeldOut-1) > 1e-6 || math.Abs(l.Larger.Worst-0.75) > 1e-6 {
		t.Errorf("with every point: %+v, and %+v at the largest p", l.Points[5], l.Larger)
	}
}

func TestDoubtsAreStated(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	narrow := mustFit(t, timings([]int{20, 22, 24, 26, 28, 30}, noSize, func(p, _ float64) float64 {
		return (10 + p) * (1 + 0.03*random.NormFloat64())
	}), Options{})
	if near, far := narrow.Ambiguity(25, 0), narrow.Ambiguity(4096, 0); near != "" || !strings.Contains(far, "cannot tell") {
		t.Errorf("near the timings: %q; far from them: %q", near, far)
	}
	if near, far := narrow.At(25, 0), narrow.At(4096, 0); near.High > 1.3*near.Low || far.High < 3*far.Low {
		t.Errorf("the band is %+v near the timings, and %+v far from them", near, far)
	}
	var weak []formats.Timing
	for _, p := range sixRanks {
		weak = append(weak, formats.Timing{P: p, N: 1000 * p, Time: 1 + math.Log2(float64(p))})
	}
	for want, rows := range map[string][]formats.Timing{
		"cannot be separated":  weak,
		"4 values of p":        weak[:4],
		"nothing about other":  timings([]int{2}, sixRanks, func(_, n float64) float64 { return n }),
		"misses 3 of its own ": timings(sixRanks, noSize, func(p, _ float64) float64 { return 1 + 9*math.Mod(math.Log2(p), 2) }),
	} {
		if l := mustFit(t, rows, Options{}); !slices.ContainsFunc(l.Warnings, func(w string) bool { return strings.Contains(w, want) }) {
			t.Errorf("%v has the warnings %q, want %q", l, l.Warnings, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	one := func(_, _ float64) float64 { return 1 }
	many := make([]int, MaxPoints+1)
	for i := range many {
		many[i] = i + 1
	}
	for want, rows := range map[string][]formats.Timing{
		"there are 0":       nil,
		"there are 3":       timings([]int{1, 2, 2, 4}, noSize, one),
		"a time of NaN":     {{P: 1, Time: math.NaN()}},
		"the limit is 2000": timings(many, noSize, one),
	} {
		if _, err := Fit(rows, Options{}); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyTimingsGiveAFiniteLaw(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for trial := range 30 {
		var rows []formats.Timing
		for p := 1; len(rows) < MinPoints+trial%4; p += 1 + random.IntN(1<<random.IntN(16)) {
			rows = append(rows, formats.Timing{P: p, N: trial % 2, Time: math.Exp(float64(trial%5) * 5 * random.NormFloat64())})
		}
		l := mustFit(t, rows, Options{})
		_, err := json.Marshal(l)
		if at := l.At(1<<20, 1); err != nil || !(0 <= at.Low && at.Low <= at.Time && at.Time <= at.High && at.High < math.Inf(1)) {
			t.Errorf("%v gives %+v (%v) from %v", l, at, err, rows)
		}
	}
}
