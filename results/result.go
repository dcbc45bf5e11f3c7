package results

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results/table"
)

// A Result is what was measured and predicted for one cell on one machine. Nil means unknown.
type Result struct {
	Cell
	// Machine is the Name of its Summary.
	Machine string `json:"machine"`
	// Verified means that the cell has samples, each with a checked answer, and that no launch of it failed.
	Verified       bool `json:"verified"`
	Oversubscribed bool `json:"oversubscribed"`
	// Abstract means that the times are in a simulated machine's units, not in seconds.
	Abstract bool `json:"abstract,omitempty"`
	// Samples are the times in the order of measuring, from so many Launches.
	Samples  []float64 `json:"samples"`
	Launches int       `json:"launches"`
	// LaunchMedians has the median of each launch's samples, in order.
	LaunchMedians []float64 `json:"launch_medians,omitempty"`
	Median        *float64  `json:"median"`
	// CI is the low and the high end of the median's 95% interval.
	CI *[2]float64 `json:"ci"`
	// Sequential is the median of the baseline on which SpeedUp and Efficiency rest.
	Sequential *float64 `json:"sequential"`
	SpeedUp    *float64 `json:"speedup"`
	Efficiency *float64 `json:"efficiency"`
	// Rate is the sequential program's operations a second, and Bandwidth the payload's bytes a second.
	Rate      *float64  `json:"rate"`
	Bandwidth *float64  `json:"bandwidth"`
	Predicted Predicted `json:"predicted"`
	// Interval is the low and the high end of the forecast's 90% band.
	Interval *[2]float64 `json:"forecast_interval"`
	// Drift is how far this cell's probes have moved since its forecast's machine was saved.
	Drift *Drift `json:"drift,omitempty"`
	// Errors has predicted/measured − 1 for each prediction.
	Errors Predicted `json:"errors"`
	// BSP has the values with which predict reproduces Predicted.BSP.
	BSP      *models.BSPValues `json:"bsp"`
	Answer   kernels.Answer    `json:"answer"`
	Counts   *Counts           `json:"counts"`
	Hosts    []string          `json:"hosts,omitempty"`
	Failures []string          `json:"failures,omitempty"`
}

// Predictions returns the names of the predictions: those from probes between the samples, the plainest first, and
// then the forecast.
func Predictions() []string { return []string{"classic", "bsp", "link", "replay", "forecast"} }

// Named returns one of the Predictions.
func (p Predicted) Named(name string) *float64 { return *p.field(name) }

func (p *Predicted) field(name string) **float64 {
	return [...]**float64{&p.Classic, &p.BSP, &p.Link, &p.Replay, &p.Forecast}[slices.Index(Predictions(), name)]
}

// Time shows one of the result's times in its unit.
func (r Result) Time(time *float64) table.Cell {
	if r.Abstract {
		return table.Optional(time, table.Real)
	}
	return table.Optional(time, table.Seconds)
}

// Faster reports whether r took significantly less time than the other, at the level Alpha. The test takes samples
// to be independent, which those of one launch are not quite, so the intervals must not overlap either.
func (r Result) Faster(other Result) bool {
	p := r.test(other, Alpha)
	return p != nil && *p < Alpha && *r.Median < *other.Median && (r.CI == nil || other.CI == nil || r.CI[1] < other.CI[0])
}

// test returns the chance that noise alone would set the two this far apart, or nil if that cannot be told.
func (r Result) test(other Result, alpha float64) *float64 {
	switch {
	case r.Median == nil || other.Median == nil:
		return nil
	case !r.Simulated() || !other.Simulated():
		return pValue(r.Samples, other.Samples, alpha)
	case *r.Median == *other.Median: // virtual time has no noise
		return new(1.0)
	}
	return new(0.0)
}

// noise returns the relative difference between the medians of the earlier and the later half of the samples.
func (r Result) noise() *float64 {
	half := len(r.Samples) / 2
	if half == 0 {
		return nil
	}
	return change(new(median(r.Samples[:half])), new(median(r.Samples[half:])))
}

// A tally gathers one cell's records.
type tally struct {
	Result
	operations   float64
	launches     map[[2]int]bool
	calibrations []*Calibration
	// timings has the samples with the run and the launch that each came from.
	timings  []timing
	forecast *Forecast
}

type timing struct {
	launch  [2]int
	seconds float64
}

