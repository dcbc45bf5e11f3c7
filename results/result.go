package results

import (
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
	// Disturbed counts the samples on cores that a virtual machine's host had slowed or moved apart.
	Disturbed int `json:"disturbed_samples,omitempty"`
	// LaunchMedians has the median of each launch's samples, in order.
	LaunchMedians []float64 `json:"launch_medians,omitempty"`
	Median        *float64  `json:"median"`
	// CI is the low and the high end of the median's 95% interval.
	CI *[2]float64 `json:"ci"`
	// Sequential is the median of the baseline on which SpeedUp and Efficiency rest.
	Sequential *float64 `json:"sequential"`
	SpeedUp    *float64 `json:"speedup"`
	Efficiency *float64 `json:"efficiency"`
	// Utilisation is the share of the ranks' time that they spent computing. It is known on sim.
	Utilisation *float64 `json:"utilisation"`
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
func Predictions() []string { return slices.Clone(predictionNames[:]) }

var predictionNames = [...]string{"classic", "bsp", "link", "replay", "forecast"}

// Named returns one of the Predictions.
func (p Predicted) Named(name string) *float64 { return *p.field(name) }

func (p *Predicted) field(name string) **float64 {
	return [...]**float64{&p.Classic, &p.BSP, &p.Link, &p.Replay, &p.Forecast}[slices.Index(predictionNames[:], name)]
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
