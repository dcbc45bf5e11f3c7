package predict

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

const (
	// MinFitPoints is one more than the parameters, so that a point can be held out.
	MinFitPoints = 4
	folds        = 10
	// A g or an l that grows with p must bring the cross-validated error below this fraction of the constant one's.
	growthMargin = 0.8
)

// An Observation is a kernel's measured time for settled params, beside its W, H and S.
type Observation struct {
	kernels.Params
	Counts
	Measured float64 `json:"measured"`
}

// Count returns the W, H and S of the kernel's BSP program for settled params: from its formula, or else by running it.
func Count(ctx context.Context, k kernels.Kernel, params kernels.Params) (Counts, error) {
	if program, err := formulaOf(k, params, "bsp"); err == nil {
		return *countsOf(program.BSP(params)), nil
	}
	seen, err := Target{&models.Machine{Abstract: true, BSP: &models.BSP{}}, "bsp"}.simulate(ctx, k, params)
	if err != nil {
		return Counts{}, err
	}
	return *countsOf(seen.Counts.Supersteps), nil
}

// A Fit is the times, in the measurements' unit, with which W + H·g + S·l comes closest to them.
type Fit struct {
	Operation float64 `json:"operation"`
	Word      float64 `json:"word"`
	Sync      float64 `json:"sync"`
	// WordGrows and SyncGrows mean that the time is multiplied by log₂ p.
	WordGrows bool `json:"word_grows"`
	SyncGrows bool `json:"sync_grows"`
}

// FitBSP fits the three times by relative error, with none negative. It lets g or l grow with log p only if that
// clearly predicts the observations better, when each is held out in turn.
func FitBSP(observations []Observation) (Fit, error) {
	if len(observations) < MinFitPoints {
		return Fit{}, usage.Errorf("fitting r, g and l needs times at %d or more different p or n, and there are %d", MinFitPoints, len(observations))
	}
	f := chooseForm(observations)
	if f.Operation+f.Word+f.Sync == 0 {
		return f, usage.Errorf("the kernel's W, H and S are 0 for every row, so there is nothing to fit")
	}
	return f, nil
}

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
		} else if score < lowest && len(observations) > MinFitPoints {
			best, lowest = form, score
		}
	}
	return best.solve(observations)
}

// HeldOut predicts each observation from a FitBSP to the others: to all others if there are at most ten, and
// otherwise to the nine tenths that lack it.
func HeldOut(observations []Observation) []float64 { return heldOut(observations, chooseForm) }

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

// Machine returns the fitted machine of p ranks, taking the measurements as seconds. The spread is that of every parameter.
func (f Fit) Machine(p int, spread float64) *models.Machine {
	m := &models.Machine{
		P:      p,
		BSP:    &models.BSP{G: f.Word * growth(f.WordGrows, p), L: f.Sync * growth(f.SyncGrows, p)},
		Spread: models.Spread{Compute: spread, G: spread, L: spread},
	}
	if f.Operation > 0 {
		m.Rate = 1 / f.Operation
	}
	return m
}

// Accuracy sums up the sizes of relative errors.
type Accuracy struct {
	Points int     `json:"points"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	Worst  float64 `json:"worst"`
}

// AccuracyOf sums up errors of either sign.
func AccuracyOf(errors []float64) Accuracy {
	sizes := slices.Clone(errors)
	for i, e := range sizes {
		sizes[i] = math.Abs(e)
	}
	return Accuracy{len(sizes), fit.Quantile(sizes, 0.5), fit.Quantile(sizes, 0.9), fit.Quantile(sizes, 1)}
}
