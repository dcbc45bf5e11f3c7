package fit

import "math"

// Tolerance is the relative error beyond which a fit must say that it misses its own input.
const Tolerance = 0.25

// Miss returns the index of the positive measurement that is predicted worst, its error predicted/measured − 1, and
// whether that is beyond Tolerance. The index is −1 if there is no such measurement.
func Miss(predicted, measured []float64) (worst int, relativeError float64, over bool) {
	worst = -1
	for i, value := range measured {
		if e := predicted[i]/value - 1; value > 0 && (worst < 0 || math.Abs(e) > math.Abs(relativeError)) {
			worst, relativeError = i, e
		}
	}
	return worst, relativeError, math.Abs(relativeError) > Tolerance
}
