package bench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
)

// Forecasts are the times of a suite's cells as predicted from a saved machine, before any is measured.
type Forecasts struct {
	results.SavedMachine
	Cells []results.Forecast
	// machines has the saved parameters of each cell that has a forecast.
	machines map[int]*models.Machine
}

func (f *Forecasts) machineOf(cell int) *models.Machine {
	if f == nil {
		return nil
	}
	return f.machines[cell]
}

// probedHere returns the record of the saved machine's probe, or nil if it has none or was made on other cores.
func (f *Forecasts) probedHere() *models.Probed {
	for cell := 0; f != nil && cell < len(f.Cells); cell++ {
		if probed := f.machineOf(f.Cells[cell].Cell).Probed; probed != nil {
			if here := predict.Here(); probed.CPU == here.CPU && probed.Cores == here.Cores {
				return probed
			}
		}
	}
	return nil
}

func (f *Forecasts) warn(warnings ...string) { f.Warnings = distinct(append(f.Warnings, warnings...)) }

// A MachineSource returns the saved machine for a cell's runner, transport and p, with any warnings. If it lacks the
// transport, it returns the machine of another.
type MachineSource func(results.Cell) (*models.Machine, []string, error)

// Forecast predicts every parallel cell of the suite that runs by the clock, from the named file's machines.
func (h *Harness) Forecast(ctx context.Context, suite Suite, file string, source MachineSource) (*Forecasts, error) {
	f := &Forecasts{SavedMachine: results.SavedMachine{File: file}, machines: map[int]*models.Machine{}}
	for i, e := range suite.Experiments {
		if !e.forecastable() {
			continue
		}
		m, warnings, err := source(e.Cell)
		switch {
		case err != nil:
			return nil, err
		case m.Abstract || m.Link == nil:
			return nil, usage.Errorf("%s has no link in seconds, so it cannot forecast a real run: "+
				"save one with gong probe --out", file)
		}
		if f.warn(predict.Differences(m, "")...); !m.Computes() {
			f.warn(file + " has no compute rate, so the forecasts are of communication only")
		}
		m, reason := onNetwork(m, e)
		if reason != "" {
			f.warn(reason)
			continue
		}
		f.warn(warnings...)
		f.add(ctx, i, h.kernelOf(e.Params), e, m)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	f.warn(suite.unlike(f.probedHere())...)
	return f, nil
}

// unlike warns if the suite is not to find the cores as the probe did. A probe that could not read them says nothing.
func (s Suite) unlike(probed *models.Probed) []string {
	switch {
	case probed == nil || probed.CoreDistance == 0:
	case s.NoGather:
		return []string{"the machine was probed without --no-gather, so its forecasts may be too fast"}
	case s.FullSpeed && !probed.FullSpeed:
		return []string{"the machine was probed without --full-speed, so its forecasts may be too slow"}
	}
	return nil
}

func (e Experiment) forecastable() bool { return !e.Simulated() && e.Runner != kernels.Sequential }

// add only warns of a failure, since a cell that cannot be forecast may still be measured.
func (f *Forecasts) add(ctx context.Context, cell int, kernel kernels.Kernel, e Experiment, m *models.Machine) {
	if e.Options.Timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, e.Options.Timeout)
		defer stop()
	}
	p, err := predict.Target{Machine: m, Model: "link"}.Forecast(ctx, kernel, e.Params)
	if err != nil {
		f.warn(fmt.Sprintf("%v has no forecast: %v", e.Cell, err))
		return
	}
	forecast := results.Forecast{Cell: cell, Seconds: p.Time, Method: p.Method}
	if p.Interval != nil {
		forecast.Interval = &[2]float64{p.Interval.Low, p.Interval.High}
	}
	for _, warning := range p.Warnings {
		f.warn(e.Kernel + ": " + warning)
	}
	if f.Cells, f.machines[cell] = append(f.Cells, forecast), m; m.Probed != nil {
		f.Probed = m.Probed.When
	}
}

// onNetwork returns the machine with the cell's topology and delay, or else why it cannot stand for the cell.
func onNetwork(m *models.Machine, e Experiment) (on *models.Machine, reason string) {
	half := e.Options.Delay.Seconds() / 2
	switch {
	case m.Transport != "" && m.Transport != e.Transport:
		return nil, fmt.Sprintf("%s: its cells have no forecast. Probe it with gong probe --transport %s",
			predict.Differences(&models.Machine{Transport: m.Transport}, e.Transport)[0], e.Transport)
	case m.Probed == nil && half == 0 && e.Topology == "":
		return m, ""
	case m.Link.Transmit != half && runners.Named(e.Runner).Supersteps:
		return nil, "a sync under another --delay than the probe's was not measured, so such cells have no forecast"
	}
	on = m.Clone()
	on.Link.Topology, on.Link.Congestion, on.Link.Transmit, on.Link.Process = e.Topology, e.Congestion, half, half
	return on, ""
}

// ProbePlan returns what must be probed for the suite's forecasts: each of its transports and p that has a cell with no
// added delay, and its runners and kernels.
func (s Suite) ProbePlan() ProbePlan {
	const launchesPerSample, patience = 3, 50 * time.Second
	plan := ProbePlan{Launches: min(DefaultLaunches, launchesPerSample*s.Samples), Patience: patience}
	plan.NoGather, plan.FullSpeed = s.NoGather, s.FullSpeed
	var delayed []Experiment
	for _, e := range s.Experiments {
		if !e.forecastable() {
			continue
		}
		plan.Runners, plan.Kernels = append(plan.Runners, e.Runner), append(plan.Kernels, e.Kernel)
		ranks := Experiment{Options: plainNetwork(e.Options)}
		if ranks.P, ranks.Transport, ranks.Placement = e.P, e.Transport, e.Placement; e.Delay > 0 {
			delayed = append(delayed, ranks)
		} else {
			plan.Experiments = append(plan.Experiments, ranks)
		}
	}
	for _, e := range delayed {
		if !slices.ContainsFunc(plan.Experiments, func(other Experiment) bool {
			return other.Transport == e.Transport
		}) {
			plan.Experiments = append(plan.Experiments, e)
		}
	}
	plan.Experiments = distinct(plan.Experiments)
	plan.Runners, plan.Kernels = distinct(plan.Runners), distinct(plan.Kernels)
	return plan
}

// ReadSaved returns the machines in a file of gong probe, or none if there is no such file.
func ReadSaved(path string) ([]models.Machine, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	saved, err := formats.Read(file)
	switch {
	case err != nil:
		return nil, usage.Errorf("cannot add to %s: %w", path, err)
	case len(saved.Machines) == 0 || saved.Machines[0].Transport == "":
		return nil, usage.Errorf("cannot add to %s: it was not saved by gong probe", path)
	}
	return saved.Machines, nil
}
