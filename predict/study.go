package predict

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// A Study is a Fit, with how well it predicts times that it has not seen.
type Study struct {
	Fit
	Points []FittedPoint `json:"points"`
	// HeldOut covers the fitted points, each predicted without itself. Larger covers the points that were not used, or
	// else those at the largest p, predicted from the smaller p alone.
	HeldOut Accuracy  `json:"held_out"`
	Larger  *Accuracy `json:"larger_p"`
}

// A FittedPoint is an observation with its time by the fit, and by a fit that lacks it.
type FittedPoint struct {
	Observation
	// Used is false for a point that was kept out of the fit. Fitted and HeldOut are then the same.
	Used    bool    `json:"used"`
	Fitted  float64 `json:"fitted"`
	HeldOut float64 `json:"held_out"`
}

// FitBSP fits r, g and l to the observations with at most maxP ranks, or to all if that is 0, and tests the fit.
func FitBSP(observations []Observation, maxP int) (Study, error) {
	largest := 0
	for _, o := range observations {
		largest = max(largest, o.P)
	}
	maxP = cmp.Or(maxP, largest)
	used, unused := splitAt(observations, maxP)
	if len(used) < minFitPoints {
		return Study{}, usage.Errorf("fitting r, g and l needs times at %d or more different p or n, and there are %d",
			minFitPoints, len(used))
	}
	s := Study{Fit: chooseForm(used)}
	if s.Operation+s.Word+s.Sync == 0 {
		return Study{}, usage.Errorf("the kernel's W, H and S are 0 for every row, so there is nothing to fit")
	}
	var errors []float64
	unseen := heldOut(used, chooseForm)
	for _, o := range observations {
		point := FittedPoint{Observation: o, Used: o.P <= maxP, Fitted: s.Time(o.Counts, o.P)}
		if point.HeldOut = point.Fitted; point.Used {
			point.HeldOut = unseen[len(errors)]
			errors = append(errors, point.HeldOut/o.Measured-1)
		}
		s.Points = append(s.Points, point)
	}
	s.HeldOut = accuracyOf(errors)
	if len(unused) > 0 {
		s.Larger = s.accuracyOn(unused)
	} else if smaller, last := splitAt(observations, largest-1); len(smaller) >= minFitPoints {
		s.Larger = chooseForm(smaller).accuracyOn(last)
	}
	return s, nil
}

func splitAt(observations []Observation, p int) (upTo, above []Observation) {
	return slices.DeleteFunc(slices.Clone(observations), func(o Observation) bool { return o.P > p }),
		slices.DeleteFunc(slices.Clone(observations), func(o Observation) bool { return o.P <= p })
}

func (f Fit) accuracyOn(observations []Observation) *Accuracy {
	var errors []float64
	for _, o := range observations {
		errors = append(errors, f.Time(o.Counts, o.P)/o.Measured-1)
	}
	return new(accuracyOf(errors))
}

// Machine returns the fitted machine of p ranks, taking the measurements as seconds. Every parameter's spread is the
// larger of the held-out 90th percentile and the worst error at larger p.
func (s Study) Machine(p int) *models.Machine {
	spread := s.HeldOut.P90
	if s.Larger != nil {
		spread = max(spread, s.Larger.Worst)
	}
	m := &models.Machine{
		P:      p,
		BSP:    &models.BSP{G: s.Word * growth(s.WordGrows, p), L: s.Sync * growth(s.SyncGrows, p)},
		Spread: models.Spread{Compute: spread, G: spread, L: spread},
	}
	if s.Operation > 0 {
		m.Rate = 1 / s.Operation
	}
	return m
}
