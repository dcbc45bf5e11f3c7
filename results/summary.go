package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	// Filter has the flags by which so many cells were left out, if Keep left any out.
	Filter  string `json:"filter,omitempty"`
	LeftOut int    `json:"left_out,omitempty"`
}

// A Source is one run of a Summary.
type Source struct {
	Label   string    `json:"label,omitempty"`
	Started time.Time `json:"started"`
	Command []string  `json:"command"`
	Gong    string    `json:"gong"`
	// Chosen has the flags by which the plan differs from the default suite.
	Chosen []string `json:"chosen,omitempty"`
	// The run took so many samples of those that it planned. Stopped says why it ended early, if its file does.
	Taken   int           `json:"samples_taken"`
	Planned int           `json:"samples_planned"`
	Stopped string        `json:"stopped,omitempty"`
	Saved   *SavedMachine `json:"saved_machine,omitempty"`
}

// Summarise pools the runs of each machine, and returns the machines in order of first appearance.
func Summarise(runs ...*Run) []Summary {
	ledgers := make([]*ledger, len(runs))
	for i, run := range runs {
		ledgers[i] = ledgerOf(run)
	}
	return summarise(ledgers)
}

// SummariseFiles is Summarise of what Read would return. It never holds a file's records, and so needs far less memory.
func SummariseFiles(paths ...string) ([]Summary, error) {
	ledgers := make([]*ledger, len(paths))
	for i, path := range paths {
		ledgers[i] = &ledger{run: &Run{Path: path}}
		if err := scanFile(ledgers[i].run, ledgers[i].add); err != nil {
			return nil, err
		}
	}
	return summarise(ledgers), nil
}

func summarise(ledgers []*ledger) (summaries []Summary) {
	names := map[string]int{}
	for _, group := range GroupBy(ledgers, func(l *ledger) string { return l.run.Header.machine() }) {
		header := group[0].run.Header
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

// Keep drops the cells that fail the test. Reports then say that the filter, as the user typed it, left some out.
func (s *Summary) Keep(filter string, test func(Result) bool) {
	all := len(s.Cells)
	if s.Cells = slices.DeleteFunc(s.Cells, func(r Result) bool { return !test(r) }); len(s.Cells) < all {
		s.Filter, s.LeftOut = strings.TrimSpace(s.Filter+" "+filter), s.LeftOut+all-len(s.Cells)
	}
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
func (s *Summary) admit(ledgers []*ledger) (admitted []*ledger) {
	warn := func(warning string) { s.Warnings = append(s.Warnings, warning) }
	for _, l := range ledgers {
		s.Warnings = append(s.Warnings, l.run.Warnings...)
		if i := slices.IndexFunc(admitted, l.sameRun); i >= 0 {
			warn(fmt.Sprintf("%s and %s hold the same run: it counts once", admitted[i].run.Path, l.run.Path))
			if l.records > admitted[i].records {
				admitted[i] = l
			}
			continue
		}
		if gong := l.run.Header.Environment.Gong; gong != s.Environment.Gong {
			warn(fmt.Sprintf("samples of Gong %s and %s are pooled: use gong compare to set them side by side",
				s.Environment.Gong, gong))
		}
		admitted = append(admitted, l)
	}
	for _, l := range admitted {
		s.Sources = append(s.Sources, l.source())
	}
	return admitted
}

func (s *Summary) pool(ledgers []*ledger) {
	type entry struct {
		cell  Cell
		tally *tally
	}
	var entries []entry
	var probes []Probe
	for _, l := range ledgers {
		probes = append(probes, l.probes...)
		for i, cell := range l.run.Header.Plan {
			entries = append(entries, entry{cell, l.tally(i)})
		}
	}
	groups := GroupBy(entries, func(e entry) Cell { return e.cell })
	s.Cells = slices.Grow(s.Cells, len(groups))
	for _, group := range groups {
		r := s.newResult(group[0].cell)
		var pooled tally
		for _, e := range group {
			pooled.absorb(e.tally)
			*e.tally = tally{} // The results take its place in memory.
		}
		pooled.fill(&r)
		s.Cells = append(s.Cells, r)
	}
	setSpeedUps(s.Cells)
	s.Probes = middleProbes(probes)
}

func (s *Summary) newResult(cell Cell) Result {
	return Result{
		Cell: cell, Machine: s.Name,
		Abstract: cell.Simulated() && s.Simulated != nil && s.Simulated.Abstract,
		// Until the cell's check says otherwise.
		Oversubscribed: cell.P > s.Environment.Cores && s.Environment.Launcher == "" && !cell.Simulated(),
	}
}

func middleProbes(probes []Probe) []Probe {
	slices.SortStableFunc(probes, func(a, b Probe) int {
		return cmp.Or(cmp.Compare(a.Machine.Transport, b.Machine.Transport), a.Machine.P-b.Machine.P,
			cmp.Compare(a.Machine.BSP.L, b.Machine.BSP.L))
	})
	middles := []Probe{}
	for _, group := range GroupBy(probes, func(p Probe) string { return fmt.Sprint(p.Machine.P, p.Machine.Transport) }) {
		middles = append(middles, group[(len(group)-1)/2])
	}
	return middles
}

// Weaknesses says what the cells' figures lack, and how to get it.
func (s Summary) Weaknesses() []string {
	var failed, unmeasured, few, disturbed, wide, oneLaunch int
	for _, r := range s.Cells {
		switch {
		case len(r.Failures) > 0:
			failed++
		case r.Median == nil:
			unmeasured++
		case r.Simulated():
		case 2*r.Disturbed >= len(r.Samples):
			disturbed++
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
	add(disturbed, "have half or more of their samples from cores that the host had slowed or moved apart: "+
		"measure again later")
	add(wide, "have an interval wider than a factor of two: stop other programs, or raise --samples")
	add(oneLaunch, "have samples from one launch only, so their intervals may be too narrow: "+
		"give gong report several runs to pool")
	return weaknesses
}
