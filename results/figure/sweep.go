package figure

import (
	"cmp"
	"fmt"
	"math"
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
	s := sweep{along: along, labels: labelsOf(cells, along)}
	_, s.shared = pick.Settings(cells)
	s.lines = pick.By(cells, s.labels...)
	if len(s.lines) > len(styles) && len(pick.By(cells, "runner")) > 1 {
		s.lines = firstOfEachRunner(s.lines)
		s.labels = labelsOf(slices.Concat(s.lines...), along)
		_, s.shared = pick.Settings(slices.Concat(s.lines...))
	}
	s.lines = s.lines[:min(len(s.lines), len(styles))]
	enough := false
	for _, line := range s.lines {
		slices.SortStableFunc(line, func(a, b results.Result) int {
			return cmp.Compare(a.Show(along).Value, b.Show(along).Value)
		})
		enough = enough || len(line) >= least
	}
	return s, enough
}

// labelsOf returns the settings that tell apart the cells with one value of a setting. One that only follows that
// setting, as LU's grid follows p, is not among them.
func labelsOf(cells []results.Result, along string) (labels []string) {
	varying, _ := pick.Settings(cells)
	groups := func(more ...string) int { return len(pick.By(cells, slices.Concat(labels, more)...)) }
	for _, setting := range varying {
		if groups(along, setting) > groups(along) {
			labels = append(labels, setting)
		}
	}
	return labels
}

func firstOfEachRunner(lines [][]results.Result) (firsts [][]results.Result) {
	for _, group := range results.GroupBy(lines, func(line []results.Result) string { return line[0].Runner }) {
		firsts = append(firsts, group[0])
	}
	return firsts
}

// lineStyle is that of the line's runner, if the lines have one each.
func lineStyle(lines [][]results.Result, place int) style {
	if len(pick.By(pick.Firsts(lines), "runner")) == len(lines) {
		return styleOf(lines[place][0].Runner, place)
	}
	return styleOf("", place)
}

func (s sweep) cells() []results.Result { return slices.Concat(s.lines...) }

func (s sweep) axis() axis {
	var values []float64
	for _, r := range s.cells() {
		values = append(values, r.Show(s.along).Value)
	}
	switch {
	case s.along == "delay" && s.lines[0][0].Abstract:
		return sweptAxis("link delay, in abstract units", values, plainNumber)
	case s.along == "delay":
		return sweptAxis("link delay", values, roundTime)
	case s.along == "n":
		return axis{label: "problem size n (log scale)", log: true, show: plainNumber}
	}
	ranks := axis{label: "ranks p (log scale)", log: true, show: plainNumber}
	if values = slices.Compact(slices.Sorted(slices.Values(values))); len(values) <= 2*mostTicks {
		ranks.ticks = values
	}
	return ranks
}

// chart draws each cell at the height that the function gives it, if it gives one.
func (s sweep) chart(y axis, of func(results.Result) (point, bool)) chart {
	c := chart{title: s.lines[0][0].Describe(s.shared...), x: s.axis(), y: y}
	for place, cells := range s.lines {
		line := series{name: cells[0].Describe(s.labels...), style: lineStyle(s.lines, place), marks: true, line: true}
		switch {
		case cells[0].Simulated():
			line.name = cmp.Or(line.name, "simulated")
		case len(s.lines) == 1:
			line.name = "measured"
		default:
			const spread = 9 // points
			line.name = cmp.Or(line.name, "default")
			line.shift = spread * (vg.Length(place)/vg.Length(len(s.lines)-1) - 0.5)
		}
		for _, r := range cells {
			if p, known := of(r); known {
				p.x, p.hollow = r.Show(s.along).Value, r.Oversubscribed
				line.points = append(line.points, p)
			}
		}
		c.add(line)
	}
	return c
}

// timeChart draws the times, and the sequential time where there is one.
func (s sweep) timeChart() chart {
	c := s.chart(cellTimeAxis(s.lines[0][0]), func(r results.Result) (point, bool) {
		return point{y: *r.Median, upward: r.CI, forecast: forecastOf(r)}, true
	})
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

// efficiencyAxis is logarithmic where a linear one would squash the least efficiency.
func efficiencyAxis(least float64) axis {
	const squashed = 0.05
	if least < squashed {
		return axis{label: "efficiency (speed-up / p, log scale)", log: true, reach: []float64{1}, show: percentage}
	}
	return axis{label: "efficiency (speed-up / p)", reach: []float64{0, 1}, show: percentage}
}

var speedUpAxis = axis{label: "speed-up (log scale)", log: true, reach: []float64{1}, show: plainNumber}

// efficiencyChart draws the speed-up for each rank.
func (s sweep) efficiencyChart() chart {
	least := 1.0
	for _, r := range s.cells() {
		least = min(least, *cmp.Or(r.Efficiency, &least))
	}
	return s.chart(efficiencyAxis(least), func(r results.Result) (p point, known bool) {
		if r.Efficiency == nil {
			return p, false
		}
		work := *r.Sequential / float64(r.P)
		if p.y = *r.Efficiency; r.CI != nil {
			p.upward = &[2]float64{work / r.CI[1], work / r.CI[0]}
		}
		if f := forecastOf(r); f != nil {
			p.forecast = &forecast{work / f.high, work / f.value, work / f.low}
		}
		return p, true
	})
}

// simulatedFigures draws the speed-up and the utilisation of a sweep on sim.
func (s sweep) simulatedFigures(name, caption string) []Figure {
	if !s.lines[0][0].Simulated() {
		return nil
	}
	height := func(value *float64) (point, bool) { return point{y: *cmp.Or(value, new(0.0))}, value != nil }
	speedUp := s.chart(speedUpAxis, func(r results.Result) (point, bool) { return height(r.SpeedUp) })
	if s.along == "p" {
		speedUp.addIdeal()
	}
	utilisation := s.chart(axis{label: "utilisation", reach: []float64{0, 1}, show: percentage},
		func(r results.Result) (point, bool) { return height(r.Utilisation) })
	return []Figure{
		{SpeedUp, name, "Speed-up is over the sequential program on the same simulated machine. " + caption, speedUp},
		{Utilisation, name, "Utilisation is the share of the ranks' time that they spend computing. " + caption,
			utilisation},
	}
}

// addIdeal draws a speed-up of p, as far as that leaves the curves room.
func (c *chart) addIdeal() {
	xs, ys := c.extent()
	if len(xs) == 0 {
		return
	}
	ideal := series{name: "ideal", style: faintGuide, line: true}
	const steps, headroom = 32, 4
	low, high := slices.Min(xs), min(slices.Max(xs), headroom*slices.Max(ys))
	for i := 0.0; i <= steps && low < high; i++ {
		p := low * math.Pow(high/low, i/steps)
		ideal.points = append(ideal.points, point{x: p, y: p})
	}
	c.add(ideal)
}

// scalingFigures compares the runners' default variants as p grows, or the variants if there is one runner.
func scalingFigures(all []results.Result) (figures []Figure) {
	for _, cells := range pick.By(verified(pick.UsualSize(all)), "kernel", "transport") {
		caption := uncertainty(cells)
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
		figures = append(figures, s.simulatedFigures(name, caption)...)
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
			name := cells[0].Kernel + "-" + cells[0].Transport
			figures = append(figures, Figure{Size, name, uncertainty(cells), s.timeChart()})
		}
	}
	return figures
}
