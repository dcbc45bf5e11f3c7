package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// A pageMachine is one machine's part of the page.
type pageMachine struct {
	results.Summary
	Tally, Origin                     string
	Gaps, Cautions                    []string
	Judgement                         judgement
	Winners, Accuracy, Failures       []table.Table
	Runners, Theory, Network, Machine []table.Table
	All                               pageTable
	Filters                           []pageFilter
	Figures                           map[string][]figure.Figure
}

// A pageFilter offers the values of one column of the table of all cells.
type pageFilter struct {
	Name   string
	Column int
	Values []string
}

// WriteHTML writes one page that holds its own figures, style and script, and so works offline.
func WriteHTML(w io.Writer, summaries ...results.Summary) error {
	page := struct {
		Machines []pageMachine
		Terms    []term
	}{Terms: runTerms}
	for i, s := range summaries {
		page.Machines = append(page.Machines, newPageMachine(s, i))
	}
	return writePage(w, "run.html", page)
}

func newPageMachine(s results.Summary, number int) pageMachine {
	forecasts := forecastTables(s.Cells, "The forecasts side by side", "Each has its 90% band.",
		followedBy(timeOf("forecast").show, forecastBand))
	m := pageMachine{
		Summary: s, Tally: tally(s), Origin: capitalised(origin(s.Cells)), Gaps: gaps(s),
		Cautions: slices.Concat(s.Warnings, s.Weaknesses()), Judgement: judge(s),
		Winners: winnerTables(s.Cells), Accuracy: accuracyTables(s), Failures: failureTables(s, len(s.Cells)),
		Runners: slices.Concat(runnerTables(s.Cells), forecasts, forecastErrorTables(s.Cells)),
		Network: append(networkTables(s.Cells, len(s.Cells)), simulatedNetworkTables(s.Cells)...),
		Machine: probeTables(s),
		All:     newPageTable(allCellsTable(s.Cells)), Filters: filtersOf(s.Cells), Figures: byKind(figure.All(s)),
	}
	if slices.ContainsFunc(s.Cells, hasInterleaved) || slices.ContainsFunc(s.Cells, hasForecast) {
		m.Theory = theoryTables(s.Cells)
	}
	m.All.Cells, m.All.Anchor = s.Cells, fmt.Sprintf("cell-%d-", number)
	return m
}

func byKind(figures []figure.Figure) map[string][]figure.Figure {
	kinds := map[string][]figure.Figure{}
	for _, f := range figures {
		kinds[string(f.Kind)] = append(kinds[string(f.Kind)], f)
	}
	return kinds
}

// AnchorOf returns the id of the cell's row.
func (m pageMachine) AnchorOf(cell results.Cell) string {
	return fmt.Sprint(m.All.Anchor, slices.IndexFunc(m.Cells, func(r results.Result) bool { return r.Cell == cell }))
}

// mainSettings is how many settings every cell has. Each gets a column and a filter, and the others share one column.
const mainSettings = 6

func filtersOf(cells []results.Result) (filters []pageFilter) {
	for i, f := range settingFields(cells, results.Settings()[:mainSettings]) {
		filter := pageFilter{Name: f.Name, Column: i}
		text := func(r results.Result) string { return table.OneLine(f.show(r).Text) }
		for _, r := range pick.Firsts(results.GroupBy(slices.Concat(nested(cells, []string{f.Name})...), text)) {
			filter.Values = append(filter.Values, text(r))
		}
		if len(filter.Values) > 1 {
			filters = append(filters, filter)
		}
	}
	return filters
}

func allCellsTable(cells []results.Result) table.Table {
	main, others := results.Settings()[:mainSettings], results.Settings()[mainSettings:]
	interval := func(r results.Result) *[2]float64 {
		if !r.Verified {
			return nil
		}
		return r.CI
	}
	settings := func(r results.Result) table.Cell { return table.Text(r.Describe(others...)) }
	rest := slices.Concat(
		[]field{{table.Column{Name: "settings"}, settings}, timeField(cells)}, endFields(origin(cells), interval),
		[]field{timeOf("forecast")}, endFields("forecast", func(r results.Result) *[2]float64 { return r.Interval }),
		[]field{errorOf("forecast")}, speedUpFields(), []field{numberField("", "utilisation", utilisation)},
		interleavedFields(interleaved...))
	t := tabulateAll("", cells, append(settingFields(cells, main), known(rest, cells)...))
	t.Notes = paragraph(marks(cells))
	return t
}
