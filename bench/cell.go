package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// A cellRun takes one pass's samples of a cell, each beside the probes that will predict it.
type cellRun struct {
	*suiteRun
	workers *workerGroup
	// classic is what bspbench measured on this launch.
	classic *models.Machine

	// pending has the calibrations of this and earlier cells of the launch.
	pending []pendingCalibration

	cell int
	Experiment
}

func (r *cellRun) measure(ctx context.Context) error {
	done := &r.cells[r.cell]
	due := (r.pass + 1) * r.Samples / r.passes()
	calibrations := calibrationsFor(r.Experiment, due)
	if r.Simulated() {
		// Virtual time repeats exactly.
		due, calibrations = 1, 1
	}
	if done.failed || done.samples >= due && done.calibrations >= calibrations {
		return nil
	}
	counted, err := r.check(ctx)
	if err != nil {
		return err
	}
	p := predictor{kernel: r.kernelOf(r.Params), params: r.Params, counts: counted.Observations.Counts}
	if r.Simulated() {
		return r.simulated(ctx, p, counted)
	}
	if done.calibrations < calibrations {
		if err := r.calibrated(ctx, p, calibrations, due); err != nil {
			return err
		}
	}
	return r.sampleUpTo(ctx, due)
}

// calibrationsFor returns how many of so many samples get probes beside them. Where ranks outnumber the cores the
// probes are slow, and on one rank they say little, so there it is every third.
func calibrationsFor(e Experiment, samples int) int {
	switch {
	case e.Runner == kernels.Sequential:
		return 0
	case e.P == 1 || e.sharesCores():
		return (samples + 2) / 3
	}
	return samples
}

// sharesCores says so before the ranks are started. A launcher is taken to have given each a core.
func (e Experiment) sharesCores() bool { return launch.Allocation() == nil && e.P > cores.Available() }

// check counts the cell, once in a run, and records its answer.
func (r *cellRun) check(ctx context.Context) (*Outcome, error) {
	if r.counted[r.cell] == nil {
		outcome, err := r.workers.count(ctx, r.Experiment)
		if err != nil {
			return nil, err
		}
		outcome.Cell, r.counted[r.cell] = r.cell, &outcome
	}
	if r.cells[r.cell].checked {
		return r.counted[r.cell], nil
	}
	return r.counted[r.cell], r.append(results.Record{Check: &r.counted[r.cell].Check})
}

// sampleUpTo takes samples until the cell has so many.
func (r *cellRun) sampleUpTo(ctx context.Context, due int) error {
	for r.cells[r.cell].samples < due {
		timed, _, err := r.workers.measure(ctx, r.Options, sampleOf(r.Params, r.counted[r.cell], sampleSeconds))
		if err != nil {
			return err
		}
		if err := r.saveSample(timed[0]); err != nil {
			return err
		}
	}
	return nil
}

func (r *cellRun) saveSample(m measurement) error {
	sample := results.Sample{
		Cell: r.cell, Launch: r.launch(), Seconds: m.Seconds, Repetitions: m.Repetitions, Disturbed: m.Disturbed,
	}
	return r.append(results.Record{Sample: &sample})
}

func (r *cellRun) saveCalibration(c results.Calibration) error {
	c.Cell, c.Launch = r.cell, r.launch()
	return r.append(results.Record{Calibration: &c})
}

// simulated sets the formulas beside the virtual time, on the same machine.
func (r *cellRun) simulated(ctx context.Context, p predictor, counted *Outcome) error {
	if r.cells[r.cell].samples == 0 {
		if err := r.saveSample(measurement{Seconds: counted.Time, Repetitions: 1}); err != nil {
			return err
		}
	}
	if p.classic, p.machine = r.Options.Machine, r.Options.Machine; p.machine == nil {
		return r.saveCalibration(results.Calibration{})
	}
	c, err := p.formulas(ctx)
	if err != nil {
		return err
	}
	return r.saveCalibration(c)
}

