package figure

import (
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
)

func verified(cells []results.Result) []results.Result {
	return pick.Where(cells, func(r results.Result) bool { return r.Verified })
}

// runnerFigures has a row for each kernel and a mark for each runner.
func runnerFigures(all []results.Result) (figures []Figure) {
	for _, cells := range pick.By(verified(pick.AtMainP(pick.Headline(all))), "transport") {
		runners, kernels := pick.By(cells, "runner"), pick.Firsts(pick.By(cells, "kernel"))
		if len(runners) < 2 {
			continue
		}
		_, constant := pick.Settings(cells)
		c := chart{title: "Runners on " + cells[0].Transport, x: timeAxis("median time", cells[0].Abstract)}
		if slices.Contains(constant, "p") {
			c.title += ", " + cells[0].Describe("p")
		}
		// The first kernel is the top row.
		slices.Reverse(kernels)
		c.y = axis{reach: []float64{0.5, float64(len(kernels)) + 0.3}, show: func(row float64) string { return kernels[int(row)-1].Kernel }}
		rows := map[string]float64{}
		for i, r := range kernels {
			rows[r.Kernel], c.y.ticks = float64(i+1), append(c.y.ticks, float64(i+1))
		}
		for place, runner := range runners {
			s := series{name: runner[0].Runner, style: styleOf(runner[0].Runner, place), marks: true}
			for _, r := range runner {
				offset := 0.2 - 0.4*float64(place)/float64(len(runners)-1)
				s.points = append(s.points, point{x: *r.Median, y: rows[r.Kernel] + offset, across: r.CI, hollow: r.Oversubscribed})
			}
			c.add(s)
		}
		figures = append(figures, Figure{Runners, cells[0].Transport, "Each kernel's default variant under each runner. Bars are 95% intervals.", c})
	}
	return figures
}
