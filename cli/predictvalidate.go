package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// A validation sets predictions beside one of another tool's tables.
type validation struct {
	File  string `json:"file"`
	Title string `json:"title"`
	// Against says what was priced.
	Against string `json:"against"`
	predict.Validation
}

func (p *predictor) validateFiles() error {
	collectives := false
	for _, path := range p.validate {
		found, err := readInput(path, formats.Read)
		if err != nil {
			return err
		}
		tables := slices.DeleteFunc(found.Tables, func(t formats.Table) bool { return t.Operation == "" || len(t.Points) == 0 })
		if len(tables) == 0 {
			return usage.Errorf("%s: this %s output has no rows of a ping-pong, allreduce, allgather or broadcast to validate with", path, found.Format)
		}
		for _, warning := range found.Warnings {
			p.warn("%s: %s", path, warning)
		}
		for _, t := range tables {
			collectives = collectives || t.Operation != formats.PingPong
			if err := p.validateTable(path, t); err != nil {
				return err
			}
		}
	}
	if len(p.cells.variants) > 0 && !collectives {
		return usage.Errorf("--variant does not apply to a ping-pong")
	}
	p.warnOfRanges()
	p.tabulateValidations()
	return nil
}

func (p *predictor) validateTable(path string, t formats.Table) error {
	request, err := p.single("--validate")
	if err != nil {
		return err
	}
	request.Model, request.MessagesOnly, request.P = machineflags.Link, t.Operation != formats.Allreduce, cmp.Or(t.P, request.P)
	if t.Operation == formats.PingPong {
		request.P = max(2, request.P)
	} else if request.P == 0 {
		return usage.Errorf("%s does not say how many ranks ran it: add --p", path)
	}
	target, statement, err := p.use(request)
	switch {
	case err != nil:
		return err
	case target.Machine.Abstract && target.Machine.Rate == 0:
		return usage.Errorf("--validate needs a machine in real time: give --machine, times with a unit, or --r")
	case target.Machine.Name == path:
		p.warn("the machine was fitted to %s itself: --fit %[1]s gives its error on rows held out", path)
	}
	if len(p.output.Validations) == 0 {
		p.say(statement...)
	}
	v := validation{File: path, Title: t.Title, Against: "one message"}
	v.Validation, err = predict.Validate(t.Points, func(bytes float64) (float64, error) {
		prediction, err := p.priceRow(target, t.Operation, bytes)
		if err != nil {
			return 0, err
		}
		if c := prediction.Params; c != nil {
			v.Against = fmt.Sprintf("%s %s on %s, p = %d", c.Kernel, c.Variant, c.Runner, c.P)
		}
		p.output.Predictions = append(p.output.Predictions, prediction)
		return *prediction.Seconds, nil
	})
	p.output.Validations = append(p.output.Validations, v)
	return err
}

// priceRow prices an operation on so many bytes. A collective's are rounded up to whole words.
func (p *predictor) priceRow(target predict.Target, operation formats.Operation, bytes float64) (predict.Prediction, error) {
	ranks := target.Machine.P
	if operation == formats.PingPong {
		return target.Message(ranks, predict.Message{To: ranks - 1, Words: bytes / 8})
	}
	k, err := kernels.Find(p.kernels, map[formats.Operation]string{
		formats.Allreduce: "aggregate", formats.Allgather: "multibroadcast", formats.Broadcast: "broadcast",
	}[operation])
	if err != nil {
		return predict.Prediction{}, err
	}
	variant, err := only(p.cells.variants, "variant", "--validate")
	if err != nil {
		return predict.Prediction{}, err
	}
	runner := cmp.Or(orZero(p.cells.runners)[0], defaultRunner(k, target.Model))
	cell := pricedCell{k, kernels.Params{Runner: runner, Variant: variant, P: ranks, N: max(1, int(math.Ceil(bytes/8))), Seed: 1}}
	if cell.params, err = p.settle(target, cell); err != nil {
		return predict.Prediction{}, err
	}
	return p.price(target, cell)
}

func (p *predictor) tabulateValidations() {
	for _, v := range p.output.Validations {
		t := table.Table{Title: fmt.Sprintf("%s (%s) against %s", v.Title, v.File, v.Against), Columns: table.Right("bytes", "measured", "predicted", "error")}
		for _, row := range v.Rows {
			t.Add(table.Count(row.Bytes), table.Seconds(row.Measured), table.Seconds(row.Predicted), table.SignedPercent(row.Error))
		}
		t.Notes = []string{"Error " + accuracyPhrase(v.Accuracy, "rows")}
		p.tables = append(p.tables, t)
	}
}

func accuracyPhrase(a predict.Accuracy, what string) string {
	return fmt.Sprintf("over %d %s: median %s, 90th percentile %s, worst %s.",
		a.Points, what, table.Percent(a.Median).Text, table.Percent(a.P90).Text, table.Percent(a.Worst).Text)
}

// fitLink shows the pieces fitted to a latency table, and tests the method on alternate rows.
func (p *predictor) fitLink(found *formats.Measurements) error {
	if err := p.allowOnly("a latency table", "fit", "format"); err != nil {
		return err
	}
	var points []models.Point
	for _, t := range found.Tables {
		if t.Operation == formats.PingPong {
			points = append(points, t.Points...)
		}
	}
	alternate, err := predict.ValidateLinkFit(points)
	if err != nil {
		return fmt.Errorf("%s: %w", p.fit, err)
	}
	machine := &found.Machines[0]
	machine.Name, machine.Source, machine.P = p.fit, found.Format, 2
	p.record(newMachineUsed(predict.Target{Machine: machine, Model: machineflags.Link}))
	pieces := table.Table{Title: "The link fitted to all rows of " + p.fit, Columns: table.Right("from bytes", "latency", "rate")}
	for _, piece := range fit.Pieces(points) {
		pieces.Add(table.Count(piece.From), table.Seconds(piece.Fixed), table.Rate(1/piece.Slope, "B/s"))
	}
	for _, warning := range found.Warnings {
		p.warn("%s: %s", p.fit, warning)
	}
	p.tables, p.output.Validations = append(p.tables, pieces), []validation{{p.fit, "Alternate rows", "a fit to the others", alternate}}
	p.tabulateValidations()
	return nil
}
