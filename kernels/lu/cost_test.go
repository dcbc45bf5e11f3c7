package lu

import (
	"math"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/models"
)

func TestBSPFormula(t *testing.T) {
	tester.BSPFormulas(t, kerneltest.Draws{Count: 60, MaxN: 200, Settings: anySettings}, func(params kernels.Params) kerneltest.BSPBounds {
		if params.Grid.Rows == 1 {
			return kerneltest.BSPBounds{}
		}
		// The number of pivots from other grid rows has a standard deviation of at most √n/2. Allow four.
		row := float64(newLayout(params).cols.from(0, 0))
		return kerneltest.BSPBounds{H: kerneltest.Bound{Absolute: 2 * math.Sqrt(float64(params.N)) * row}}
	})
}

func within(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*want) {
		t.Errorf("%s is %.5g, want %.5g within %g%%", name, got, want, 100*tolerance)
	}
}

func textbook(variant string, n, rows, cols int) (w, h, s float64) {
	grid := kernels.Grid{Rows: rows, Columns: cols}
	return bspCost(kernels.Params{Variant: variant, P: rows * cols, N: n, Grid: grid, Block: 1}).Totals()
}

func TestTextbookCost(t *testing.T) {
	for _, c := range []struct{ n, side int }{{100_000, 32}, {1e9, 1024}} {
		n, side := float64(c.n), float64(c.side)
		w, h, s := textbook(twoPhase, c.n, c.side, c.side)
		within(t, "w", w, 2*n*n*n/(3*side*side)+3*n*n/(2*side), 1e-3)
		within(t, "h", h, 3*n*n/side, 0.03)
		within(t, "s", s, 5*n, 1e-4)
		_, h, s = textbook(onePhase, c.n, c.side, c.side)
		within(t, "one-phase h", h, n*n, 0.03)
		within(t, "one-phase s", s, 4*n, 1e-4)
	}
}

// Bisseling rounds M−1 and N−1 up to M and N, and so also counts the words that a rank keeps.
func TestCrayT3EExample(t *testing.T) {
	for variant, want := range map[string]struct{ h, seconds float64 }{twoPhase: {6.3e6, 35}, onePhase: {3.1e7, 97}} {
		w, h, s := textbook(variant, 5000, 8, 16)
		within(t, variant+" w", w, 6.55e8, 0.002)
		within(t, variant+" h", h, want.h, 0.07)
		within(t, variant+" time", (w+123*h+7861*s)/47e6, want.seconds, 0.05)
	}
}

func TestSequentialWorkIsTheSameForEveryBlock(t *testing.T) {
	for _, n := range []float64{2, 100, 8000} {
		for _, block := range []int{0, 1, 13, 500} {
			work := sequentialWork(kernels.Params{N: int(n), Block: block})
			within(t, "the work", models.Superstep{Work: work}.W(), n*(n-1)*(4*n+1)/6, 1e-12)
		}
	}
}

func TestPredictions(t *testing.T) {
	tester.Predictions(t, kerneltest.Draws{MaxP: 16, MaxN: 160, Settings: anySettings}, kerneltest.Bound{})
}

func TestRandomPivotsServeLargeMatrices(t *testing.T) {
	draws := kerneltest.Draws{Count: 4, MaxP: 12, MinN: mostFactored + 1, MaxN: mostFactored + 50}
	tester.Predictions(t, draws, kerneltest.Bound{Relative: 0.05})
}
