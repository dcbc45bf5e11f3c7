package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// DefaultSamples is the number of samples of each cell, unless the user asks for another.
const DefaultSamples = 12

// A Suite is a planned run.
type Suite struct {
	Experiments []Experiment
	Samples     int
	// Saved, if set, is written to the result file before the first sample.
	Saved *Forecasts
	// NoGather leaves the cores wherever a virtual machine's host puts them.
	NoGather bool
	// FullSpeed has each sample wait until no other guest of that host slows the cores.
	FullSpeed bool
}

// passes returns the number of times that a run goes round its cells, each time with new workers. A machine's slow
// spells last for seconds, so samples that follow each other say little more than one.
func (s Suite) passes() int {
	const most = 24
	return min(s.Samples, most)
}

// Stages returns the number of times that Measure reports progress.
func (s Suite) Stages() int { return s.passes() * len(s.Experiments) }

// Visits returns the number of times that Measure reports progress.
//
// Deprecated: Use Stages.
func (s Suite) Visits() int { return s.Stages() }

// Header starts the suite's result file.
func (s Suite) Header(label string, command []string) results.Header {
	header := results.Header{
		Label: label, Started: time.Now().Truncate(time.Second), Command: command, Environment: Environment(),
		Samples: s.Samples, Launches: s.passes(),
	}
	if launch.Allocation() != nil {
		header.Launches = 1
	}
	if s.Saved != nil {
		header.Saved = &s.Saved.SavedMachine
	}
	for _, e := range s.Experiments {
		header.Plan = append(header.Plan, e.Cell)
		if e.Simulated() && header.Simulated == nil {
			header.Simulated = e.Options.Machine
		}
	}
	return header
}

// A recorder appends to the result file, and knows what it holds of each cell.
type recorder struct {
	file  *results.File
	cells []tally
}

type tally struct {
	samples, calibrations int
	checked, failed       bool
	// slow marks the predictions that took long.
	slow [len(predictions)]bool
}

// errNotSaved marks a failure of the file, which ends the run: going on would lose what is measured.
var errNotSaved = errors.New("cannot save the results")

func (r *recorder) append(record results.Record) error {
	if err := r.file.Append(record); err != nil {
		return fmt.Errorf("%w: %w", errNotSaved, err)
	}
	r.note(record)
	return nil
}

func (r *recorder) note(record results.Record) {
	switch {
	case record.Sample != nil:
		r.cells[record.Sample.Cell].samples++
	case record.Calibration != nil:
		r.cells[record.Calibration.Cell].calibrations++
	case record.Check != nil:
		r.cells[record.Check.Cell].checked = true
	case record.Failure != nil:
		r.cells[record.Failure.Cell].failed = true
	}
}

// Measure appends to the file whatever it lacks of the suite, and calls progress after each pass's samples of a cell,
// with the cell's failure if it had one. A failed cell is recorded and the rest go on. The run ends early, and can be
// resumed, only if the context ends, a rank is lost or the file cannot be written.
func (h *Harness) Measure(
	ctx context.Context, suite Suite, file *results.File, progress func(results.Cell, error),
) error {
	r := &suiteRun{Harness: h, Suite: suite, progress: progress, counted: make([]*Outcome, len(suite.Experiments))}
	r.recorder = recorder{file, make([]tally, len(suite.Experiments))}
	for _, record := range file.Run().Records {
		r.note(record)
	}
	if err := r.saveForecasts(); err != nil {
		return err
	}
	if near, fullSpeed, watched := suite.conditions(); watched {
		r.cores = watchCores(ctx, near, fullSpeed, h.Estimate(suite, file.Run().Records...))
	}
	err := r.measurePasses(ctx)
	if err == nil || errors.Is(err, errNotSaved) {
		return err
	}
	reason := err.Error()
	if ctx.Err() != nil {
		reason = "interrupted"
	}
	return errors.Join(err, r.append(results.Record{Stop: &results.Stop{Reason: reason}}))
}

// saveForecasts writes them only to a file with no samples and no forecasts, so that none is made after the event.
func (r *suiteRun) saveForecasts() error {
	if r.Saved == nil || slices.ContainsFunc(r.file.Run().Records, func(record results.Record) bool {
		return record.Sample != nil || record.Forecast != nil
	}) {
		return nil
	}
	records := make([]results.Record, len(r.Saved.Cells))
	for i := range records {
		records[i].Forecast = &r.Saved.Cells[i]
	}
	return r.file.Append(records...)
}

func (r *suiteRun) measurePasses(ctx context.Context) error {
	for r.pass = range r.passes() {
		// Shuffling spreads the machine's slow spells over all cells.
		type ranks struct {
			transport, placement string
			p                    int
		}
		for _, group := range results.GroupBy(rand.Perm(len(r.Experiments)), func(i int) ranks {
			return ranks{r.Experiments[i].Transport, r.Experiments[i].Placement, r.Experiments[i].P}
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
	recorder
	progress func(results.Cell, error)
	pass     int
	counted  []*Outcome
	cores    *coreWatch
}

// measureGroup measures cells that can share one launch.
func (r *suiteRun) measureGroup(ctx context.Context, cells []int) (err error) {
	first := r.Experiments[cells[0]]
	c := &cellRun{suiteRun: r, workers: r.newWorkers(first.Transport, first.P)}
	if c.workers.longLived = true; !first.Simulated() {
		c.workers.cores = r.cores
	}
	defer func() { err = errors.Join(err, c.workers.close()) }()
	const patience = 10 * time.Second
	predicted := time.Now()
	for _, c.cell = range cells {
		c.Experiment = r.Experiments[c.cell]
		failure := c.measure(ctx)
		if err := c.noteFailure(ctx, failure); err != nil {
			return err
		}
		if r.progress(c.Cell, failure); time.Since(predicted) > patience {
			if err := c.predictPending(ctx); err != nil {
				return err
			}
			predicted = time.Now()
		}
	}
	return c.predictPending(ctx)
}

// predictPending makes and saves the calibrations that have been put off.
func (r *cellRun) predictPending(ctx context.Context) error {
	// Left to itself, the collector would clear up after them during the next samples.
	defer runtime.GC()
	for _, p := range r.pending {
		if r.cell, r.Experiment = p.cell, r.Experiments[p.cell]; r.cells[p.cell].failed {
			continue
		}
		c, failure := p.predict(ctx, p.probes, &r.cells[p.cell])
		if failure == nil {
			failure = r.saveCalibration(c)
		}
		if err := r.noteFailure(ctx, failure); err != nil {
			return err
		}
		if failure != nil {
			r.progress(r.Cell, failure)
		}
	}
	r.pending = nil
	return nil
}

// noteFailure records the present cell's failure, if it had one. It returns an error only if the run must end.
func (r *cellRun) noteFailure(ctx context.Context, failure error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case failure == nil, errors.Is(failure, errNotSaved):
		return failure
	case errors.Is(failure, launch.ErrAllocationLost), errors.Is(failure, launch.ErrWorkerLost):
		return fmt.Errorf("%v: %w", r.Cell, failure)
	}
	return r.append(results.Record{Failure: &results.Failure{Cell: r.cell, Launch: r.launch(), Error: failure.Error()}})
}

// launch numbers the launch. A launcher starts the ranks once.
func (r *suiteRun) launch() int {
	if launch.Allocation() != nil {
		return 0
	}
	return r.pass
}
