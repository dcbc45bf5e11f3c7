package results

import (
	"cmp"
	"math"
	"slices"

	"github.com/gongbench/gong/models"
)

// A tally gathers one cell's records.
type tally struct {
	check     *Check
	forecast  *Forecast
	timings   []timing
	estimates []estimate
	failures  []string
}

type timing struct {
	launch    int
	seconds   float64
	disturbed bool
}

// An estimate is the numbers of a Calibration, without its machine. NaN stands for nil.
type estimate struct {
	predicted     [len(predictionNames)]float64
	bsp           *models.BSPValues
	compute, link float64
}

func estimateOf(c *Calibration) estimate {
	drift := cmp.Or(c.Drift, &Drift{})
	e := estimate{bsp: c.BSP, compute: orNaN(drift.Compute), link: orNaN(drift.Link)}
	for i, name := range predictionNames {
		e.predicted[i] = orNaN(c.Predicted.Named(name))
	}
	return e
}

func orNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}

func orNil(value float64) *float64 {
	if math.IsNaN(value) {
		return nil
	}
	return &value
}

// absorb adds the cell's records from a further run, and numbers that run's launches after the earlier ones.
func (t *tally) absorb(later *tally) {
	// The first forecast counts: no later one was made before all the samples.
	t.check, t.forecast = cmp.Or(later.check, t.check), cmp.Or(t.forecast, later.forecast)
	t.estimates, t.failures = append(t.estimates, later.estimates...), append(t.failures, later.failures...)
	first, numbers := len(t.timings), map[int]int{}
	for i, sample := range later.timings {
		if _, seen := numbers[sample.launch]; !seen {
			numbers[sample.launch] = first + i
		}
		t.timings = append(t.timings, timing{numbers[sample.launch], sample.seconds, sample.disturbed})
	}
}

func (t *tally) fill(r *Result) {
	r.Samples, r.Failures = secondsOf(t.timings), t.failures
	for _, launch := range GroupBy(t.timings, func(t timing) int { return t.launch }) {
		r.LaunchMedians = append(r.LaunchMedians, median(secondsOf(launch)))
	}
	for _, sample := range t.timings {
		if sample.disturbed {
			r.Disturbed++
		}
	}
	r.Launches, r.Verified = len(r.LaunchMedians), len(r.Samples) > 0 && len(r.Failures) == 0
	if len(r.Samples) > 0 {
		r.Median = new(median(r.Samples))
	}
	if !r.Simulated() {
		r.CI = interval(r.Samples)
	}
	if t.check != nil {
		t.check.fill(r)
	}
	t.fillPredictions(r)
}

func secondsOf(timings []timing) []float64 {
	seconds := make([]float64, len(timings))
	for i, sample := range timings {
		seconds[i] = sample.seconds
	}
	return seconds
}

func (c *Check) fill(r *Result) {
	const wordBytes = 8
	r.Answer, r.Counts, r.Hosts = c.Answer, &c.Counts, c.Hosts
	r.Oversubscribed, r.Utilisation = c.Oversubscribed, c.Utilisation
	if c.Operations > 0 && !r.Abstract {
		r.Rate = ratio(&c.Operations, r.Median)
	}
	if c.Counts.Words > 0 && !r.Abstract {
		r.Bandwidth = ratio(new(wordBytes*float64(c.Counts.Words)), r.Median)
	}
}

func (t *tally) fillPredictions(r *Result) {
	for i, name := range predictionNames {
		known := slices.DeleteFunc(slices.Clone(t.estimates),
			func(e estimate) bool { return math.IsNaN(e.predicted[i]) })
		if len(known) == 0 {
			continue
		}
		// The lower median is a prediction that one saved calibration reproduces.
		slices.SortStableFunc(known, func(a, b estimate) int { return cmp.Compare(a.predicted[i], b.predicted[i]) })
		middle := known[(len(known)-1)/2]
		if *r.Predicted.field(name) = new(middle.predicted[i]); name == "bsp" {
			r.BSP = middle.bsp
		}
	}
	if f := t.forecast; f != nil {
		r.Predicted.Forecast, r.Interval = &f.Seconds, f.Interval
	}
	for _, name := range predictionNames {
		*r.Errors.field(name) = change(r.Predicted.Named(name), r.Median)
	}
	drifts := make([]*Drift, len(t.estimates))
	for i, e := range t.estimates {
		drifts[i] = &Drift{orNil(e.compute), orNil(e.link)}
	}
	r.Drift = medianDrift(drifts)
}