// countIn adds the record, from the run with this number, to its cell's tally.
func (r Record) countIn(planned []*tally, run int) {
	switch {
	case r.Check != nil:
		t := planned[r.Check.Cell]
		t.Answer, t.Counts, t.Hosts, t.operations = r.Check.Answer, &r.Check.Counts, r.Check.Hosts, r.Check.Operations
		t.Oversubscribed = r.Check.Oversubscribed
	case r.Sample != nil:
		t, launch := planned[r.Sample.Cell], [2]int{run, r.Sample.Launch}
		t.Samples, t.launches[launch] = append(t.Samples, r.Sample.Seconds), true
		t.timings = append(t.timings, timing{launch, r.Sample.Seconds})
	case r.Calibration != nil:
		t := planned[r.Calibration.Cell]
		t.calibrations = append(t.calibrations, r.Calibration)
	case r.Failure != nil:
		t := planned[r.Failure.Cell]
		t.Failures = append(t.Failures, r.Failure.Error)
	case r.Forecast != nil:
		// Of pooled runs the first counts: no later forecast was made before all the samples.
		t := planned[r.Forecast.Cell]
		t.forecast = cmp.Or(t.forecast, r.Forecast)
	}
}

func (t *tally) finish() Result {
	const wordBytes = 8
	r := t.Result
	r.Launches, r.Verified = len(t.launches), len(r.Samples) > 0 && len(r.Failures) == 0
	if len(r.Samples) > 0 {
		r.Median = new(median(r.Samples))
	}
	if !r.Simulated() {
		r.CI = interval(r.Samples)
	}
	if t.operations > 0 && !r.Abstract {
		r.Rate = ratio(&t.operations, r.Median)
	}
	if r.Counts != nil && r.Counts.Words > 0 && !r.Abstract {
		r.Bandwidth = ratio(new(wordBytes*float64(r.Counts.Words)), r.Median)
	}
	for _, name := range Predictions() {
		middle := t.middleCalibration(name)
		if middle == nil {
			continue
		}
		*r.Predicted.field(name) = middle.Predicted.Named(name)
		*r.Errors.field(name) = change(middle.Predicted.Named(name), r.Median)
		if name == "bsp" {
			r.BSP = middle.BSP
		}
	}
	if f := t.forecast; f != nil {
		r.Predicted.Forecast, r.Errors.Forecast, r.Interval = &f.Seconds, change(&f.Seconds, r.Median), f.Interval
	}
	r.LaunchMedians, r.Drift = t.launchMedians(), t.drift()
	return r
}

func (t *tally) launchMedians() (medians []float64) {
	for _, launch := range GroupBy(t.timings, func(t timing) [2]int { return t.launch }) {
		times := make([]float64, len(launch))
		for i, sample := range launch {
			times[i] = sample.seconds
		}
		medians = append(medians, median(times))
	}
	return medians
}

func (t *tally) drift() *Drift {
	var drifts []*Drift
	for _, c := range t.calibrations {
		drifts = append(drifts, c.Drift)
	}
	return medianDrift(drifts)
}

// middleCalibration takes the lower median, so that the prediction is one that a saved calibration reproduces.
func (t *tally) middleCalibration(name string) *Calibration {
	known := slices.DeleteFunc(slices.Clone(t.calibrations), func(c *Calibration) bool { return c.Predicted.Named(name) == nil })
	if len(known) == 0 {
		return nil
	}
	slices.SortStableFunc(known, func(a, b *Calibration) int {
		return cmp.Compare(*a.Predicted.Named(name), *b.Predicted.Named(name))
	})
	return known[(len(known)-1)/2]
}

// setSpeedUps gives each result the sequential baseline of its kernel and n that shares most of its other settings.
// Virtual time is compared only with virtual time.
func setSpeedUps(cells []Result) {
	type problem struct {
		kernel    string
		n         int
		simulated bool
	}
	baselines := map[problem][]Result{}
	for _, r := range cells {
		if r.Runner == kernels.Sequential && r.Verified {
			key := problem{r.Kernel, r.N, r.Simulated()}
			baselines[key] = append(baselines[key], r)
		}
	}
	for i := range cells {
		r := &cells[i]
		if candidates := baselines[problem{r.Kernel, r.N, r.Simulated()}]; candidates != nil {
			baseline := slices.MaxFunc(candidates, func(a, b Result) int { return r.shared(a.Cell) - r.shared(b.Cell) })
			r.Sequential, r.SpeedUp = baseline.Median, ratio(baseline.Median, r.Median)
			r.Efficiency = ratio(r.SpeedUp, new(float64(r.P)))
		}
	}
}

// shared counts the settings that two cells have in common.
func (c Cell) shared(other Cell) (count int) {
	for _, setting := range settingNames {
		if c.field(setting).Equal(other.field(setting)) {
			count++
		}
	}
	return count
}
