// Package fit turns measurements into the curves and parameters of the cost models.
package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/montanaflynn/stats"
	"gonum.org/v1/gonum/stat"

	"github.com/gongbench/gong/models"
)

// Line returns the least-squares line through the points, whose terms may be negative. It is flat if they have
// only one X, and zero if there are none.
func Line(points []models.Point) models.Piece {
	if len(points) == 0 {
		return models.Piece{}
	}
	xs, ys := make([]float64, len(points)), make([]float64, len(points))
	for i, point := range points {
		xs[i], ys[i] = point.X, point.Y
	}
	if slices.Min(xs) == slices.Max(xs) {
		mean, _ := stats.Mean(ys) // fails only for no values
		return models.Piece{Fixed: mean}
	}
	fixed, slope := stat.LinearRegression(xs, ys, nil, false)
	return models.Piece{Fixed: fixed, Slope: slope}
}

// Beyond says how a curve continues above its last point.
type Beyond int

const (
	// Flat keeps the last value, as suits a time for each operation or word.
	Flat Beyond = iota
	// Sloped follows the last slope, or stays flat if that falls, as suits the time of a whole message.
	Sloped
)

// Through returns the curve that joins the points, in any order, with straight lines. Points with the same X count
// as their median. Below the first point the curve is flat.
func Through(points []models.Point, beyond Beyond) models.Curve {
	points = Medians(points)
	if len(points) == 0 {
		return nil
	}
	var curve models.Curve
	if points[0].X > 0 {
		curve = models.Constant(points[0].Y)
	}
	slope := 0.0
	for i, point := range points {
		if i+1 < len(points) {
			slope = (points[i+1].Y - point.Y) / (points[i+1].X - point.X)
		} else if beyond == Flat || slope < 0 {
			slope = 0
		}
		curve = append(curve, models.Piece{From: point.X, Fixed: point.Y - slope*point.X, Slope: slope})
	}
	return curve
}

// Medians returns one point for each X, in order, with the median of its Ys.
func Medians(points []models.Point) []models.Point {
	sorted := slices.SortedFunc(slices.Values(points), func(a, b models.Point) int { return cmp.Compare(a.X, b.X) })
	var medians []models.Point
	var ys []float64
	for i, point := range sorted {
		ys = append(ys, point.Y)
		if i+1 == len(sorted) || sorted[i+1].X != point.X {
			medians, ys = append(medians, models.Point{X: point.X, Y: Quantile(ys, 0.5)}), ys[:0]
		}
	}
	return medians
}

// Quantile returns the value below which the fraction q of the values lies, between neighbours if need be,
// so that 0.5 gives the usual median. It is 0 if there are none.
func Quantile(values []float64, q float64) float64 {
	quantile, err := stats.Percentile(values, 100*q)
	if q == 0 {
		quantile, err = stats.Min(values)
	}
	if err != nil {
		return 0
	}
	return quantile
}

// Errors returns |predicted/measured − 1| for each of the points that has a positive Y.
func Errors(curve models.Curve, points []models.Point) []float64 {
	var errors []float64
	for _, point := range points {
		if point.Y > 0 {
			errors = append(errors, math.Abs(curve.At(point.X)/point.Y-1))
		}
	}
	return errors
}

// Spread returns half the range of repeated measurements, as a fraction of their median: a value for models.Spread.
func Spread(values []float64) float64 {
	if median := Quantile(values, 0.5); median > 0 {
		return (slices.Max(values) - slices.Min(values)) / 2 / median
	}
	return 0
}

// Span returns the range of the points' X.
func Span(points []models.Point) models.Range {
	if len(points) == 0 {
		return models.Range{}
	}
	span := models.Range{Low: points[0].X, High: points[0].X}
	for _, point := range points {
		span = models.Range{Low: min(span.Low, point.X), High: max(span.High, point.X)}
	}
	return span
}
