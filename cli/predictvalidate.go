package cli

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

func (p *predictor) validator() (v predict.Validator, err error) {
	if _, err := p.machines.ChooseModel(machineflags.Link); err != nil {
		return v, err
	}
	machines, err := p.machineSources(nil)
	switch {
	case err != nil:
		return v, err
	case len(machines) > 1 || max(len(p.cells.ps), len(p.cells.runners), len(p.cells.variants)) > 1:
		return v, usage.Errorf("--validate checks one machine, with one --p, --runner and --variant: give no lists")
	case p.given("variant") && (p.given("algorithm") || p.given("mpi-library")):
		return v, usage.Errorf("--variant prices a kernel, to which --algorithm and --mpi-library do not apply")
	}
	v = predict.Validator{Machine: machines[0], Kernels: p.kernels,
		Ranks: firstOf(p.cells.ps), Runner: firstOf(p.cells.runners), Variant: firstOf(p.cells.variants)}
	v.Replayer, err = p.replayer()
	return v, err
}

func (p *predictor) validateFiles() error {
	v, err := p.validator()
	if err != nil {
		return err
	}
	p.grid = &predict.Grid{}
	for _, path := range p.validate {
		found, err := readInput(path, formats.Read)
		if err != nil {
			return err
		}
		validations, err := v.File(p.command.Context(), path, found, p.grid)
		if err != nil {
			return err
		}
		p.output.Validations = append(p.output.Validations, validations...)
	}
	collectives := slices.ContainsFunc(p.grid.Points, func(r predict.Point) bool { return r.Message == nil })
	for _, flag := range []string{"variant", "algorithm", "mpi-library"} {
		if p.given(flag) && !collectives {
			return usage.Errorf("--%s does not apply to a ping-pong", flag)
		}
	}
	p.say(statementsOf(p.grid)...)
	p.tabulateValidations()
	return nil
}

func (p *predictor) tabulateValidations() {
	for _, v := range p.output.Validations {
		t := table.Table{Title: fmt.Sprintf("%s (%s) against %s", v.Title, v.File, v.Against),
			Columns: table.Right("bytes", "measured", "predicted", "error")}
		if v.Rows[0].Algorithm != "" {
			t.Columns = append(t.Columns, table.Column{Name: "algorithm"})
		}
		for _, row := range v.Rows {
			t.Add([]table.Cell{table.Count(row.Bytes), table.Seconds(row.Measured), table.Seconds(row.Predicted),
				table.SignedPercent(row.Error), table.Text(row.Algorithm)}[:len(t.Columns)]...)
		}
		t.Notes = []string{"Error " + accuracyPhrase(v.Accuracy, "row")}
		p.tables = append(p.tables, t)
	}
}

func accuracyPhrase(a predict.Accuracy, what string) string {
	if a.Points != 1 {
		what += "s"
	}
	return fmt.Sprintf("over %d %s: median %s, 90th percentile %s, worst %s.",
		a.Points, what, table.Percent(a.Median).Text, table.Percent(a.P90).Text, table.Percent(a.Worst).Text)
}

// fitLink sums a latency table up in a few straight pieces, and tests the link on alternate rows.
func (p *predictor) fitLink(path string, found *formats.Measurements) error {
	if err := p.allowOnly("a latency table", "fit", false); err != nil {
		return err
	}
	points := found.LinkPoints()
	alternate, err := predict.ValidateLinkFit(points)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	machine := &found.Machines[0]
	machine.Name, machine.Source, machine.P = path, found.Format, 2
	setup := &predict.Setup{Target: predict.Target{Machine: machine, Model: machineflags.Link}}
	p.grid = &predict.Grid{Machines: []*predict.Setup{setup}}
	pieces := table.Table{Title: path + " in a few straight pieces",
		Columns: table.Right("from bytes", "latency", "rate"),
		Notes:   []string{"As a --machine, the link passes through every row."}}
	for _, piece := range fit.Pieces(points) {
		pieces.Add(table.Count(piece.From), table.Seconds(piece.Fixed), table.Rate(1/piece.Slope, "B/s"))
	}
	for _, warning := range found.Warnings {
		p.grid.Warnings = append(p.grid.Warnings, path+": "+warning)
	}
	p.tables = append(p.tables, pieces)
	p.output.Validations = []predict.TableValidation{
		{File: path, Title: "Alternate rows", Against: "a link through the others", Validation: alternate},
	}
	p.tabulateValidations()
	return nil
}
