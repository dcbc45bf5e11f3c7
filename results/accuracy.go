package results

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// An Accuracy is how well one prediction did on one class of cells.
type Accuracy struct {
	Oversubscribed bool `json:"oversubscribed"`
	// Runners is "all", "bsp" or "others".
	Runners    string `json:"runners"`
	Prediction string `json:"prediction"`
	// Cells counts the class's measured cells, and Predicted those of them that have this prediction.
	Cells     int `json:"cells"`
	Predicted int `json:"predicted"`
	// Error is of predicted/measured − 1. Noise is of the difference between the halves of each cell's samples.
	Error Spread `json:"error"`
	Noise Spread `json:"noise"`
	// Repeatability is of the error of taking each launch's median as the prediction of the next.
	Repeatability Spread `json:"repeatability"`
	// Inside is the share of the forecasts whose band holds the measured time, and Band the median of half a band's
	// width over its forecast. Both are nil for other predictions.
	Inside *float64 `json:"inside,omitempty"`
	Band   *float64 `json:"band,omitempty"`
}

// Judged reports whether the result counts towards accuracy: it was measured in real time, on more than one rank.
func (r Result) Judged() bool { return r.P > 1 && r.Median != nil && !r.Simulated() }

// Accuracy returns a row for each prediction that any cell has: first for p ≤ cores, then for more ranks than cores.
// The forecast leads. Replay, whose probes run between the samples, is the floor under a forecast's error.
func (s Summary) Accuracy() []Accuracy {
	rows := []Accuracy{}
	for _, oversubscribed := range []bool{false, true} {
		for _, row := range []Accuracy{
			{Prediction: "forecast", Runners: "all"},
			{Prediction: "replay", Runners: "all"},
			{Prediction: "bsp", Runners: "bsp"},
			{Prediction: "link", Runners: "others"},
			{Prediction: "classic", Runners: "bsp"},
		} {
			row.Oversubscribed = oversubscribed
			if row.measure(s.Cells); row.Predicted > 0 {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (a *Accuracy) covers(r Result) bool {
	return r.Judged() && r.Oversubscribed == a.Oversubscribed &&
		(a.Runners == "all" || (a.Runners == "bsp") == (r.Runner == "bsp"))
}

func (a *Accuracy) measure(cells []Result) {
	var errors, noises, repeats []*float64
	var bands []float64
	var inside float64
	for _, r := range cells {
		if !a.covers(r) {
			continue
		}
		errors, noises = append(errors, r.Errors.Named(a.Prediction)), append(noises, r.noise())
		for i := 1; i < len(r.LaunchMedians); i++ {
			repeats = append(repeats, change(&r.LaunchMedians[i-1], &r.LaunchMedians[i]))
		}
		if a.Prediction == "forecast" && r.Interval != nil && *r.Predicted.Forecast > 0 {
			bands = append(bands, (r.Interval[1]-r.Interval[0])/2 / *r.Predicted.Forecast)
			if r.InsideBand() {
				inside++
			}
		}
	}
	a.Cells = len(errors)
	a.Error, a.Predicted = spreadOf(errors)
	a.Noise, _ = spreadOf(noises)
	a.Repeatability, _ = spreadOf(repeats)
	if len(bands) > 0 {
		a.Inside, a.Band = new(inside/float64(len(bands))), new(median(bands))
	}
}

// InsideBand reports whether the measured median lies in the forecast's band.
func (r Result) InsideBand() bool {
	return r.Interval != nil && r.Median != nil && r.Interval[0] <= *r.Median && *r.Median <= r.Interval[1]
}

// Drift returns the median drift of the cells that had a core for each rank, or else of all. It is nil if no cell has
// both a forecast and probes.
func (s Summary) Drift() *Drift {
	var all, ownCores []*Drift
	for _, r := range s.Cells {
		if all = append(all, r.Drift); !r.Oversubscribed {
			ownCores = append(ownCores, r.Drift)
		}
	}
	return cmp.Or(medianDrift(ownCores), medianDrift(all))
}

func medianDrift(drifts []*Drift) *Drift {
	middle := func(part func(*Drift) *float64) *float64 {
		var known []float64
		for _, d := range drifts {
			if d != nil && part(d) != nil {
				known = append(known, *part(d))
			}
		}
		if known == nil {
			return nil
		}
		return new(median(known))
	}
	d := Drift{middle(func(d *Drift) *float64 { return d.Compute }), middle(func(d *Drift) *float64 { return d.Link })}
	if d == (Drift{}) {
		return nil
	}
	return &d
}

// Large reports whether the machine has drifted so far, over 10%, that it should be probed again.
func (d Drift) Large() bool {
	const tolerance = 0.1
	return d.Compute != nil && math.Abs(*d.Compute) > tolerance || d.Link != nil && math.Abs(*d.Link) > tolerance
}

// String describes the drift, as in "computation takes 12% longer and messages take 3% less time".
func (d Drift) String() string {
	var parts []string
	describe := func(subject string, drift *float64) {
		switch {
		case drift == nil:
		case *drift >= 0:
			parts = append(parts, fmt.Sprintf("%s %.0f%% longer", subject, 100**drift))
		default:
			parts = append(parts, fmt.Sprintf("%s %.0f%% less time", subject, -100**drift))
		}
	}
	describe("computation takes", d.Compute)
	describe("messages take", d.Link)
	return strings.Join(parts, " and ")
}
