package fit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Abs(b) }

func sample(f func(x float64) float64) (points []models.Point) {
	for x := 1.0; x <= 1<<22; x *= 2 {
		points = append(points, models.Point{X: x, Y: f(x)})
	}
	return points
}

// twoProtocols is a link that pays for a handshake above 10,000 units, and is faster after it.
func twoProtocols(x float64) float64 {
	if x < 10_000 {
		return 1e-6 + 4e-10*x
	}
	return 6e-6 + 1e-10*x
}

func TestLine(t *testing.T) {
	if line := fit.Line([]models.Point{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 2, Y: 6}}); !near(line.Fixed, -1) ||
		!near(line.Slope, 3) {
		t.Errorf("got %+v, want 3x − 1", line)
	}
	if line := fit.Line([]models.Point{{X: 2, Y: 1}, {X: 2, Y: 3}}); line != (models.Piece{Fixed: 2}) {
		t.Errorf("one size gave %+v", line)
	}
}

func TestThrough(t *testing.T) {
	points := []models.Point{{X: 30, Y: 50}, {X: 10, Y: 10}, {X: 20, Y: 20}, {X: 20, Y: 999}, {X: 20, Y: 19}}
	for x, expected := range map[float64][2]float64{0: {10, 10}, 15: {15, 15}, 20: {20, 20}, 25: {35, 35},
		40: {50, 80}} {
		if got := [2]float64{fit.Through(points, fit.Flat).At(x),
			fit.Through(points, fit.Sloped).At(x)}; got != expected {
			t.Errorf("at %g: %v, want %v", x, got, expected)
		}
	}
}

func TestPiecesFindTheProtocols(t *testing.T) {
	curve := fit.Pieces(sample(twoProtocols))
	if len(curve) != 2 || !near(curve[0].Fixed, 1e-6) || !near(curve[0].Slope, 4e-10) || !near(curve[1].Fixed, 6e-6) ||
		!near(curve[1].Slope, 1e-10) {
		t.Errorf("got %+v", curve)
	}
}

func TestPiecesOnNoisyData(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		curve := fit.Pieces(sample(func(x float64) float64 { return twoProtocols(x) * (0.95 + 0.1*random.Float64()) }))
		if slices.ContainsFunc(curve, func(p models.Piece) bool { return p.Fixed < 0 || p.Slope < 0 }) {
			t.Fatalf("a negative term in %+v", curve)
		}
		if median := fit.Quantile(fit.Errors(curve, sample(twoProtocols)), 0.5); median > 0.04 {
			t.Fatalf("the median error is %g for %+v", median, curve)
		}
	}
}

func TestPiecesContainASpike(t *testing.T) {
	points := sample(twoProtocols)
	points[8].Y *= 2.2
	curve := fit.Pieces(points)
	for x := 1.0; x < 1024; x++ {
		if y := curve.At(x); y > 1.1*points[8].Y || y < 0.9*points[0].Y {
			t.Fatalf("at %g the curve reaches %g, beyond every measurement near it", x, y)
		}
	}
}

func TestLinkKeepsTheSourceBusyForLongMessages(t *testing.T) {
	m := fit.Link(sample(twoProtocols))
	if passage := m.Link.Over(1, 1e6); !near(passage.Send, 1e-4) || !near(passage.Delay, 6e-6) ||
		!near(m.Link.Card, 1e-10) {
		t.Errorf("got %+v and a card of %g", passage, m.Link.Card)
	}
	if got := m.Link.Over(1, 1e8).Total(); !near(got, twoProtocols(1e8)) {
		t.Errorf("beyond the table, 1e8 words take %g", got)
	}
	if got := m.Link.Over(1, 100).Total(); !near(got, twoProtocols(100)) ||
		m.Ranges.Words != (models.Range{Low: 1, High: 1 << 22}) {
		t.Errorf("100 words take %g, and the range is %v", got, m.Ranges.Words)
	}
}

func TestLinkHitsEveryRow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		points := sample(func(x float64) float64 { return twoProtocols(x) * (0.3 + 2*random.Float64()) })
		m := fit.Link(points)
		if err := m.Check(); err != nil {
			t.Fatal(err)
		}
		for _, point := range points {
			if got := m.Link.Over(1, point.X).Total(); !near(got, point.Y) {
				t.Fatalf("%g words take %g, and their row says %g", point.X, got, point.Y)
			}
		}
	}
}

func TestMiss(t *testing.T) {
	if worst, miss, over := fit.Miss([]float64{1.2, 1.4, 5}, []float64{1, 2, 0}); worst != 1 || !near(miss, -0.3) ||
		!over {
		t.Errorf("got row %d, %g, %v", worst, miss, over)
	}
	if _, _, over := fit.Miss([]float64{1.2}, []float64{1}); over {
		t.Error("20% is over the tolerance")
	}
}

func TestTerms(t *testing.T) {
	rows := [][]float64{{1e15, 1}, {2e15, 5}, {4e15, 2}}
	if got := fit.Terms(rows, []float64{1 + 3, 2 + 15, 4 + 6}); !near(got[0], 1e-15) || !near(got[1], 3) {
		t.Errorf("got %v, want 1e-15 and 3", got)
	}
	if got := fit.Terms(rows, []float64{10 - 1, 20 - 5, 40 - 2}); got[0] <= 0 || got[1] != 0 {
		t.Errorf("a term that wants to be negative gave %v", got)
	}
}
