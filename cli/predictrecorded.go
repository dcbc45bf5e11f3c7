package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/goal"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// useFor resolves the machine for a file that fixes the number of ranks.
func (p *predictor) useFor(path string, ranks int, request machineflags.Request) (predict.Target, error) {
	if request.P != 0 && request.P != ranks {
		return predict.Target{}, usage.Errorf("%s has %d ranks, which --p %d cannot change: leave it out", path, ranks, request.P)
	}
	request.P = ranks
	target, statement, err := p.use(request)
	p.say(statement...)
	return target, err
}

func (p *predictor) priceGoal() error {
	request, err := p.single("--goal")
	if err != nil {
		return err
	}
	request.MessagesOnly = true
	if err := p.machine.Require(machineflags.LogGP, "--goal"); err != nil {
		return err
	}
	// A mistake in the flags is reported before a long file is read.
	if _, _, err := p.resolve(request); err != nil {
		return err
	}
	schedule, err := readInput(p.goal, goal.Read)
	if err != nil {
		return err
	}
	target, err := p.useFor(p.goal, schedule.Ranks(), request)
	if err != nil {
		return err
	}
	finish, err := schedule.Finish(p.command.Context(), target.Machine)
	if err != nil {
		return fmt.Errorf("%s: %w", p.goal, err)
	}
	prediction := target.Scheduled(finish)
	p.output.Predictions = append(p.output.Predictions, prediction)
	p.tabulateFinish(target, prediction)
	return nil
}

func (p *predictor) tabulateFinish(target predict.Target, prediction predict.Prediction) {
	show := func(time float64) table.Cell {
		if target.Machine.Abstract && time < 1e15 {
			return table.Number(time, fmt.Sprintf("%.15g", time))
		}
		return machineTime(target, time)
	}
	finish := prediction.Finish
	t := table.Table{Columns: table.Right("rank", "finish"),
		Title: fmt.Sprintf("%s finishes at %s, on rank %d", p.goal, show(prediction.Time).Text, slices.Index(finish, prediction.Time))}
	const shownRanks = 32
	if len(finish) > shownRanks && p.format.name != "csv" {
		t.Notes = []string{fmt.Sprintf("The first %d ranks of %d: --format csv or json gives all.", shownRanks, len(finish))}
		finish = finish[:shownRanks]
	}
	for rank, time := range finish {
		t.Add(table.Count(rank), show(time))
	}
	p.tables = append(p.tables, t)
}

func (p *predictor) priceTrace() error {
	request, err := p.single("--trace")
	if err != nil {
		return err
	}
	recorded, err := readInput(p.trace, trace.Read)
	if err != nil {
		return err
	}
	request.Runner, request.Model = cmp.Or(request.Runner, recorded.Runner), machineflags.Link
	target, err := p.useFor(p.trace, len(recorded.Ranks), request)
	if err != nil {
		return err
	}
	_, run, err := recorded.Predict(p.command.Context(), target.Machine, target.Model)
	if err != nil {
		return fmt.Errorf("%s: %w", p.trace, err)
	}
	prediction := target.Simulated(run)
	prediction.Warnings = target.OutsideTrace(recorded, run.Time)
	p.output.Predictions = append(p.output.Predictions, prediction)
	p.warnOfRanges()
	p.tables = append(p.tables, predictTable(cmp.Or(recorded.Label, p.trace)+": "+costTitle(target), p.output.Predictions,
		slices.Concat(priceColumns(target, false), splitColumns(target)), false))
	return nil
}
