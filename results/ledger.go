package results

import "slices"

// A ledger is what a summary needs of one run's records, in a fraction of their space.
type ledger struct {
	// run has the path, the header and the warnings.
	run     *Run
	records int
	stopped string
	probes  []Probe
	// tallies has one for each cell of the plan.
	tallies []tally
}

func ledgerOf(run *Run) *ledger {
	l := &ledger{run: run}
	for _, record := range run.Records {
		l.add(record)
	}
	return l
}

func (l *ledger) tally(cell int) *tally {
	if l.tallies == nil {
		l.tallies = make([]tally, len(l.run.Header.Plan))
	}
	return &l.tallies[cell]
}

func (l *ledger) add(r Record) {
	l.records, l.stopped = l.records+1, ""
	switch {
	case r.Probe != nil && r.Probe.Machine.BSP != nil:
		l.probes = append(l.probes, *r.Probe)
	case r.Check != nil:
		l.tally(r.Check.Cell).check = r.Check
	case r.Sample != nil:
		t := l.tally(r.Sample.Cell)
		t.timings = append(t.timings, timing{r.Sample.Launch, r.Sample.Seconds, r.Sample.Disturbed})
	case r.Calibration != nil:
		t := l.tally(r.Calibration.Cell)
		t.estimates = append(t.estimates, estimateOf(r.Calibration))
	case r.Failure != nil:
		t := l.tally(r.Failure.Cell)
		t.failures = append(t.failures, r.Failure.Error)
	case r.Forecast != nil && l.tally(r.Forecast.Cell).forecast == nil:
		l.tally(r.Forecast.Cell).forecast = r.Forecast
	case r.Stop != nil:
		l.stopped = r.Stop.Reason
	}
}

func (l *ledger) samples() (taken, planned int) {
	for i, cell := range l.run.Header.Plan {
		t, due := l.tally(i), l.run.Header.Samples
		if cell.Simulated() {
			due = 1
		}
		if len(t.failures) > 0 {
			due = 0
		}
		taken, planned = taken+len(t.timings), planned+max(due, len(t.timings))
	}
	return taken, planned
}

func (l *ledger) source() Source {
	h := l.run.Header
	s := Source{
		Label: h.Label, Started: h.Started, Command: h.Command, Gong: h.Environment.Gong,
		Chosen: h.chosen(), Stopped: l.stopped, Saved: h.Saved,
	}
	s.Taken, s.Planned = l.samples()
	return s
}

// sameRun reports whether two files are copies of one run, of which one may be shorter.
func (l *ledger) sameRun(other *ledger) bool {
	a, b := l.run.Header, other.run.Header
	if !a.Started.Equal(b.Started) || !slices.Equal(a.Plan, b.Plan) {
		return false
	}
	for i := range a.Plan {
		mine, theirs := l.tally(i).timings, other.tally(i).timings
		if shared := min(len(mine), len(theirs)); !slices.Equal(mine[:shared], theirs[:shared]) {
			return false
		}
	}
	return true
}
