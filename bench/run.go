package bench

import (
	"context"
	"errors"
	"fmt"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// sampleSeconds is spent on the repetitions of one sample.
const sampleSeconds = 0.01

// An Outcome is one verified run of a cell.
type Outcome struct {
	results.Check
	// Time is that of one execution of the timed region: the mean over the Repetitions. On sim it is virtual.
	Time        float64
	Repetitions int
	// Sequential is the virtual time of the kernel's sequential program on the same machine. It is set on sim, unless
	// the kernel has no speed-up.
	Sequential *float64
	// Observations has the counts, and whatever else the experiment's options asked for.
	launch.Observations
}

// Run counts, times and verifies one cell. Each observer gets an execution of its own, so that none slows the timed
// one.
func (h *Harness) Run(ctx context.Context, e Experiment) (outcome Outcome, err error) {
	workers := h.newWorkers(e.Transport, e.P)
	defer func() { err = errors.Join(err, workers.close()) }()
	if outcome, err = workers.count(ctx, e); err != nil {
		return outcome, err
	}
	plain := e.Options
	plain.Trace, plain.Profile = false, false
	if e.Simulated() {
		if outcome.Sequential, err = workers.sequentialTime(ctx, e); err != nil {
			return outcome, err
		}
	} else {
		const runSeconds = 5 * sampleSeconds
		timed, _, err := workers.measure(ctx, plain, sampleOf(e.Params, &outcome, runSeconds))
		if err != nil {
			return outcome, err
		}
		outcome.Time, outcome.Repetitions = timed[0].Seconds, timed[0].Repetitions
	}
	if e.Options.Trace {
		traced := plain
		traced.Trace = true
		_, seen, err := workers.measure(ctx, traced, task{Params: e.Params})
		if err != nil {
			return outcome, err
		}
		outcome.Trace = seen.Trace
	}
	if e.Options.Profile {
		// The profiler samples 100 times a second.
		const profileSeconds, parts = 2.0, 20
		plain.Profile = true
		tasks := []task{{Params: e.Params, Seconds: profileSeconds / parts}}
		for len(tasks) < parts && float64(len(tasks))*2*outcome.Time < profileSeconds {
			tasks = append(tasks, tasks[0])
		}
		_, seen, err := workers.measure(ctx, plain, tasks...)
		outcome.Profile = seen.Profile
		return outcome, err
	}
	return outcome, nil
}

// sequentialTime simulates the kernel's sequential program. A kernel with none has its sequential work priced.
func (w *workerGroup) sequentialTime(ctx context.Context, e Experiment) (*float64, error) {
	kernel := w.kernelOf(e.Params)
	if baseline, exists := baselineOf(kernel, e); exists {
		timed, _, err := w.measure(ctx, baseline.Options, task{Params: baseline.Params})
		if err != nil {
			return nil, fmt.Errorf("the sequential program: %w", err)
		}
		return &timed[0].Seconds, nil
	}
	if !hasSpeedUp(kernel) || kernel.Work == nil || e.Options.Machine == nil {
		return nil, nil
	}
	return new(computeTime(e.Options.Machine, kernel.Work(e.Params))), nil
}

func computeTime(m *models.Machine, works []models.Work) (time float64) {
	for _, work := range works {
		time += m.Compute(work)
	}
	return time
}

// count executes the cell once, with the counters on.
func (w *workerGroup) count(ctx context.Context, e Experiment) (Outcome, error) {
	options := e.Options
	options.Count, options.Trace, options.Profile = true, false, false
	measured, seen, err := w.measure(ctx, options, task{Params: e.Params})
	if err != nil {
		return Outcome{}, err
	}
	layout := w.running.Layout(options)
	outcome := Outcome{Time: measured[0].Seconds, Repetitions: 1, Observations: seen, Check: results.Check{
		Answer: measured[0].Answer,
		Counts: results.Counts{
			Messages: seen.Counts.Messages, Words: seen.Counts.Words, Hops: seen.Counts.Hops,
		},
		Operations:     operations(w.kernelOf(e.Params), e.Params),
		Oversubscribed: layout.Oversubscribed && !e.Simulated(),
	}}
	if runners.Named(e.Runner).Supersteps {
		work, h, s := seen.Counts.Supersteps.Totals()
		outcome.Check.Counts.W, outcome.Check.Counts.H, outcome.Check.Counts.S = &work, &h, &s
	}
	if run := seen.Simulation; run != nil && run.Time > 0 {
		outcome.Utilisation = new(run.Sequential / run.Time / float64(e.P))
	}
	if launch.Allocation() != nil {
		outcome.Hosts = layout.Hosts
	}
	return outcome, nil
}

// operations returns the sequential program's work, or 0 if the kernel does not say.
func operations(kernel kernels.Kernel, params kernels.Params) float64 {
	if kernel.Work == nil {
		return 0
	}
	return models.Superstep{Work: kernel.Work(params)}.W()
}
