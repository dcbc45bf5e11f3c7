package figure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
)

func verified(cells []results.Result) []results.Result {
	return pick.Where(cells, func(r results.Result) bool { return r.Verified })
}

// runnerFigures has a row for each kernel and a mark for each runner.
func runnerFigures(all []results.Result) (figures []Figure) {
	for _, cells := range pick.By(verified(pick.AtMainP(pick.Headline(all))), "transport") {
		if len(pick.By(cells, "runner")) < 2 {
			continue
		}
		c := rowChart(cells, "kernel", []string{"runner"})
		if c.title = "Runners on " + cells[0].Transport; len(pick.By(cells, "p")) == 1 {
			c.title += ", " + cells[0].Describe("p")
		}
		caption := "Each kernel's default variant under each runner. " + uncertainty(cells)
		figures = append(figures, Figure{Runners, cells[0].Transport, caption, c})
	}
	return figures
}

// rowChart has a row for each value of a setting, and a mark for each cell. The labels tell a row's cells apart.
func rowChart(cells []results.Result, setting string, labels []string) chart {
	var names []string
	rows, groups := map[string]float64{}, pick.By(cells, setting)
	for i, r := range pick.Firsts(groups) {
		names, rows[r.Value(setting)] = append(names, cmp.Or(r.Value(setting), "none")), float64(len(groups)-i)
	}
	c := chart{x: cellTimeAxis(cells[0]), y: rowAxis(names)}
	lines := pick.By(cells, labels...)
	lines = lines[:min(len(lines), len(styles))]
	for place, line := range lines {
		s := series{name: line[0].Describe(labels...), marks: true, sideways: true}
		s.style = lineStyle(lines, place)
		offset := 0.3 * (1 - float64(2*place+1)/float64(len(lines)))
		for _, r := range line {
			s.points = append(s.points, point{x: *r.Median, y: rows[r.Value(setting)] + offset, across: r.CI,
				hollow: r.Oversubscribed, forecast: forecastOf(r)})
		}
		c.add(s)
	}
	return c
}

// cellTimeAxis never calls a virtual time a median: nothing was measured.
func cellTimeAxis(r results.Result) axis {
	if r.Simulated() {
		return timeAxis("simulated time", r.Abstract)
	}
	return timeAxis("median time", false)
}

// uncertainty says what the bars of the cells, which share a transport, mean.
func uncertainty(cells []results.Result) string {
	var sentences []string
	if cells[0].Simulated() {
		sentences = append(sentences, "The times are simulated, so they have no noise.")
	}
	if slices.ContainsFunc(cells, func(r results.Result) bool { return r.CI != nil }) {
		sentences = append(sentences, "Thin bars are 95% intervals.")
	}
	if slices.ContainsFunc(cells, func(r results.Result) bool { return r.Predicted.Forecast != nil }) {
		sentences = append(sentences, "A wide, pale bar is the band of the forecast, which is the stroke across it.")
	}
	return strings.Join(sentences, " ")
}
