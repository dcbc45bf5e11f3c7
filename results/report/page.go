package report

import (
	"embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

//go:embed page
var pageFiles embed.FS

// A pageMachine is one machine's part of the page.
type pageMachine struct {
	results.Summary
	Heading                           table.Table
	Cautions, Findings                []string
	Winners, Accuracy, Failures       []table.Table
	Runners, Theory, Network, Machine []table.Table
	All                               table.Table
	Filters                           []pageFilter
	Figures                           map[string][]pageFigure
}

// A pageFilter offers the values of one column of the table of all cells.
type pageFilter struct {
	Name   string
	Column int
	Values []string
}

type pageFigure struct {
	Name, Caption string
	SVG           template.HTML
}

// WriteHTML writes one page that holds its own figures, style and script, and so works offline.
func WriteHTML(w io.Writer, summaries ...results.Summary) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{"join": strings.Join, "sortKey": sortKey}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	machines := make([]pageMachine, len(summaries))
	for i, s := range summaries {
		if machines[i], err = newPageMachine(s); err != nil {
			return err
		}
	}
	return page.Execute(w, machines)
}

func newPageMachine(s results.Summary) (pageMachine, error) {
	m := pageMachine{
		Summary: s, Heading: heading(s), Cautions: slices.Concat(s.Warnings, s.Weaknesses()), Findings: accuracyFindings(s),
		Winners: winnerTables(s.Cells), Accuracy: accuracyTables(s), Failures: failureTables(s, len(s.Cells)),
		Runners: runnerTables(s.Cells), Theory: theoryTables(s.Cells), Network: networkTables(s.Cells, len(s.Cells)), Machine: probeTables(s),
		Figures: map[string][]pageFigure{},
	}
	m.All, m.Filters = allCellsTable(s.Cells)
	for _, f := range figure.All(s) {
		var svg strings.Builder
		if err := f.Write(&svg, "svg"); err != nil {
			return m, err
		}
		// The SVG writer has escaped the figure's text. Its XML prologue has no place in HTML.
		_, element, _ := strings.Cut(svg.String(), "<svg")
		m.Figures[string(f.Kind)] = append(m.Figures[string(f.Kind)], pageFigure{f.Name, f.Caption, template.HTML("<svg" + element)})
	}
	return m, nil
}

// allCellsTable gives the six settings that every cell has a column and a filter each, and the others one column together.
func allCellsTable(cells []results.Result) (table.Table, []pageFilter) {
	main, others := results.Settings()[:6], results.Settings()[6:]
	fields := settingFields(cells, main)
	var filters []pageFilter
	for i, setting := range main {
		filter := pageFilter{Name: setting, Column: i}
		for _, group := range nested(cells, []string{setting}) {
			for _, r := range pick.Firsts(results.GroupBy(group, func(r results.Result) string { return fields[i].show(r).Text })) {
				filter.Values = append(filter.Values, fields[i].show(r).Text)
			}
		}
		if len(filter.Values) > 1 {
			filters = append(filters, filter)
		}
	}
	rest := slices.Concat([]field{{table.Column{Name: "settings"}, func(r results.Result) table.Cell { return table.Text(r.Describe(others...)) }}},
		measuredFields(), speedUpFields(), predictionFields(results.Predictions()...))
	t := tabulateAll("", cells, append(fields, known(rest, cells)...))
	t.Notes = legend(cells)
	return t, filters
}

// sortKey is the number by which the page sorts a cell, or empty for text and the unknown.
func sortKey(c table.Cell) string {
	if !c.Numeric || math.IsNaN(c.Value) {
		return ""
	}
	return strconv.FormatFloat(c.Value, 'g', 6, 64)
}
