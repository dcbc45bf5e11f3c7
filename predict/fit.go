package predict

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gongbench/gong/models/fit"
)

const (
	// minFitPoints is one more than the parameters, so that a point can be held out.
	minFitPoints = 4
	folds        = 10
	// A g or an l that grows with p must bring the cross-validated error below this fraction of the constant one's.
	growthMargin = 0.8
)

// A Fit is the times, in the measurements' unit, with which W + H·g + S·l comes closest to them.
type Fit struct {
	Operation float64 `json:"operation"`
	Word      float64 `json:"word"`
	Sync      float64 `json:"sync"`
	// WordGrows and SyncGrows mean that the time is multiplied by log₂ p.
	WordGrows bool `json:"word_grows"`
	SyncGrows bool `json:"sync_grows"`
}

// chooseForm fits the three times by relative error, with none negative. It lets g or l grow with log p only if that
// clearly predicts the observations better, when each is held out in turn.
func chooseForm(observations []Observation) Fit {
	var best Fit
	lowest := math.Inf(1)
	for i, form := range []Fit{{}, {SyncGrows: true}, {WordGrows: true}, {WordGrows: true, SyncGrows: true}} {
		score := 0.0
		for j, predicted := range heldOut(observations, form.solve) {
			score += math.Abs(predicted/observations[j].Measured - 1)
		}
		if i == 0 {
			best, lowest = form, growthMargin*score
		} else if score < lowest && len(observations) > minFitPoints {
			best, lowest = form, score
		}
	}
	return best.solve(observations)
}

// heldOut predicts each observation from a fit to the others: to all others if there are at most ten, and otherwise
// to the nine tenths that lack it.
func heldOut(observations []Observation, train func([]Observation) Fit) []float64 {
	predicted := make([]float64, len(observations))
	for fold := range min(folds, len(observations)) {
		var others []Observation
		for i, o := range observations {
			if i%folds != fold {
				others = append(others, o)
			}
		}
		f := train(others)
		for i := fold; i < len(observations); i += folds {
			predicted[i] = f.Time(observations[i].Counts, observations[i].P)
		}
	}
	return predicted
}

func (f Fit) terms(c Counts, p int) []float64 {
	return []float64{c.W, c.H * growth(f.WordGrows, p), c.S * growth(f.SyncGrows, p)}
}

func growth(grows bool, p int) float64 {
	if grows {
		return math.Log2(float64(p))
	}
	return 1
}

func (f Fit) solve(observations []Observation) Fit {
	var rows [][]float64
	var measured []float64
	for _, o := range observations {
		rows, measured = append(rows, f.terms(o.Counts, o.P)), append(measured, o.Measured)
	}
	if times := fit.Terms(rows, measured); times != nil {
		f.Operation, f.Word, f.Sync = times[0], times[1], times[2]
	}
	return f
}

// Time returns the fitted time of a program with these counts on p ranks.
func (f Fit) Time(c Counts, p int) float64 {
	return floats.Dot(f.terms(c, p), []float64{f.Operation, f.Word, f.Sync})
}
