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
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/models/formats"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// timingsFit is a formula fitted to a table. Its times are in Unit: "seconds", or nil for the file's own.
type timingsFit struct {
	Unit *string `json:"unit"`
	predict.Study
}

func (p *predictor) fitFiles() error {
	path := p.fits[0]
	// The file may be a pipe, so it is read once for both readers.
	content, err := readInput(path, func(r io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(r, formats.MaxBytes+1))
	})
	if err != nil {
		return err
	}
	withFormula := p.given("kernel") || p.given("formula")
	found, err := formats.Read(bytes.NewReader(content))
	if err == nil && len(found.LinkPoints()) > 0 && len(found.Machines) > 0 && !withFormula {
		return p.fitLink(path, found)
	}
	timings, err := p.readSeries(content)
	if err != nil {
		return usage.Errorf("%s: %w", path, err)
	}
	fitting := predict.Fitting{Name: path, Timings: timings, UpTo: p.fitUpTo}
	// A user's own command with one kernel need not name it.
	if withFormula || len(p.kernels) == 1 {
		return p.fitMachine(fitting)
	}
	return p.fitLaw(fitting)
}

// readSeries returns the file's only series of timings, or the one that --series names.
func (p *predictor) readSeries(content []byte) (*formats.Timings, error) {
	all, err := formats.ReadSeries(bytes.NewReader(content), p.timings)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, timings := range all {
		_, value, _ := strings.Cut(timings.Name, "=")
		if strings.EqualFold(timings.Name, p.series) || strings.EqualFold(value, p.series) && value != "" {
			return timings, nil
		}
		names = append(names, timings.Name)
	}
	switch {
	case len(all) == 1 && p.series == "":
		return all[0], nil
	case len(all) == 1:
		return nil, usage.Errorf("--series applies to nothing: the file has only one")
	}
	return nil, usage.Errorf("the rows are of different experiments, which cannot be fitted together: "+
		"choose with --series from %s", excerpt.List(names))
}

// fitMachine fits r, g and l to timings of a kernel or a formula, and prices it on that machine.
func (p *predictor) fitMachine(fitting predict.Fitting) error {
	sweep, err := p.newSweep()
	if err != nil {
		return err
	}
	if err := p.machines.Require(machineflags.BSP, "--fit"); err != nil {
		return err
	}
	_, subjects, err := p.parseFormulas()
	c := p.cells
	switch {
	case err != nil:
		return err
	case len(subjects)+len(c.kernels) > 1:
		return usage.Errorf("--fit takes one --kernel or one --formula, with one value for each variable")
	case max(len(c.variants), len(c.blocks), len(c.batches), len(c.seeds)) > 1:
		return usage.Errorf("--fit takes one --variant, --block, --batch and --seed, not lists")
	case len(subjects) == 1:
		sweep.Subjects = subjects
		err = p.allowOnly("a formula", "fit formula set model"+timingFlags+sweepFlags+searchFlags, false)
	default:
		k, _ := kernels.Find(p.kernels, cmp.Or(firstOf(c.kernels), p.kernels[0].Name)) // addKernels reports an error
		if block := fitting.Block(); block > 0 && len(c.blocks) == 0 && k.Takes("block") {
			p.cells.blocks = []int{block}
		}
		err = p.addKernels(&sweep, machineflags.BSP, false)
	}
	if err != nil {
		return err
	}
	fitted := &timingsFit{}
	if p.grid, fitted.Study, err = fitting.Machine(p.command.Context(), sweep); err != nil {
		return err
	}
	if p.output.Fit = fitted; !fitting.Unitless() {
		fitted.Unit = new("seconds")
	}
	title := fmt.Sprintf("%s fitted to %s: time = W/r + H·g + S·l", sweep.Subjects[0].Name, fitting.Name)
	return p.tabulateAfterFit(fitted.table(title, fitting))
}

// tabulateAfterFit leaves CSV with one table: the fit's, unless the flags ask for predictions.
func (p *predictor) tabulateAfterFit(fitted table.Table) error {
	asked := slices.ContainsFunc(strings.Fields(sweepFlags+"terms best isoefficiency"), p.given)
	if p.format.name != "csv" || !asked {
		p.tables = append(p.tables, fitted)
	}
	if p.format.name == "csv" && !asked {
		return nil
	}
	return p.tabulate()
}

// fittedTime returns the way to show the times of a fitting.
func fittedTime(fitting predict.Fitting) func(float64) table.Cell {
	if fitting.Unitless() {
		return shortFigure
	}
	return shortSeconds
}

var fitColumns = table.Right("measured", "fitted", "error", "held out", "held-out error")

func fitCells(show func(float64) table.Cell, used bool, measured, fitted, heldOut float64) []table.Cell {
	cells := []table.Cell{show(measured), show(fitted), table.SignedPercent(fitted/measured - 1),
		show(heldOut), table.SignedPercent(heldOut/measured - 1)}
	if !used {
		cells[1], cells[2] = table.Unknown(), table.Unknown()
	}
	return cells
}

func accuracyNotes(heldOut predict.Accuracy, larger *predict.Accuracy) []string {
	notes := []string{"Held-out error " + accuracyPhrase(heldOut, "point")}
	if larger != nil {
		notes = append(notes, "Error at larger p than were fitted, "+accuracyPhrase(*larger, "point"))
	}
	return notes
}

func (f *timingsFit) table(title string, fitting predict.Fitting) table.Table {
	t, show := table.Table{Title: title, Columns: table.Right("n", "p")}, fittedTime(fitting)
	settings := f.Points[0].Grid != (kernels.Grid{}) || f.Points[0].Block > 0
	if settings {
		t.Columns = slices.Concat(t.Columns, table.Left("grid"), table.Right("block"))
	}
	t.Columns = append(t.Columns, fitColumns...)
	for _, o := range f.Points {
		cells := []table.Cell{shortCount(o.N), shortCount(o.P)}
		if settings {
			cells = append(cells, table.Text(o.Grid.String()), table.Count(o.Block))
		}
		t.Add(append(cells, fitCells(show, o.Used, o.Measured, o.Fitted, o.HeldOut)...)...)
	}
	times := map[bool]string{true: " × log₂ p"}
	machine := fmt.Sprintf("An operation takes %s, a word %s%s, and a sync %s%s.",
		show(f.Operation).Text, show(f.Word).Text, times[f.WordGrows], show(f.Sync).Text, times[f.SyncGrows])
	t.Notes = append([]string{machine}, accuracyNotes(f.HeldOut, f.Larger)...)
	return t
}
