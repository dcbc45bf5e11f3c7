package predict

import (
	"math"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
)

// A Validation sets predicted seconds beside measured ones, by message size.
type Validation struct {
	Rows     []ValidatedRow `json:"rows"`
	Accuracy Accuracy       `json:"accuracy"`
}

// A ValidatedRow is one size. Its Error is Predicted/Measured − 1.
type ValidatedRow struct {
	Bytes     float64 `json:"bytes"`
	Measured  float64 `json:"measured"`
	Predicted float64 `json:"predicted"`
	Error     float64 `json:"error"`
	// Algorithm is that of a collective.
	Algorithm string `json:"algorithm,omitempty"`
}

// Validate prices each size in a table of seconds by bytes. Repeated sizes count as their median.
func Validate(measured []models.Point, price func(bytes float64) (seconds float64, err error)) (Validation, error) {
	var v Validation
	var errors []float64
	for _, point := range fit.Medians(measured) {
		seconds, err := price(point.X)
		if err != nil {
			return v, err
		}
		row := ValidatedRow{Bytes: point.X, Measured: point.Y, Predicted: seconds, Error: seconds/point.Y - 1}
		v.Rows, errors = append(v.Rows, row), append(errors, row.Error)
	}
	v.Accuracy = accuracyOf(errors)
	return v, nil
}

// ValidateLinkFit fits a link to alternate sizes of a ping-pong table, and predicts the others.
func ValidateLinkFit(measured []models.Point) (Validation, error) {
	points := fit.Medians(measured)
	if len(points) < 3 {
		return Validation{}, usage.Errorf("holding rows out needs at least 3 sizes, and it has %d", len(points))
	}
	var halves [2][]models.Point
	for i, point := range points {
		halves[i%2] = append(halves[i%2], point)
	}
	link := fit.Link(formats.Table{Points: halves[0]}.Words()).Link
	return Validate(halves[1], func(bytes float64) (float64, error) { return link.Over(1, bytes/8).Total(), nil })
}

// Accuracy sums up the sizes of relative errors.
type Accuracy struct {
	Points int     `json:"points"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	Worst  float64 `json:"worst"`
}

func accuracyOf(errors []float64) Accuracy {
	sizes := slices.Clone(errors)
	for i, e := range sizes {
		sizes[i] = math.Abs(e)
	}
	return Accuracy{len(sizes), fit.Quantile(sizes, 0.5), fit.Quantile(sizes, 0.9), fit.Quantile(sizes, 1)}
}
