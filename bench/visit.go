package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// A visit takes one pass's samples of a cell, each beside the probes that will predict it.
type visit struct {
	*suiteRun
	workers *crew
	// classic is what bspbench measured on this launch.
	classic *models.Machine

	cell int
	Experiment
}

func (v *visit) measure(ctx context.Context) error {
	done := &v.cells[v.cell]
	due := (v.pass + 1) * v.Samples / v.passes()
	calibrations := due
	switch {
	case v.Simulated():
		// Virtual time repeats exactly.
		due, calibrations = 1, 1
	case v.Runner == kernels.Sequential:
		calibrations = 0
	}
	if done.failed || done.samples >= due && done.calibrations >= calibrations {
		return nil
	}
	counted, err := v.check(ctx)
	if err != nil {
		return err
	}
	f := forecast{kernel: v.kernelOf(v.Params), params: v.Params, counted: counted.Observations.Counts.Supersteps}
	switch {
	case v.Simulated():
		return v.simulated(f, counted)
	case calibrations == 0:
		return v.sampleUpTo(ctx, due)
	}
	return v.calibrated(ctx, f, counted.Observations.Counts, due)
}

// check counts the cell, once in a run, and records its answer.
func (v *visit) check(ctx context.Context) (*Outcome, error) {
	if v.counted[v.cell] == nil {
		outcome, err := v.workers.count(ctx, v.Experiment)
		if err != nil {
			return nil, err
		}
		outcome.Cell, v.counted[v.cell] = v.cell, &outcome
	}
	if v.cells[v.cell].checked {
		return v.counted[v.cell], nil
	}
	return v.counted[v.cell], v.append(results.Record{Check: &v.counted[v.cell].Check})
}

// sampleUpTo takes samples until the cell has so many.
func (v *visit) sampleUpTo(ctx context.Context, due int) error {
	for v.cells[v.cell].samples < due {
		timed, _, err := v.workers.measure(ctx, v.Options, task{Params: v.Params, Seconds: sampleSeconds})
		if err != nil {
			return err
		}
		if err := v.saveSample(timed[0].Seconds, timed[0].Repetitions); err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) saveSample(seconds float64, repetitions int) error {
	return v.append(results.Record{Sample: &results.Sample{Cell: v.cell, Launch: v.launch(), Seconds: seconds, Repetitions: repetitions}})
}

func (v *visit) saveCalibration(c results.Calibration) error {
	c.Cell, c.Launch = v.cell, v.launch()
	return v.append(results.Record{Calibration: &c})
}

// simulated sets the formulas beside the virtual time, on the same machine.
func (v *visit) simulated(f forecast, counted *Outcome) error {
	if v.cells[v.cell].samples == 0 {
		if err := v.saveSample(counted.Time, 1); err != nil {
			return err
		}
	}
	f.classic, f.machine = v.Options.Machine, v.Options.Machine
	return v.saveCalibration(f.formulas())
}

// calibrated gives each sample a calibration of its own, from the probes on either side of it.
func (v *visit) calibrated(ctx context.Context, f forecast, counts *models.Counts, due int) (err error) {
	if f.classic, err = v.textbook(ctx); err != nil {
		return err
	}
	probes, first := v.calibrationFor(v.Experiment, v.workers.workers.Layout(v.Options), counts), v.cells[v.cell].calibrations
	if err := probes.probe(ctx, v.workers); err != nil {
		return err
	}
	for sample := first; sample < due; sample++ {
		if err := v.sampleUpTo(ctx, sample+1); err != nil {
			return err
		}
		if err := probes.probe(ctx, v.workers); err != nil {
			return err
		}
	}
	return f.predictEach(ctx, probes, due-first, v.saveCalibration)
}

// textbook runs bspbench on the cell's network. The plain network's figures are recorded, and serve the whole launch.
func (v *visit) textbook(ctx context.Context) (*models.Machine, error) {
	options := launch.Options{P: v.P, Placement: v.Options.Placement, Timeout: v.Options.Timeout}
	if v.classic == nil {
		probe, err := v.workers.bspbench(ctx, options, passes)
		if err != nil {
			return nil, fmt.Errorf("measuring r, g and l: %w", err)
		}
		v.classic = &probe.Machine
		if err := v.append(results.Record{Probe: &probe}); err != nil {
			return nil, err
		}
	}
	if v.Options == options || v.Runner != "bsp" {
		return v.classic, v.workers.start(ctx)
	}
	probe, err := v.workers.bspbench(ctx, v.Options, 1)
	return &probe.Machine, err
}

// calibrationFor chooses the probes for a cell from what it was counted to do.
func (h *Harness) calibrationFor(e Experiment, layout launch.Layout, counts *models.Counts) *calibration {
	c := &calibration{runner: e.Runner, options: e.Options, layout: layout}
	c.steps = h.stepTasks(e.Params, counts.Work)
	if e.P > 1 {
		program, _ := h.kernelOf(e.Params).Program(e.Runner) // The cell is settled.
		c.sizes, c.traffic = typicalSizes(counts.Sizes), trafficOf(counts, e.P, layout.Oversubscribed, program.InPlace)
		// The NG-machine's requests are short, and are not counted.
		if e.Runner == "ng" && !slices.Contains(c.sizes, 1) {
			c.sizes = slices.Insert(c.sizes, 0, 1)
		}
		c.creates = counts.Creations > 0 && e.Runner == "mpascal"
	}
	return c
}
