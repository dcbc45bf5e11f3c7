package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// Full returns tables of every cell, each within 100 columns, followed by the machine's parameters and the accuracy.
func Full(s results.Summary) []table.Table {
	tables := cellTables("", listed(s.Cells), "kernel", "n", "variant", "topology")
	if len(tables) > 0 {
		last := &tables[len(tables)-1]
		last.Notes = append(last.Notes, legend(s.Cells)...)
	}
	return slices.Concat([]table.Table{heading(s)}, tables, closing(s, len(s.Cells)))
}

// listed drops the baselines whose time shows beside another cell's speed-up.
func listed(cells []results.Result) []results.Result {
	shown := map[float64]bool{}
	for _, r := range cells {
		if r.Runner != kernels.Sequential && r.Sequential != nil {
			shown[*r.Sequential] = true
		}
	}
	return pick.Where(cells, func(r results.Result) bool {
		return r.Runner != kernels.Sequential || r.Median == nil || !shown[*r.Median]
	})
}

// cellTables makes one table if it fits, and otherwise splits the cells by each of the settings in turn.
// Predicted times give way to their errors only when there is nothing left to split by.
func cellTables(heading string, cells []results.Result, splitBy ...string) []table.Table {
	if len(cells) == 0 {
		return nil
	}
	layouts := [][]string{results.Predictions(), {"classic", "bsp"}}
	if len(splitBy) == 0 {
		layouts = append(layouts, nil)
	}
	var t table.Table
	for _, timed := range layouts {
		if t = cellTable(heading, cells, timed); t.Fits() {
			return []table.Table{t}
		}
	}
	if len(splitBy) == 0 {
		return []table.Table{t}
	}
	var tables []table.Table
	for _, group := range pick.By(cells, splitBy[0]) {
		tables = append(tables, cellTables(heading, group, splitBy[1:]...)...)
	}
	return tables
}

// cellTable has a column for each setting in which the cells differ; the rest are in its title.
func cellTable(heading string, cells []results.Result, timed []string) table.Table {
	varying, constant := pick.Settings(cells)
	title, speedUps := titled(heading, describe(cells[0], constant)), speedUpFields()
	oneBaseline := !slices.ContainsFunc(cells, func(r results.Result) bool { return sequential(r) != sequential(cells[0]) })
	if oneBaseline && cells[0].Sequential != nil {
		title, speedUps = title+"; sequential time "+sequential(cells[0]).Text, []field{numberField("", "speed-up", speedUp)}
	}
	return tabulate(title, cells, slices.Concat(settingFields(cells, varying), measuredFields(), speedUps, predictionFields(timed...)))
}

// Flat returns one table for other programs: a row for each cell of each machine, with the same columns for every run.
func Flat(summaries ...results.Summary) table.Table {
	text := func(name string, of func(results.Result) string) field {
		return field{table.Column{Name: name}, func(r results.Result) table.Cell { return table.Text(of(r)) }}
	}
	number := func(name string, of func(results.Result) *float64) field {
		return numberField("", name, func(r results.Result) table.Cell { return table.Optional(of(r), table.Real) })
	}
	end := func(i int) func(results.Result) *float64 {
		return func(r results.Result) *float64 {
			if r.CI == nil {
				return nil
			}
			return &r.CI[i]
		}
	}
	fields := slices.Concat(settingFields(nil, results.Settings()), []field{
		text("machine", func(r results.Result) string { return r.Machine }),
		text("verified", func(r results.Result) string { return strconv.FormatBool(r.Verified) }),
		text("oversubscribed", func(r results.Result) string { return strconv.FormatBool(r.Oversubscribed) }),
		number("samples", func(r results.Result) *float64 { return new(float64(len(r.Samples))) }),
		number("median", func(r results.Result) *float64 { return r.Median }),
		number("ci_low", end(0)), number("ci_high", end(1)),
		number("sequential", func(r results.Result) *float64 { return r.Sequential }),
		number("speedup", func(r results.Result) *float64 { return r.SpeedUp }),
		number("efficiency", func(r results.Result) *float64 { return r.Efficiency }),
		number("rate", func(r results.Result) *float64 { return r.Rate }),
		number("bandwidth", func(r results.Result) *float64 { return r.Bandwidth }),
	})
	for _, name := range results.Predictions() {
		fields = append(fields,
			number(name, func(r results.Result) *float64 { return r.Predicted.Named(name) }),
			number(name+"_error", func(r results.Result) *float64 { return r.Errors.Named(name) }))
	}
	fields = append(fields, text("failure", func(r results.Result) string { return strings.Join(r.Failures, "; ") }))
	return tabulateAll("", allCells(summaries), fields)
}

func allCells(summaries []results.Summary) []results.Result {
	cells := []results.Result{}
	for _, s := range summaries {
		cells = append(cells, s.Cells...)
	}
	return cells
}

// A Document is what gong bench and gong report print as JSON.
type Document struct {
	Cells    []results.Result `json:"cells"`
	Machines []Machine        `json:"machines"`
}

// A Machine is where some of a Document's cells ran, and how well they were predicted.
type Machine struct {
	results.Summary
	Accuracy []results.Accuracy `json:"accuracy"`
}

// NewDocument gathers the summaries for JSON.
func NewDocument(summaries ...results.Summary) Document {
	document := Document{Cells: allCells(summaries)}
	for _, s := range summaries {
		document.Machines = append(document.Machines, Machine{s, s.Accuracy()})
	}
	return document
}