// calibrated goes on until the cell has so many calibrations, each from the probes beside one of so many samples.
func (r *cellRun) calibrated(ctx context.Context, p predictor, calibrations, samples int) (err error) {
	if p.classic, err = r.textbook(ctx); err != nil {
		return err
	}
	probes := r.calibrationFor(r.Experiment, r.workers.running.Layout(r.Options), p.counts)
	if saved := r.Saved.machineOf(r.cell); saved != nil {
		p.saved = predict.Specialise(saved, p.kernel, r.Params, probes.traffics[0])
	}
	for done := r.cells[r.cell].calibrations; done < calibrations; done++ {
		beside := *probes
		beside.observations = observations{}
		if err := r.sampleAndProbe(ctx, &beside, r.cells[r.cell].samples < samples); err != nil {
			return err
		}
		r.pending = append(r.pending, pendingCalibration{r.cell, p, &beside})
	}
	return nil
}

// A pendingCalibration has the probes from which a cell's predictions are still to be made. Making them at once would
// leave the workers idle, and the next sample would then start on cores that have gone cold.
type pendingCalibration struct {
	cell int
	predictor
	probes *calibration
}

// sampleAndProbe takes a sample and then the probes. A long sample is also preceded by probes, since the machine may
// change meanwhile. A resumed run may need only the probes.
func (r *cellRun) sampleAndProbe(ctx context.Context, probes *calibration, sampling bool) error {
	tasks := probes.tasks()
	sample := sampleOf(r.Params, r.counted[r.cell], sampleSeconds)
	sample.Delayed = true
	if memory := r.kernelOf(r.Params).Memory; memory != nil {
		sample.Bytes = int(memory(r.Params)) / r.P
	}
	switch {
	case !sampling:
	case r.counted[r.cell].Time > sampleSeconds:
		tasks = slices.Concat(tasks, []task{sample}, tasks)
	default:
		tasks = slices.Insert(tasks, 0, sample)
	}
	err := probes.observe(ctx, r.workers, r.Options, tasks)
	for _, m := range probes.observations[sample] {
		err = errors.Join(err, r.saveSample(m))
	}
	return err
}

// textbook runs bspbench on the cell's network. The plain network's figures are recorded, and serve the whole launch.
func (r *cellRun) textbook(ctx context.Context) (*models.Machine, error) {
	options := plainNetwork(r.Options)
	if r.classic == nil {
		probe, err := r.workers.bspbench(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("measuring r, g and l: %w", err)
		}
		r.classic = &probe.Machine
		if err := r.append(results.Record{Probe: &probe}); err != nil {
			return nil, err
		}
	}
	if r.Options == options || !runners.Named(r.Runner).Supersteps {
		return r.classic, r.workers.start(ctx)
	}
	probe, err := r.workers.bspbench(ctx, r.Options)
	return &probe.Machine, err
}

// plainNetwork returns the options for the same ranks with no topology and no delay.
func plainNetwork(options launch.Options) launch.Options {
	return launch.Options{P: options.P, Placement: options.Placement, Timeout: options.Timeout}
}

// calibrationFor chooses the probes for a cell from what it was counted to do.
func (h *Harness) calibrationFor(e Experiment, layout launch.Layout, counts *models.Counts) *calibration {
	c := &calibration{
		runner: runners.Named(e.Runner), options: e.Options, layout: layout, observations: observations{},
		steps:    h.stepTasks(e.Params, counts.Work),
		traffics: []models.Traffic{predict.TrafficOf(counts, e.P, layout.Oversubscribed)},
	}
	if e.P == 1 {
		c.traffics[0].Rounds = predict.MostRounds
		return c
	}
	program, _ := h.kernelOf(e.Params).Program(e.Runner) // The cell is settled.
	c.sizes, c.inPlace = typicalSizes(counts.Sizes), program.InPlace
	c.creates = counts.Creations > 0 && c.runner.Creates
	for _, work := range counts.Work {
		c.largestSet = max(c.largestSet, work.Bytes)
	}
	if c.runner.Interprets && !slices.Contains(c.sizes, 1) {
		c.sizes = slices.Insert(c.sizes, 0, 1)
	}
	return c
}
