package law

import (
	"fmt"
	"math"
	"slices"

	"github.com/montanaflynn/stats"
)

const (
	folds = 10
	// tolerance is the relative difference beyond which a miss, or a disagreement between laws, is reported.
	tolerance = 0.25
)

// An Accuracy summarises the sizes of predicted/measured − 1.
type Accuracy struct {
	Count  int     `json:"count"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	Worst  float64 `json:"worst"`
}

// accuracyOf needs at least one point.
func accuracyOf(points []Point, predict func(Point) float64) Accuracy {
	errors := make([]float64, len(points))
	for i, at := range points {
		errors[i] = math.Abs(predict(at)/at.Measured - 1)
	}
	median, _ := stats.Median(errors)
	p90, _ := stats.Percentile(errors, 90)
	return Accuracy{len(errors), median, p90, slices.Max(errors)}
}

// validate predicts each used point from a whole new search without it, so that the choice of the form is tested too.
// Beyond ten points, a tenth of them is held out at a time.
func (l *Law) validate(used []Point) {
	unseen := map[Point]float64{}
	for fold := range min(folds, len(used)) {
		var kept []Point
		for i, at := range used {
			if i%folds != fold {
				kept = append(kept, at)
			}
		}
		law := searchOf(kept).choose()
		for i := fold; i < len(used); i += folds {
			unseen[used[i]] = law.at(used[i].P, used[i].N)
		}
	}
	l.HeldOut = accuracyOf(used, func(at Point) float64 { return unseen[at] })

	law, beyond := sum(l.Terms), where(l.Points, func(at Point) bool { return !at.Used })
	largest := slices.Max(values(used, ranks))
	if smaller := where(used, func(at Point) bool { return at.P < largest }); len(beyond) == 0 &&
		len(smaller) >= MinPoints {
		law, beyond = searchOf(smaller).choose().sum, where(used, func(at Point) bool { return at.P == largest })
	}
	if len(beyond) > 0 {
		l.Larger = new(accuracyOf(beyond, func(at Point) float64 { return law.at(at.P, at.N) }))
	}
	for i, at := range l.Points {
		point := &l.Points[i]
		point.Fitted = sum(l.Terms).at(at.P, at.N)
		if point.HeldOut = point.Fitted; at.Used {
			point.HeldOut = unseen[at]
		}
	}
}

// coverageWarnings says what the points are too few, or too alike, to show.
func coverageWarnings(points []Point) (warnings []string) {
	const enough = 5
	ps, ns := values(points, ranks), values(points, size)
	switch {
	case len(ps) == 1:
		warnings = append(warnings,
			fmt.Sprintf("every timing has p = %d, so the law says nothing about other p", ps[0]))
	case len(ps) < enough:
		warnings = append(warnings,
			fmt.Sprintf("%d values of p say little about the law in p: measure %d or more", len(ps),
				enough))
	}
	switch {
	case len(ns) == len(points) && len(ps) == len(points):
		warnings = append(warnings, "n changes with p in every row, so their effects cannot be separated: "+
			"the law holds only where n grows with p as it did there")
	case len(ns) > 1 && len(ns) < enough:
		warnings = append(warnings,
			fmt.Sprintf("%d values of n say little about the law in n: measure %d or more", len(ns),
				enough))
	}
	return warnings
}

func (l *Law) missWarnings() []string {
	miss := func(at Point) float64 { return at.Fitted/at.Measured - 1 }
	missed := where(l.Points, func(at Point) bool { return at.Used && math.Abs(miss(at)) > tolerance })
	if len(missed) == 0 {
		return nil
	}
	worst := missed[0]
	for _, at := range missed {
		if math.Abs(miss(at)) > math.Abs(miss(worst)) {
			worst = at
		}
	}
	return []string{fmt.Sprintf("the law misses %d of its own timings by more than %.0f%%, and the worst by "+
		"%+.0f%% at %s: the program may behave differently there",
		len(missed), 100*tolerance, 100*miss(worst), place(worst.P, worst.N))}
}

// Ambiguity says so if a rival law differs from this one by more than 25% at p and n. Otherwise it is empty.
func (l *Law) Ambiguity(p, n int) string {
	time, farthest, ratio := sum(l.Terms).at(p, n), "", 1.0
	for _, rival := range l.Rivals {
		if r := sum(rival.Terms).at(p, n) / time; math.Abs(math.Log(r)) > math.Abs(math.Log(ratio)) {
			farthest, ratio = rival.Formula, r
		}
	}
	if max(ratio, 1/ratio) <= 1+tolerance {
		return ""
	}
	return fmt.Sprintf("the timings cannot tell this law from %s, which gives %.3g times as much at %s: "+
		"measure nearer to that point, or repeat the timings", farthest, ratio, place(p, n))
}
