package results

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"
)

const (
	confidence = 0.95
	// Alpha is the usual level of the significance tests.
	Alpha = 0.05
	// intervalSamples is the fewest samples whose extremes hold the median with that confidence.
	intervalSamples = 6
)

func sampleOf(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// median needs at least one value.
func median(values []float64) float64 {
	middle, _ := stats.Median(values)
	return middle
}

// interval returns the rank-based interval of the median, or nil if the values are too few.
func interval(values []float64) *[2]float64 {
	if len(values) < intervalSamples {
		return nil
	}
	summary := benchmath.AssumeNothing.Summary(sampleOf(values), confidence)
	return &[2]float64{summary.Lo, summary.Hi}
}

// pValue is the two-sided Mann-Whitney U test. It returns nil if no samples of these sizes could reach the level.
func pValue(a, b []float64, alpha float64) *float64 {
	smallest := 2.0 // ends as 2/C(len(a)+len(b), len(a)), the chance of two samples that do not overlap
	for i := range a {
		smallest *= float64(i+1) / float64(len(b)+i+1)
	}
	if smallest >= alpha {
		return nil
	}
	return new(benchmath.AssumeNothing.Compare(sampleOf(a), sampleOf(b)).P)
}

// ratio returns a/b, or nil if that is unknown.
func ratio(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	if quotient := *a / *b; !math.IsNaN(quotient) && !math.IsInf(quotient, 0) {
		return &quotient
	}
	return nil
}

// change returns a/b − 1, or nil if that is unknown.
func change(a, b *float64) *float64 {
	quotient := ratio(a, b)
	if quotient != nil {
		*quotient--
	}
	return quotient
}

// A Spread summarises the absolute values of some relative differences. Both fields are nil if there were none.
type Spread struct {
	Median *float64 `json:"median"`
	// P90 is the smallest that at least 90% of them do not exceed.
	P90 *float64 `json:"p90"`
}

func spreadOf(differences []*float64) (spread Spread, known int) {
	var sizes []float64
	for _, difference := range differences {
		if difference != nil {
			sizes = append(sizes, math.Abs(*difference))
		}
	}
	p90, err := stats.PercentileNearestRank(sizes, 90)
	if err != nil { // there are none
		return Spread{}, 0
	}
	return Spread{new(median(sizes)), &p90}, len(sizes)
}
