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
	var tables []table.Table
	for _, cells := range results.GroupBy(listed(s.Cells), simulated) {
		splitBy := []string{"kernel", "n", "variant", "topology"}
		if !slices.ContainsFunc(cells, hasForecast) {
			tables = append(tables, cellTables(cells, withPredictions, splitBy...)...)
			continue
		}
		// One table has no room for all five predictions.
		tables = append(tables, cellTables(cells, withForecasts, append(splitBy, "transport")...)...)
		if probed := pick.Where(cells, hasInterleaved); probed != nil {
			tables = append(tables, cellTables(probed, onlyPredictions, splitBy...)...)
		}
	}
	if len(tables) > 0 {
		last := &tables[len(tables)-1]
		last.Notes = append(last.Notes, legend(s.Cells)...)
	}
	return slices.Concat([]table.Table{heading(s)}, tables, closing(s, len(s.Cells)))
}

func hasInterleaved(r results.Result) bool {
	return slices.ContainsFunc(interleaved, func(name string) bool { return r.Predicted.Named(name) != nil })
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

// A layout makes one table of the cells, with the times of the named predictions beside their errors.
type layout func(cells []results.Result, timed []string) table.Table

func withPredictions(cells []results.Result, timed []string) table.Table {
	return cellTable(cells, interleavedFields(timed...))
}

func withForecasts(cells []results.Result, _ []string) table.Table {
	return cellTable(cells, append(forecastFields(), errorOf("replay")))
}

func onlyPredictions(cells []results.Result, timed []string) table.Table {
	varying, constant := pick.Settings(cells)
	return tabulate(titled("From probes between the samples", describe(cells[0], constant)), cells,
		slices.Concat(settingFields(cells, varying), []field{timeField(cells)}, interleavedFields(timed...)))
}

// cellTables makes one table if it fits, and otherwise splits the cells by each of the settings in turn.
// Predicted times give way to their errors only when there is nothing left to split by.
func cellTables(cells []results.Result, lay layout, splitBy ...string) []table.Table {
	choices := [][]string{interleaved, {"classic", "bsp"}}
	if len(splitBy) == 0 {
		choices = append(choices, nil)
	}
	var t table.Table
	for _, timed := range choices {
		if t = lay(cells, timed); t.Fits() {
			return []table.Table{t}
		}
	}
	if len(splitBy) == 0 {
		return []table.Table{t}
	}
	var tables []table.Table
	for _, group := range pick.By(cells, splitBy[0]) {
		tables = append(tables, cellTables(group, lay, splitBy[1:]...)...)
	}
	return tables
}

// cellTable has a column for each setting in which the cells differ; the rest are in its title.
func cellTable(cells []results.Result, predictions []field) table.Table {
	varying, constant := pick.Settings(cells)
	title, speedUps := describe(cells[0], constant), speedUpFields()
	otherBaseline := func(r results.Result) bool { return sequential(r) != sequential(cells[0]) }
	if cells[0].Sequential != nil && !slices.ContainsFunc(cells, otherBaseline) {
		title += "; sequential time " + sequential(cells[0]).Text
		speedUps = []field{numberField("", "speed-up", speedUp)}
	}
	return tabulate(title, cells, slices.Concat(settingFields(cells, varying), measuredFields(cells), speedUps,
		[]field{numberField("", "utilisation", utilisation)}, predictions))
}

// Flat returns one table for other programs: a row for each cell of each machine, with the same columns for every run.
func Flat(summaries ...results.Summary) table.Table {
	text := func(name string, of func(results.Result) string) field {
		return field{table.Column{Name: name}, func(r results.Result) table.Cell { return table.Text(of(r)) }}
	}
	number := func(name string, of func(results.Result) *float64) field {
		return numberField("", name, func(r results.Result) table.Cell { return table.Optional(of(r), table.Real) })
	}
	ends := func(stem string, of func(results.Result) *[2]float64) []field {
		fields := endFields("", of)
		fields[0].Name, fields[1].Name = stem+"_low", stem+"_high"
		return fields
	}
	fields := slices.Concat(settingFields(nil, results.Settings()), []field{
		text("machine", func(r results.Result) string { return r.Machine }),
		text("verified", func(r results.Result) string { return strconv.FormatBool(r.Verified) }),
		text("oversubscribed", func(r results.Result) string { return strconv.FormatBool(r.Oversubscribed) }),
		number("samples", func(r results.Result) *float64 { return new(float64(len(r.Samples))) }),
		number("median", func(r results.Result) *float64 { return r.Median }),
	}, ends("ci", func(r results.Result) *[2]float64 { return r.CI }), []field{
		number("sequential", func(r results.Result) *float64 { return r.Sequential }),
		number("speedup", func(r results.Result) *float64 { return r.SpeedUp }),
		number("efficiency", func(r results.Result) *float64 { return r.Efficiency }),
		number("rate", func(r results.Result) *float64 { return r.Rate }),
		number("bandwidth", func(r results.Result) *float64 { return r.Bandwidth }),
	})
	prediction := func(name string) []field {
		return []field{
			number(name, func(r results.Result) *float64 { return r.Predicted.Named(name) }),
			number(name+"_error", func(r results.Result) *float64 { return r.Errors.Named(name) }),
		}
	}
	for _, name := range interleaved {
		fields = append(fields, prediction(name)...)
	}
	// Scripts may count columns, so new ones go last.
	fields = append(fields, text("failure", func(r results.Result) string { return strings.Join(r.Failures, "; ") }))
	fields = slices.Concat(fields, prediction("forecast"),
		ends("forecast", func(r results.Result) *[2]float64 { return r.Interval }),
		[]field{number("utilisation", func(r results.Result) *float64 { return r.Utilisation })})
	return tabulateAll("", allCells(summaries), fields)
}

func allCells(summaries []results.Summary) []results.Result {
	if len(summaries) == 1 && summaries[0].Cells != nil {
		return summaries[0].Cells
	}
	cells := []results.Result{}
	for _, s := range summaries {
		cells = append(cells, s.Cells...)
	}
	return cells
}
