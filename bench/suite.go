package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// passes is the number of times that a run goes round its cells, each time with new workers.
const passes = 3

// DefaultSamples is the number of samples of each cell, unless the user asks for another.
const DefaultSamples = 12

// A Suite is a planned run.
type Suite struct {
	Experiments []Experiment
	Samples     int
}

func (s Suite) passes() int { return min(passes, s.Samples) }

// Visits returns the number of times that Measure reports progress.
func (s Suite) Visits() int { return s.passes() * len(s.Experiments) }

// Header starts the suite's result file.
func (s Suite) Header(label string, command []string) results.Header {
	header := results.Header{
		Label: label, Started: time.Now().Truncate(time.Second), Command: command, Environment: Environment(),
		Samples: s.Samples, Launches: s.passes(),
	}
	if launch.Allocation() != nil {
		header.Launches = 1
	}
	for _, e := range s.Experiments {
		header.Plan = append(header.Plan, e.Cell)
		if e.Simulated() && header.Simulated == nil {
			header.Simulated = e.Options.Machine
		}
	}
	return header
}

// A ledger appends to the result file, and knows what it holds of each cell.
type ledger struct {
	file  *results.File
	cells []tally
}

type tally struct {
	samples, calibrations int
	checked, failed       bool
}

// errNotSaved marks a failure of the file, which ends the run: going on would lose what is measured.
var errNotSaved = errors.New("cannot save the results")

func (l *ledger) append(record results.Record) error {
	if err := l.file.Append(record); err != nil {
		return fmt.Errorf("%w: %w", errNotSaved, err)
	}
	l.note(record)
	return nil
}

func (l *ledger) note(record results.Record) {
	switch {
	case record.Sample != nil:
		l.cells[record.Sample.Cell].samples++
	case record.Calibration != nil:
		l.cells[record.Calibration.Cell].calibrations++
	case record.Check != nil:
		l.cells[record.Check.Cell].checked = true
	case record.Failure != nil:
		l.cells[record.Failure.Cell].failed = true
	}
}

// Measure appends to the file whatever it lacks of the suite, and calls visited after each visit to a cell, with the
// cell's failure if it had one. A failed cell is recorded and the rest go on. The run ends early, and can be
// resumed, only if the context ends, a rank is lost or the file cannot be written.
func (h *Harness) Measure(ctx context.Context, suite Suite, file *results.File, visited func(results.Cell, error)) error {
	r := &suiteRun{Harness: h, Suite: suite, visited: visited, ledger: ledger{file, make([]tally, len(suite.Experiments))}}
	r.counted = make([]*Outcome, len(suite.Experiments))
	for _, record := range file.Run().Records {
		r.note(record)
	}
	for r.pass = range suite.passes() {
		// Shuffling spreads the machine's slow spells over all cells.
		type ranks struct {
			transport, placement string
			p                    int
		}
		for _, group := range results.GroupBy(rand.Perm(len(suite.Experiments)), func(i int) ranks {
			return ranks{suite.Experiments[i].Transport, suite.Experiments[i].Placement, suite.Experiments[i].P}
		}) {
			if err := r.measureGroup(ctx, group); err != nil {
				return err
			}
		}
	}
	return nil
}

type suiteRun struct {
	*Harness
	Suite
	ledger
	visited func(results.Cell, error)
	pass    int
	counted []*Outcome
}

// measureGroup visits cells that can share one launch.
func (r *suiteRun) measureGroup(ctx context.Context, cells []int) (err error) {
	first := r.Experiments[cells[0]]
	v := &visit{suiteRun: r, workers: r.newCrew(first.Transport, first.P)}
	defer func() { err = errors.Join(err, v.workers.close()) }()
	for _, v.cell = range cells {
		v.Experiment = r.Experiments[v.cell]
		failure := v.measure(ctx)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(failure, errNotSaved):
			return failure
		case errors.Is(failure, launch.ErrAllocationLost), errors.Is(failure, launch.ErrWorkerLost):
			return fmt.Errorf("%v: %w", v.Cell, failure)
		case failure != nil:
			if err := r.append(results.Record{Failure: &results.Failure{Cell: v.cell, Launch: r.launch(), Error: failure.Error()}}); err != nil {
				return err
			}
		}
		r.visited(v.Cell, failure)
	}
	return nil
}

// launch numbers the launch. A launcher starts the ranks once.
func (r *suiteRun) launch() int {
	if launch.Allocation() != nil {
		return 0
	}
	return r.pass
}
