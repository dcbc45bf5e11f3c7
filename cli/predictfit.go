package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// timingsFit is a formula fitted to a table. Its times are in Unit: "seconds", or nil for the file's own.
type timingsFit struct {
	Unit *string `json:"unit"`
	predict.Study
}

func (p *predictor) fitFile() error {
	// The file may be a pipe, so it is read once for both readers.
	content, err := readInput(p.fit, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, formats.MaxBytes+1)) })
	if err != nil {
		return err
	}
	found, err := formats.Read(bytes.NewReader(content))
	if err == nil && len(found.Tables) > 0 && len(found.Machines) > 0 && len(p.cells.kernels) == 0 {
		return p.fitLink(found)
	}
	timings, err := formats.ReadTimings(bytes.NewReader(content), p.columns)
	if err != nil {
		return usage.Errorf("%s: %w", p.fit, err)
	}
	for _, warning := range timings.Warnings {
		p.warn("%s: %s", p.fit, warning)
	}
	cell, err := p.fittedCell(timings)
	if err != nil {
		return err
	}
	observations, err := predict.Observe(p.command.Context(), cell.kernel, cell.params, timings.Rows)
	if err != nil {
		return fmt.Errorf("%s: %w", p.fit, err)
	}
	study, err := predict.FitBSP(observations, p.fitUpTo)
	if err != nil {
		return fmt.Errorf("%s: %w", p.fit, err)
	}
	p.output.Fit = &timingsFit{Study: study}
	if timings.Columns.Unit != "" {
		p.output.Fit.Unit = new("seconds")
	} else {
		p.warn("%s does not give the unit of %q, so times are in its own unit: add --unit ms, or the like, for seconds", p.fit, timings.Columns.Time)
	}
	if p.tabulateFit(cell.params); p.format.name == "csv" && len(p.cells.ps) > 0 {
		p.tables = nil
	}
	return p.extrapolate(cell)
}

// fittedCell returns the kernel and variant that the table timed, with whatever the flags add to its rows.
func (p *predictor) fittedCell(timings *formats.Timings) (pricedCell, error) {
	switch model := p.command.Flags().Lookup("model").Value.String(); {
	case model != "" && !strings.EqualFold(model, machineflags.BSP):
		return pricedCell{}, usage.Errorf("--fit fits the bsp model, not %s", model)
	case len(p.cells.kernels) != 1 && len(p.kernels) > 1:
		return pricedCell{}, usage.Errorf("--fit needs one --kernel, whose formula is fitted")
	case max(len(p.cells.variants), len(p.cells.blocks), len(p.cells.batches), len(p.cells.seeds)) > 1:
		return pricedCell{}, usage.Errorf("--fit takes one --variant, --block, --batch and --seed, not lists")
	case timings.Columns.N == "" && len(p.cells.sizes) == 0:
		return pricedCell{}, usage.Errorf("%s has no column for n: give its size with --n, or its heading with --n-column", p.fit)
	}
	cells, err := p.plan(machineflags.BSP)
	if err != nil {
		return pricedCell{}, err
	}
	if _, err := cells[0].kernel.Program("bsp"); err != nil {
		return pricedCell{}, usage.Errorf("--fit needs a program on bsp: %w", err)
	}
	cells[0].params.Kernel, cells[0].params.Grid = cells[0].kernel.Name, kernels.Grid{}
	return cells[0], nil
}

func (f *timingsFit) show(time float64) table.Cell {
	if f.Unit == nil {
		return shortFigure(time)
	}
	return shortSeconds(time)
}

