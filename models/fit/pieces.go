package fit

import (
	"math"
	"slices"

	"github.com/gongbench/gong/models"
)

const (
	maxPieces = 8
	// maxSizes bounds the quadratic search for the breaks; longer tables are thinned evenly.
	maxSizes = 512
	// noiseFloor is the relative error below which a closer fit earns no further piece.
	noiseFloor = 0.01
)

// Pieces fits a piecewise line by relative error, with no negative terms. Each piece spans at least two sizes, and
// their number minimises the Bayesian information criterion. Points with the same X count as their median, and
// those with no positive Y are left out.
func Pieces(points []models.Point) models.Curve {
	points = thin(slices.DeleteFunc(Medians(points), func(p models.Point) bool { return !(p.Y > 0) }))
	n := len(points)
	if n < 2 {
		return Through(points, Flat)
	}
	// best[j] is the best split of the first j points into the current number of pieces.
	best := make([]*split, n+1)
	best[0] = &split{}
	var chosen *split
	lowest := math.Inf(1)
	for pieces := 1; pieces <= min(maxPieces, n/2); pieces++ {
		best = extend(best, points)
		if best[n] == nil {
			break
		}
		size := float64(n)
		criterion := size*math.Log(best[n].squares/size+noiseFloor*noiseFloor) + 3*float64(pieces)*math.Log(size)
		if criterion < lowest {
			chosen, lowest = best[n], criterion
		}
	}
	return chosen.curve(points)
}

func thin(points []models.Point) []models.Point {
	if len(points) <= maxSizes {
		return points
	}
	kept := make([]models.Point, maxSizes)
	for i := range kept {
		kept[i] = points[i*(len(points)-1)/(maxSizes-1)]
	}
	return kept
}

// A split is a last piece, which starts at point first, after the split of the points before it.
type split struct {
	before  *split
	first   int
	line    models.Piece
	squares float64
}

// extend returns the best splits that have one more piece.
func extend(best []*split, points []models.Point) []*split {
	next := make([]*split, len(best))
	for first, before := range best {
		if before == nil {
			continue
		}
		var m moments
		for last := first; last < len(points); last++ {
			m.add(points[last])
			line, squares := m.line()
			squares += before.squares
			if last > first && squares < math.Inf(1) && (next[last+1] == nil || squares < next[last+1].squares) {
				next[last+1] = &split{before, first, line, squares}
			}
		}
	}
	return next
}

func (s *split) curve(points []models.Point) models.Curve {
	if s == nil || s.before == nil {
		return nil
	}
	curve, line := s.before.curve(points), s.line
	if len(curve) > 0 {
		line.From = meeting(curve[len(curve)-1], line, points[s.first-1].X, points[s.first].X)
	}
	return append(curve, line)
}

// meeting returns where one piece gives way to the next, between the last size of the one and the first of the other:
// where they cross, or else halfway. A piece that follows a spike is not let run on beyond its points.
func meeting(left, right models.Piece, low, high float64) float64 {
	at := func(piece models.Piece, x float64) float64 { return piece.Fixed + piece.Slope*x }
	crossing, middle := (right.Fixed-left.Fixed)/(left.Slope-right.Slope), (low+high)/2
	switch {
	case crossing > low && crossing <= high:
		return crossing
	case at(left, middle) > at(right, high):
		return math.Nextafter(low, high)
	case at(right, middle) < at(left, low):
		return high
	}
	return middle
}

// moments holds the normal equations of fixed·u + slope·v = 1, where u = 1/y and v = x/y.
type moments struct{ n, u, v, uu, uv, vv float64 }

func (m *moments) add(point models.Point) {
	u, v := 1/point.Y, point.X/point.Y
	*m = moments{m.n + 1, m.u + u, m.v + v, m.uu + u*u, m.uv + u*v, m.vv + v*v}
}

// line returns the best line with no negative term, and its sum of squared relative errors.
func (m *moments) line() (best models.Piece, lowest float64) {
	determinant := m.uu*m.vv - m.uv*m.uv
	lowest = math.Inf(1)
	for _, line := range [...]models.Piece{
		{Fixed: m.u / m.uu},
		{Slope: m.v / m.vv},
		{Fixed: (m.u*m.vv - m.v*m.uv) / determinant, Slope: (m.v*m.uu - m.u*m.uv) / determinant},
	} {
		a, b := line.Fixed, line.Slope
		squares := m.n - 2*(a*m.u+b*m.v) + a*a*m.uu + 2*a*b*m.uv + b*b*m.vv
		if a >= 0 && b >= 0 && squares < lowest {
			best, lowest = line, max(0, squares)
		}
	}
	return best, lowest
}
