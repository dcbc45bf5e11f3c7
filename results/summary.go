package results

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gongbench/gong/models"
)

// A Summary is the pooled results of one machine's runs.
type Summary struct {
	// Name tells the machine from the others in the same report.
	Name        string          `json:"name"`
	Environment Environment     `json:"environment"`
	Simulated   *models.Machine `json:"simulated,omitempty"`
	Sources     []Source        `json:"runs"`
	// Probes has one for each transport and p: of several, that with the median l.
	Probes []Probe `json:"probes"`
	// Cells are in the order of the plans.
	Cells []Result `json:"-"`
	// Warnings are about the files; Weaknesses gives those about the cells.
	Warnings []string `json:"-"`
}

// A Source is one run of a Summary.
type Source struct {
	Label   string    `json:"label,omitempty"`
	Started time.Time `json:"started"`
	Command []string  `json:"command"`
	Gong    string    `json:"gong"`
}

// Summarise pools the runs of each machine, and returns the machines in order of first appearance.
func Summarise(runs ...*Run) []Summary {
	var summaries []Summary
	names := map[string]int{}
	for _, group := range GroupBy(runs, func(run *Run) string { return run.Header.machine() }) {
		header := group[0].Header
		name := cmp.Or(header.Label, header.Environment.Host, "unnamed")
		if names[name]++; names[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, names[name])
		}
		summary := Summary{Name: name, Environment: header.Environment, Simulated: header.Simulated}
		summary.pool(summary.admit(group))
		summaries = append(summaries, summary)
	}
	return summaries
}

// GroupBy splits items into those with equal keys, keeping their order within and between the groups.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// admit notes each run as a source, and drops copies, which would narrow the intervals with no new evidence.
func (s *Summary) admit(runs []*Run) (admitted []*Run) {
	for _, run := range runs {
		s.Warnings = append(s.Warnings, run.Warnings...)
		if i := slices.IndexFunc(admitted, func(other *Run) bool { return sameRun(run, other) }); i >= 0 {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s and %s hold the same run: it counts once", admitted[i].Path, run.Path))
			if len(run.Records) > len(admitted[i].Records) {
				admitted[i] = run
			}
			continue
		}
		h := run.Header
		if h.Environment.Gong != s.Environment.Gong {
			s.Warnings = append(s.Warnings, fmt.Sprintf("samples of Gong %s and %s are pooled: use gong compare to set them side by side",
				s.Environment.Gong, h.Environment.Gong))
		}
		admitted, s.Sources = append(admitted, run), append(s.Sources, Source{h.Label, h.Started, h.Command, h.Environment.Gong})
	}
	return admitted
}

func (s *Summary) pool(runs []*Run) {
	var tallies []*tally
	var probes []Probe
	byCell := map[Cell]*tally{}
	for number, run := range runs {
		planned := make([]*tally, len(run.Header.Plan))
		for i, cell := range run.Header.Plan {
			if byCell[cell] == nil {
				byCell[cell] = s.newTally(cell)
				tallies = append(tallies, byCell[cell])
			}
			planned[i] = byCell[cell]
		}
		for _, record := range run.Records {
			if record.Probe != nil && record.Probe.Machine.BSP != nil {
				probes = append(probes, *record.Probe)
			}
			record.countIn(planned, number)
		}
	}
	for _, t := range tallies {
		s.Cells = append(s.Cells, t.finish())
	}
	setSpeedUps(s.Cells)
	s.Probes = middleProbes(probes)
}

func (s *Summary) newTally(cell Cell) *tally {
	return &tally{launches: map[[2]int]bool{}, Result: Result{
		Cell: cell, Machine: s.Name, Samples: []float64{},
		Abstract: cell.Simulated() && s.Simulated != nil && s.Simulated.Abstract,
		// Until the cell's check says otherwise.
		Oversubscribed: cell.P > s.Environment.Cores && s.Environment.Launcher == "" && !cell.Simulated(),
	}}
}

func middleProbes(probes []Probe) []Probe {
	slices.SortStableFunc(probes, func(a, b Probe) int {
		return cmp.Or(cmp.Compare(a.Machine.Transport, b.Machine.Transport), a.Machine.P-b.Machine.P, cmp.Compare(a.Machine.BSP.L, b.Machine.BSP.L))
	})
	middles := []Probe{}
	for _, group := range GroupBy(probes, func(p Probe) string { return fmt.Sprint(p.Machine.P, p.Machine.Transport) }) {
		middles = append(middles, group[(len(group)-1)/2])
	}
	return middles
}

// Weaknesses says what the cells' figures lack, and how to get it.
func (s Summary) Weaknesses() []string {
	var failed, unmeasured, few, wide, oneLaunch int
	for _, r := range s.Cells {
		switch {
		case len(r.Failures) > 0:
			failed++
		case r.Median == nil:
			unmeasured++
		case r.Simulated():
		case r.CI == nil:
			few++
		case r.Launches == 1:
			oneLaunch++
		case r.CI[1] > 2*r.CI[0]:
			wide++
		}
	}
	var weaknesses []string
	add := func(cells int, what string) {
		if cells > 0 {
			weaknesses = append(weaknesses, fmt.Sprintf("%d of %d cells %s", cells, len(s.Cells), what))
		}
	}
	add(failed, "failed")
	add(unmeasured, "have no samples yet: finish the run with gong bench --resume")
	add(few, fmt.Sprintf("have too few samples for an interval: use --samples %d or more", intervalSamples))
	add(wide, "have an interval wider than a factor of two: stop other programs, or raise --samples")
	add(oneLaunch, "have samples from one launch only, so their intervals may be too narrow: give gong report several runs to pool")
	return weaknesses
}
