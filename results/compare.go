package results

import "math"

// A Verdict says how a cell changed between two runs.
type Verdict string

// The verdicts.
const (
	Slower    Verdict = "slower"
	Faster    Verdict = "faster"
	Unchanged Verdict = "no change"
	// Undecided means that the samples are too noisy to show a change as large as the threshold, or to rule one out.
	Undecided Verdict = "cannot tell"
	// Untested means that samples so few could not show any change.
	Untested     Verdict = "too few samples"
	MissingInOld Verdict = "missing in old"
	MissingInNew Verdict = "missing in new"
	FailedInOld  Verdict = "failed in old"
	FailedInNew  Verdict = "failed in new"
)

// A Difference is one cell in two runs.
type Difference struct {
	Cell
	// Old and New are medians, and Change is New/Old − 1.
	Old    *float64 `json:"old"`
	New    *float64 `json:"new"`
	Change *float64 `json:"change"`
	// PValue is that of the Mann-Whitney U test.
	PValue  *float64 `json:"p_value"`
	Verdict Verdict  `json:"verdict"`
	// SamplesNeeded estimates how many samples of each run would decide a cell that is Undecided or Untested.
	SamplesNeeded int `json:"samples_needed,omitempty"`
	// Regression means that the cell is significantly slower by more than the threshold, or has begun to fail.
	Regression bool `json:"regression"`
	// Abstract means that the times are in a simulated machine's units.
	Abstract bool `json:"abstract,omitempty"`
}

// Compare tests each cell of either summary at the level alpha. The threshold is a fraction of the old time.
func Compare(before, after Summary, alpha, threshold float64) []Difference {
	unmatched := map[Cell]Result{}
	for _, r := range after.Cells {
		unmatched[r.Cell] = r
	}
	differences := []Difference{}
	for _, r := range before.Cells {
		differences = append(differences, differenceOf(r.Cell, r, unmatched[r.Cell], alpha, threshold))
		delete(unmatched, r.Cell)
	}
	for _, r := range after.Cells {
		if _, added := unmatched[r.Cell]; added {
			differences = append(differences, differenceOf(r.Cell, Result{}, r, alpha, threshold))
		}
	}
	return differences
}

func differenceOf(cell Cell, before, after Result, alpha, threshold float64) Difference {
	d := Difference{Cell: cell, Old: before.Median, New: after.Median, Change: change(after.Median, before.Median),
		PValue: before.test(after, alpha), Abstract: before.Abstract || after.Abstract}
	// No number of samples rules out every change, however small.
	const leastMargin = 0.05
	margin := math.Log1p(max(threshold, leastMargin))
	switch {
	case len(after.Failures) > 0:
		d.Verdict, d.Regression = FailedInNew, len(before.Failures) == 0
	case len(before.Failures) > 0:
		d.Verdict = FailedInOld
	case d.New == nil:
		d.Verdict = MissingInNew
	case d.Old == nil:
		d.Verdict = MissingInOld
	case d.PValue == nil:
		d.Verdict, d.SamplesNeeded = Untested, samplesNeeded(before.Samples, after.Samples, alpha, margin)
	case *d.PValue >= alpha && couldHide(before.Samples, after.Samples, alpha, margin):
		d.Verdict, d.SamplesNeeded = Undecided, samplesNeeded(before.Samples, after.Samples, alpha, margin)
	case *d.PValue >= alpha || *d.New == *d.Old:
		d.Verdict = Unchanged
	case *d.New < *d.Old:
		d.Verdict = Faster
	default:
		d.Verdict, d.Regression = Slower, *d.New > *d.Old*(1+threshold)
	}
	return d
}
