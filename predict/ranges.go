package predict

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
)

// negligible is the share of the time below which a step's calibration earns no warning.
const negligible = 0.05

func (t Target) calibrated() bool {
	ranges := t.Machine.Ranges
	return len(t.Machine.Steps) > 0 || ranges.Words != models.Range{} || ranges.H != models.Range{}
}

// outsideSupersteps warns of the sizes in a cost that the machine's measurements do not cover.
func (t Target) outsideSupersteps(cost models.BSPCost, total float64) []string {
	var warnings []string
	for _, s := range cost {
		warnings = append(warnings, t.outsideWork(s.Work, total)...)
		switch h := t.Machine.Ranges.H; {
		case s.H == 0:
		case t.Model != "bsp" || len(t.Machine.BSP.Block) > 0 || h == models.Range{}:
			warnings = append(warnings, t.outsideMessage(s.H/max(1, s.Requests))...)
		case s.H/max(1, s.Syncs) > h.High:
			warnings = append(warnings, fmt.Sprintf("h is outside the calibrated range, which ends at %.0f words",
				h.High))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func (t Target) outsideMessage(words float64) []string {
	if r := t.Machine.Ranges.Words; r.Excludes(words) {
		return []string{fmt.Sprintf("messages are outside the calibrated range of %.0f to %.0f words", r.Low, r.High)}
	}
	return nil
}

func (t Target) outsideWork(works []models.Work, total float64) (warnings []string) {
	m := t.Machine
	for _, work := range works {
		_, calibrated := m.Steps[work.Step]
		switch r := m.Ranges.Steps[work.Step]; {
		case m.Compute(work) <= negligible*total:
		case len(m.Steps) > 0 && !calibrated:
			warnings = append(warnings, fmt.Sprintf("the step %s is not calibrated, and is priced at the DAXPY rate",
				work.Step))
		case r.Excludes(work.Bytes):
			warnings = append(warnings, fmt.Sprintf("the step %s is outside its calibrated range of %.0f to %.0f bytes",
				work.Step, r.Low, r.High))
		}
	}
	return warnings
}

// OutsideTrace warns of the sizes in a trace of so long a time that the machine's measurements do not cover.
func (t Target) OutsideTrace(recorded *trace.Trace, time float64) []string {
	var counts models.Counts
	works, sizes := map[models.Work]float64{}, map[float64]bool{}
	for _, events := range recorded.Ranks {
		for _, event := range events {
			switch {
			case event.Op == trace.Compute:
				kind := models.Work{Step: event.Work.Step, Bytes: event.Work.Bytes, Overhead: event.Work.Overhead}
				works[kind] += event.Work.Operations
			case event.Op == trace.Send && event.Load.Words > 0:
				sizes[float64(event.Load.Words)] = true
			}
		}
	}
	for work, operations := range works {
		work.Operations = operations
		counts.Work = append(counts.Work, work)
	}
	for words := range sizes {
		counts.Sizes = append(counts.Sizes, models.Point{X: words})
	}
	return t.outsideCounts(counts, time*float64(len(recorded.Ranks)))
}

// outsideCounts takes the time of all ranks together, as the counts are.
func (t Target) outsideCounts(counts models.Counts, total float64) []string {
	warnings := t.outsideWork(counts.Work, total)
	for _, size := range counts.Sizes {
		warnings = append(warnings, t.outsideMessage(size.X)...)
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
