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
	if smallestP(len(a), len(b)) >= alpha {
		return nil
	}
	return new(benchmath.AssumeNothing.Compare(sampleOf(a), sampleOf(b)).P)
}

// smallestP is 2/C(a+b, a), the chance of two samples of these sizes that do not overlap.
func smallestP(a, b int) float64 {
	smallest := 2.0
	for i := range a {
		smallest *= float64(i+1) / float64(b+i+1)
	}
	return smallest
}

func logarithms(times []float64) []float64 {
	logs := make([]float64, len(times))
	for i, time := range times {
		logs[i] = math.Log(max(time, 1/maxTime))
	}
	return logs
}

// couldHide reports whether two samples that no test tells apart might yet differ by the margin, a logarithm: their
// medians do, or their noise is as large. The noise is robust, as the test is, so that one outlier does not count.
func couldHide(a, b []float64, alpha, margin float64) bool {
	if slices.Equal(a, b) {
		return false
	}
	a, b = logarithms(a), logarithms(b)
	varianceOfMean := func(logs []float64) float64 {
		const toDeviation = 1.4826 // of a normal distribution
		deviation, _ := stats.MedianAbsoluteDeviation(logs)
		deviation *= toDeviation
		return deviation * deviation / float64(len(logs))
	}
	noise := stats.NormPpf(1-alpha/2, 0, 1) * math.Sqrt(varianceOfMean(a)+varianceOfMean(b))
	return math.Abs(median(a)-median(b)) > margin || noise > margin
}

// samplesNeeded estimates how many samples a side would find, four times in five, the difference that a and b suggest,
// or the margin if that is larger. It is the t test's number over 0.864, the U test's least relative efficiency.
func samplesNeeded(a, b []float64, alpha, margin float64) int {
	const power, efficiency = 0.8, 0.864
	a, b = logarithms(a), logarithms(b)
	var means [2]float64
	var variances float64
	for i, logs := range [][]float64{a, b} {
		means[i], _ = stats.Mean(logs) // Each has a value.
		if variance, _ := stats.SampleVariance(logs); len(logs) > 1 {
			variances += variance
		}
	}
	z := stats.NormPpf(1-alpha/2, 0, 1) + stats.NormPpf(power, 0, 1)
	estimate := variances * math.Pow(z/max(margin, math.Abs(means[0]-means[1])), 2) / efficiency
	// The present number has already failed.
	needed := max(int(math.Ceil(min(estimate, math.MaxInt32))), 2*min(len(a), len(b)), intervalSamples)
	for smallestP(min(needed, 1000), needed) >= alpha {
		needed++
	}
	return needed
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
