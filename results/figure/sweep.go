package figure

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
)

// A sweep is the cells of one kernel and transport along one setting, with a line for each runner or variant.
type sweep struct {
	along string
	lines [][]results.Result
	// labels are the settings that name a line, and shared those that all cells have in common.
	labels, shared []string
}

// newSweep returns false unless some line has at least so many points.
func newSweep(cells []results.Result, along string, least int) (sweep, bool) {
	s := sweep{along: along}
	varying, constant := pick.Settings(cells)
	// A setting that only follows the axis, as LU's grid follows p, does not start a line of its own.
	for _, setting := range varying {
		if setting != along && len(pick.By(cells, slices.Concat(s.labels, []string{along, setting})...)) > len(pick.By(cells, append(s.labels, along)...)) {
			s.labels = append(s.labels, setting)
		}
	}
	s.lines, s.shared = pick.By(cells, s.labels...), constant
	if len(s.lines) > len(styles) && len(pick.By(cells, "runner")) > 1 {
		s.lines, s.labels = pick.By(firstOfEachRunner(s.lines), "runner"), []string{"runner"}
	}
	s.lines = s.lines[:min(len(s.lines), len(styles))]
	enough := false
	for _, line := range s.lines {
		slices.SortStableFunc(line, func(a, b results.Result) int { return cmp.Compare(a.Show(along).Value, b.Show(along).Value) })
		enough = enough || len(line) >= least
	}
	return s, enough
}

func firstOfEachRunner(lines [][]results.Result) (cells []results.Result) {
	for _, group := range results.GroupBy(lines, func(line []results.Result) string { return line[0].Runner }) {
		cells = append(cells, group[0]...)
	}
	return cells
}

// chart draws y of each cell. A cell whose y is nil has no point.
func (s sweep) chart(y axis, of func(results.Result) (*float64, *[2]float64)) chart {
	c := chart{title: s.lines[0][0].Describe(s.shared...), y: y}
	c.x = axis{label: map[string]string{"p": "ranks p", "n": "problem size n"}[s.along] + " (log scale)", log: true, show: plainNumber}
	for place, cells := range s.lines {
		name := cmp.Or(cells[0].Describe(s.labels...), "measured")
		line := series{name: name, style: styleOf("", place), marks: true, line: true}
		if len(s.lines) > 1 {
			const spread = 7 // points
			line.shift = spread * (vg.Length(place)/vg.Length(len(s.lines)-1) - 0.5)
		}
		if len(pick.By(pick.Firsts(s.lines), "runner")) == len(s.lines) {
			line.style = styleOf(cells[0].Runner, place)
		}
		for _, r := range cells {
			if value, interval := of(r); value != nil {
				line.points = append(line.points, point{x: r.Show(s.along).Value, y: *value, upward: interval, hollow: r.Oversubscribed})
			}
		}
		c.add(line)
	}
	if xs, _ := c.extent(); s.along == "p" {
		if ranks := slices.Compact(slices.Sorted(slices.Values(xs))); len(ranks) <= 2*mostTicks {
			c.x.ticks = ranks
		}
	}
	return c
}

// timeChart draws the medians, and the sequential time where there is one.
func (s sweep) timeChart() chart {
	c := s.chart(timeAxis("median time", s.lines[0][0].Abstract), func(r results.Result) (*float64, *[2]float64) { return r.Median, r.CI })
	baseline := series{name: "sequential", style: guide, line: true}
	for _, r := range s.lines[0] {
		if r.Sequential != nil {
			baseline.points = append(baseline.points, point{x: r.Show(s.along).Value, y: *r.Sequential})
		}
	}
	if len(baseline.points) > 1 {
		c.add(baseline)
	}
	return c
}

// efficiencyChart draws the speed-up for each rank.
func (s sweep) efficiencyChart() chart {
	y := axis{label: "efficiency (speed-up / p)", reach: []float64{0, 1}, show: func(v float64) string { return plainNumber(100*v) + "%" }}
	const squashed = 0.05
	if slices.ContainsFunc(slices.Concat(s.lines...), func(r results.Result) bool { return r.Efficiency != nil && *r.Efficiency < squashed }) {
		y.label, y.log, y.reach = "efficiency (speed-up / p, log scale)", true, []float64{1}
	}
	return s.chart(y, func(r results.Result) (*float64, *[2]float64) {
		if r.Efficiency == nil || r.CI == nil || r.CI[0] == 0 {
			return r.Efficiency, nil
		}
		work := *r.Sequential / float64(r.P)
		return r.Efficiency, &[2]float64{work / r.CI[1], work / r.CI[0]}
	})
}

// scalingFigures compares the runners' default variants as p grows, or the variants if there is one runner.
func scalingFigures(all []results.Result) (figures []Figure) {
	for _, cells := range pick.By(verified(pick.UsualSize(all)), "kernel", "transport") {
		caption := "Bars are 95% intervals."
		if len(pick.By(cells, "runner")) > 1 {
			cells, caption = pick.Firsts(pick.By(cells, "runner", "p")), "Each runner's default variant. "+caption
		}
		s, enough := newSweep(cells, "p", 2)
		if !enough {
			continue
		}
		if !slices.Contains(s.shared, "n") {
			caption = "n grows with p. " + caption
		}
		name := cells[0].Kernel + "-" + cells[0].Transport
		figures = append(figures, Figure{Scaling, name, caption, s.timeChart()})
		// A kernel that only communicates has no work to share out, and so no efficiency.
		computes := slices.ContainsFunc(cells, func(r results.Result) bool { return r.Rate != nil || r.Abstract })
		if r := cells[0]; r.Sequential != nil && computes {
			baseline := fmt.Sprintf("The sequential time is %s at %s. ", r.Time(r.Sequential).Text, r.Describe("n"))
			figures = append(figures, Figure{Efficiency, name, baseline + caption, s.efficiencyChart()})
		}
	}
	return figures
}

// sizeFigures follows the time as n grows, where a run has at least three sizes at its main p.
func sizeFigures(all []results.Result) (figures []Figure) {
	for _, cells := range pick.By(verified(pick.AtMainP(pick.Direct(all))), "kernel", "transport") {
		sizes := pick.By(cells, "n")
		// A size that only one line has, such as the default suite's large LU, does not make a sweep.
		if s, enough := newSweep(cells, "n", 3); enough && len(cells) >= len(sizes)*len(s.lines)*3/4 {
			figures = append(figures, Figure{Size, cells[0].Kernel + "-" + cells[0].Transport, "Bars are 95% intervals.", s.timeChart()})
		}
	}
	return figures
}
