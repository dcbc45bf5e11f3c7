// Package law finds the scaling law of a table of timings: a sum of terms c·p^i·log^j(p)·n^k·log^l(n).
//
// That is the performance model normal form of Extra-P (Calotoiu, Hoefler, Poke and Wolf, SC13). Here a law may have
// a falling and a rising term together, no coefficient is negative, and errors are relative.
package law

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/formats"
)

// The fewest and the most different pairs of p and n that Fit takes.
const (
	MinPoints = 4
	MaxPoints = 2000
)

// A Law is the formula that explains some timings best, with how well it predicts those that it has not seen.
type Law struct {
	// Formula is the sum of the Terms, as predict's --formula reads it. Its unit is that of the timings.
	Formula string  `json:"formula"`
	Terms   []Term  `json:"terms"`
	Points  []Point `json:"points"`
	// HeldOut covers the fitted points, each predicted by a search that lacks it. Larger covers the points that were
	// not used, or else those at the largest p, predicted from the smaller p alone. It is nil if those are too few.
	HeldOut Accuracy  `json:"held_out"`
	Larger  *Accuracy `json:"larger_p"`
	// Rivals are other laws that the timings support nearly as well, the most plausible first.
	Rivals   []Rival  `json:"rivals"`
	Warnings []string `json:"warnings,omitempty"`

	replicates []replicate
}

// A Point is the timings at one p and n. N is 0 if the timings have none.
type Point struct {
	P int `json:"p"`
	N int `json:"n,omitempty"`
	// Measured is the median of so many Repeats.
	Measured float64 `json:"measured"`
	Repeats  int     `json:"repeats"`
	// Used is false for a point that was kept out of the fit. Fitted and HeldOut are then the same.
	Used    bool    `json:"used"`
	Fitted  float64 `json:"fitted"`
	HeldOut float64 `json:"held_out"`

	// variance is that of Measured, relative to it. It is 0 without repeats.
	variance float64
}

// A Rival is a law that was not chosen.
type Rival struct {
	Formula string `json:"formula"`
	Terms   []Term `json:"terms"`
}

// Options adjust Fit.
type Options struct {
	// UpTo, unless it is 0, keeps timings on more ranks out of the fit. They are predicted instead.
	UpTo int
}

// Fit finds the law of the timings. Rows with the same p and n are repeats.
func Fit(rows []formats.Timing, options Options) (*Law, error) {
	points, err := gather(rows)
	if err != nil {
		return nil, err
	}
	for i := range points {
		points[i].Used = options.UpTo == 0 || points[i].P <= options.UpTo
	}
	used := where(points, func(at Point) bool { return at.Used })
	if len(used) < MinPoints {
		return nil, usage.Errorf("finding a law needs times at %d or more different p or n, and there are %d",
			MinPoints, len(used))
	}
	s := searchOf(used)
	chosen := s.choose()
	l := &Law{Formula: chosen.String(), Terms: chosen.sum, Points: points, Rivals: []Rival{}, replicates: s.bootstrap()}
	for _, c := range s.contenders() {
		if c.form != chosen.form && len(l.Rivals) < mostRivals {
			l.Rivals = append(l.Rivals, Rival{c.String(), c.sum})
		}
	}
	l.validate(used)
	l.Warnings = slices.Concat(coverageWarnings(used), l.missWarnings())
	return l, nil
}

const mostRivals = 10

// String returns the formula.
func (l *Law) String() string { return l.Formula }

// gather returns a point for each p and n, in order of n and then p.
func gather(rows []formats.Timing) ([]Point, error) {
	repeats := map[Point][]float64{}
	for _, row := range rows {
		if row.P < 1 || row.N < 0 || (row.N == 0) != (rows[0].N == 0) || !(row.Time >= 1e-30 && row.Time <= 1e30) {
			return nil,
				usage.Errorf("a law cannot be fitted to a time of %g at p = %d and n = %d", row.Time, row.P, row.N)
		}
		at := Point{P: row.P, N: row.N}
		repeats[at] = append(repeats[at], row.Time)
	}
	if len(repeats) > MaxPoints {
		return nil, usage.Errorf("the timings have %d different pairs of p and n, and the limit is %d: keep a sample",
			len(repeats), MaxPoints)
	}
	points := slices.SortedFunc(maps.Keys(repeats), func(a, b Point) int { return cmp.Or(a.N-b.N, a.P-b.P) })
	for i, at := range points {
		times := repeats[at]
		at.Measured, _ = stats.Median(times) // each has a time
		if at.Repeats = len(times); at.Repeats > 1 {
			variance, _ := stats.SampleVariance(times)
			at.variance = variance / (at.Measured * at.Measured) / float64(at.Repeats)
		}
		points[i] = at
	}
	return points, nil
}

// searchOf takes the noise from the typical point, so that one wild repeat does not hide a law.
func searchOf(points []Point) *search {
	variances := make([]float64, len(points))
	for i, at := range points {
		variances[i] = at.variance
	}
	noise, _ := stats.Median(variances) // there are points
	return newSearch(points, noise)
}

func where(points []Point, test func(Point) bool) []Point {
	return slices.DeleteFunc(slices.Clone(points), func(at Point) bool { return !test(at) })
}

func ranks(at Point) int { return at.P }
func size(at Point) int  { return at.N }

// values returns a parameter's different values, in order.
func values(points []Point, parameter func(Point) int) []int {
	all := make([]int, len(points))
	for i, at := range points {
		all[i] = parameter(at)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func place(p, n int) string {
	if n == 0 {
		return fmt.Sprintf("p = %d", p)
	}
	return fmt.Sprintf("p = %d, n = %d", p, n)
}