func (p *predictor) tabulateFit(c kernels.Params) {
	f := p.output.Fit
	t := table.Table{
		Title:   fmt.Sprintf("%s %s fitted to %s: time = W/r + H·g + S·l", c.Kernel, c.Variant, p.fit),
		Columns: slices.Concat(table.Right("n", "p"), table.Left("grid"), table.Right("block", "measured", "fitted", "error", "held out", "held-out error")),
	}
	for _, o := range f.Points {
		fitted, fitError := f.show(o.Fitted), table.SignedPercent(o.Fitted/o.Measured-1)
		if !o.Used {
			fitted, fitError = table.Unknown(), table.Unknown()
		}
		t.Add(shortCount(o.N), shortCount(o.P), table.Text(o.Grid.String()), table.Count(o.Block),
			f.show(o.Measured), fitted, fitError, f.show(o.HeldOut), table.SignedPercent(o.HeldOut/o.Measured-1))
	}
	if first := f.Points[0]; first.Grid == (kernels.Grid{}) && first.Block == 0 {
		t.Columns = slices.Delete(t.Columns, 2, 4)
		for i := range t.Rows {
			t.Rows[i] = slices.Delete(t.Rows[i], 2, 4)
		}
	}
	times := map[bool]string{true: " × log₂ p"}
	t.Notes = []string{
		fmt.Sprintf("An operation takes %s, a word %s%s, and a sync %s%s.",
			f.show(f.Operation).Text, f.show(f.Word).Text, times[f.WordGrows], f.show(f.Sync).Text, times[f.SyncGrows]),
		"Held-out error " + accuracyPhrase(f.HeldOut, "points"),
	}
	if f.Larger != nil {
		t.Notes = append(t.Notes, "Error at larger p than were fitted, "+accuracyPhrase(*f.Larger, "points"))
	}
	p.tables = append(p.tables, t)
}

// extrapolate prices the kernel on the fitted machine: at --p and --n, or else at twice and four times the largest p
// and at the largest n.
func (p *predictor) extrapolate(cell pricedCell) error {
	f := p.output.Fit
	largest := f.Points[len(f.Points)-1].Params
	for _, point := range f.Points {
		largest.P = max(largest.P, point.P)
	}
	counts := []int{min(2*largest.P, predict.MaxRanks), min(4*largest.P, predict.MaxRanks)}
	if len(p.cells.ps)+len(p.cells.grids) > 0 {
		var err error
		if counts, err = p.rankCounts("bsp"); err != nil {
			return err
		}
	}
	var target predict.Target
	for _, n := range orZero(p.cells.sizesOf(cell.kernel.Name)) {
		for _, cell.params.Grid = range orZero(p.cells.grids) {
			for _, c := range p.ranksOf(cell, counts) {
				var err error
				c.params.N = cmp.Or(n, largest.N)
				target = predict.Target{Machine: f.Machine(c.params.P), Model: machineflags.BSP}
				if c.params, err = p.settle(target, c); err != nil {
					return err
				}
				if c.params.P > largest.P || c.params.N > largest.N {
					p.warn("the timings end at p = %d and n = %d: beyond them the band is no guarantee", largest.P, largest.N)
				}
				if err := p.addFitted(target, c); err != nil {
					return err
				}
			}
		}
	}
	p.tabulateExtrapolation(target)
	return nil
}

// addFitted prices a cell on a fitted machine, and withholds whatever needs a unit that the file did not give.
func (p *predictor) addFitted(target predict.Target, cell pricedCell) error {
	target.Machine.Name, target.Machine.Source = p.fit, "fitted"
	prediction, err := p.price(target, cell)
	used := newMachineUsed(target)
	if p.output.Fit.Unit == nil {
		prediction.Seconds, used.Unit, used.R, used.GSeconds, used.LSeconds = nil, "unknown", nil, nil, nil
	}
	p.output.Predictions = append(p.output.Predictions, prediction)
	p.record(used)
	return err
}

// tabulateExtrapolation leaves CSV with one table: the fit's, unless --p asks for this one.
func (p *predictor) tabulateExtrapolation(target predict.Target) {
	if p.format.name == "csv" && len(p.tables) > 0 {
		return
	}
	all := p.output.Predictions
	shared, labels, _ := labelColumns(all)
	if p.format.name == "csv" {
		labels = cellColumns()
	}
	time := predictColumn{"time", func(r *predict.Prediction) table.Cell { return p.output.Fit.show(r.Time) }}
	columns := slices.Concat(labels, []predictColumn{time, {"band", bandCell}}, splitColumns(target))
	p.tables = append(p.tables, predictTable("Extrapolated: "+shared, all, columns, false))
	if p.terms && p.format.name != "csv" {
		p.tabulateTerms(target)
	}
}
