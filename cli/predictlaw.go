package cli

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/predict/law"
	"github.com/gongbench/gong/results/table"
)

// fitLaw finds the scaling law of timings.
func (p *predictor) fitLaw(fitting predict.Fitting) error {
	err := p.allowOnly("a law: name the --kernel or --formula to fit",
		"fit n terms best isoefficiency"+timingFlags+sweepFlags, false)
	if err != nil {
		return err
	}
	sweep, err := p.newSweep()
	if err != nil {
		return err
	}
	if err := p.refuseIdleSizes(nil); err != nil {
		return err
	}
	if p.grid, p.output.LawFit, err = fitting.Law(p.command.Context(), sweep); err != nil {
		return err
	}
	p.output.Law = p.output.LawFit.Formula
	return p.tabulateAfterFit(lawTable(p.output.LawFit, fitting))
}

func lawTable(found *law.Law, fitting predict.Fitting) table.Table {
	show, unit := fittedTime(fitting), "seconds"
	if fitting.Unitless() {
		unit = "the file's unit"
	}
	t := table.Table{Title: "The law of " + fitting.Name, Columns: slices.Concat(table.Right("n", "p"), fitColumns)}
	skipped := 0
	if found.Points[0].N == 0 {
		skipped = 1
	}
	t.Columns = t.Columns[skipped:]
	for _, at := range found.Points {
		sizes := []table.Cell{shortCount(at.N), shortCount(at.P)}
		t.Add(append(sizes[skipped:], fitCells(show, at.Used, at.Measured, at.Fitted, at.HeldOut)...)...)
	}
	accuracy := func(a law.Accuracy) predict.Accuracy {
		return predict.Accuracy{Points: a.Count, Median: a.Median, P90: a.P90, Worst: a.Worst}
	}
	var larger *predict.Accuracy
	if found.Larger != nil {
		larger = new(accuracy(*found.Larger))
	}
	t.Notes = append([]string{fmt.Sprintf("In %s, time = %s", unit, found.Formula)},
		accuracyNotes(accuracy(found.HeldOut), larger)...)
	return t
}

// fitTraces extrapolates traces at several p.
func (p *predictor) fitTraces() error {
	replayer, err := p.replayer()
	if err != nil {
		return err
	}
	asRecorded := !p.machines.Describes()
	if asRecorded && len(p.whatIfs) > 0 {
		return usage.Errorf("--what-if needs a machine to change: give one with --machine")
	}
	err = p.sweepMachines(machineflags.Link, nil, func(sweep *predict.Sweep, _ string) error {
		traces := make([]predict.Subject, len(p.fits))
		for i, path := range p.fits {
			if traces[i], err = p.openTrace(replayer, path); err != nil {
				return fmt.Errorf("--fit takes one table, or several traces: %w", err)
			}
		}
		subject, err := predict.ScalingSubject(traces, asRecorded)
		if len(sweep.Ranks) > 0 {
			subject.Ranks = sweep.Ranks
		}
		if sweep.Subjects = []predict.Subject{subject}; asRecorded {
			sweep.Machines = []predict.MachineSource{predict.AsRecorded()}
		}
		if err != nil {
			return err
		}
		return p.useRunner(sweep.Subjects, "--fit")
	})
	if err == nil {
		terms := p.grid.Points[0].Terms
		p.output.Law = terms[0].Numbers + " + " + terms[1].Numbers
	}
	return err
}

// tracesTable shows what a point was extrapolated from.
func (p *predictor) tracesTable(r *predict.Point) table.Table {
	t := table.Table{Title: "The traces behind " + p.nameOf(r),
		Columns: slices.Concat(table.Left("trace"), table.Right("p", "work", "communication", "time")),
		Notes:   []string{"Work is the time on a network that costs nothing, and communication is the rest."}}
	for _, trace := range r.Traces {
		t.Add(table.Text(trace.Trace), shortCount(trace.P), machineTime(r, trace.Work),
			machineTime(r, trace.Communication), machineTime(r, trace.Work+trace.Communication))
	}
	for _, term := range r.Terms {
		t.Notes = append(t.Notes, fmt.Sprintf("%s = %s", term.Name, term.Numbers))
	}
	return t
}
