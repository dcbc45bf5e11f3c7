package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/internal/curves"
)

// OfGrid returns the figures of predictions. Each family of rivals gets its time, speed-up, efficiency and terms
// against whatever was swept, and a map of the winner if two things were.
func OfGrid(g *predict.Grid) []Figure {
	var figures []Figure
	for _, points := range curves.Families(g) {
		f := family{grid: g, points: points, axes: points.Varying(g.Axes), seconds: points.InSeconds()}
		swept := points.Swept(f.axes)
		if len(g.Measured) > 0 && len(swept) == 0 {
			swept = curves.All(g.Measured).Swept([]string{"p", "n"})
			swept = swept[:min(1, len(swept))]
		}
		if len(swept) == 0 {
			figures = append(figures, f.rowFigures()...)
		}
		const mostAxes = 3
		for _, along := range swept[:min(mostAxes, len(swept))] {
			figures = append(figures, f.curveFigures(along)...)
		}
		if len(swept) > 0 {
			figures = append(figures, f.stackFigures(swept[0])...)
		}
		figures = append(figures, f.winnerFigures()...)
	}
	return named(figures)
}

// A family is rival subjects' points, and the axes on which those differ.
type family struct {
	grid   *predict.Grid
	points curves.Points
	axes   []string
	// seconds means that every point has a real time.
	seconds bool
}

func (f family) name() string { return f.points[0].Family }

// title has what the points share.
func (f family) title(points curves.Points) string {
	axes := slices.Concat([]string{"subject", "p", "n"}, curves.Without(f.grid.Axes, "subject", "p", "n"))
	varying := points.Varying(axes)
	title := curves.Describe(points[0], curves.Without(axes, varying...)...)
	switch {
	case !slices.Contains(varying, "subject"):
		return title
	case title == "":
		return f.name()
	}
	return f.name() + ", " + title
}

// time returns a point's time and its band, in the unit that the whole family has.
func (f family) time(p *predict.Point) (float64, *[2]float64) {
	value, band := p.Time, p.Band
	if f.seconds && p.Seconds != nil {
		value, band = *p.Seconds, p.Interval
	}
	if band == nil {
		return value, nil
	}
	return value, &[2]float64{band.Low, band.High}
}

func (f family) timeAxis() axis {
	a, setup := timeAxis("predicted time", !f.seconds), f.points[0].Setup
	switch {
	case f.seconds && len(f.grid.Measured) > 0:
		a.label = "time (log scale)"
	case f.seconds:
	case len(f.grid.Measured) > 0:
		a.label = "time (the file's unit, log scale)"
	case setup != nil && setup.Model == "bsp":
		a.label = "predicted cost (flops, log scale)"
	}
	return a
}

func xAxis(points curves.Points, along string) axis {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = *p.At(along).Value
	}
	label := cmp.Or(map[string]string{"p": "ranks p", "n": "problem size n"}[along], along)
	if points[0].At(along).Unit == "s" {
		return sweptAxis(label, values, roundTime)
	}
	return sweptAxis(label, values, plainNumber)
}

// A height is a point's place up a chart with its band, or nil if it has none.
type height func(*predict.Point) (*float64, *[2]float64)

func (f family) timeHeight(p *predict.Point) (*float64, *[2]float64) {
	value, band := f.time(p)
	return &value, band
}

// inverse is the height of a figure that falls as the time grows.
func (f family) inverse(of func(*predict.Point) *float64) height {
	return func(p *predict.Point) (*float64, *[2]float64) {
		value := of(p)
		if time, band := f.time(p); value != nil && band != nil {
			return value, &[2]float64{*value * time / band[1], *value * time / band[0]}
		}
		return value, nil
	}
}

func (f family) curveFigures(along string) []Figure {
	lines, note := f.points.Lines(along, f.axes, len(styles))
	shown := slices.Concat(lines...)
	if slices.ContainsFunc(shown, func(p *predict.Point) bool { return p.Band != nil || p.Interval != nil }) {
		note = " The shading, or a bar, is each prediction's band." + note
	}
	measured := f.measured(shown, along)
	x := xAxis(slices.Concat(shown, measured), along)
	draw := func(y axis, of height) chart {
		c := chart{title: f.title(shown), x: x, y: y}
		labels := shown.Varying(curves.Without(f.axes, along))
		for place, line := range lines {
			c.add(curve(line, along, curves.Describe(line[0], labels...), styleOf("", place), of))
		}
		return c
	}
	name, against := f.name()+"-"+along, " against "+along+"."

	time := draw(f.timeAxis(), f.timeHeight)
	time.markers = f.crossovers(shown, along)
	f.addMeasured(&time, measured, lines, along)
	caption := "The predicted time" + against + note
	if len(measured) > 0 {
		caption += " The line among the measured points is the fit."
	}
	if time.markers != nil {
		caption += " A dashed line is a crossover; one marked ~ is interpolated between two points."
	}
	figures := []Figure{{Time, name, caption, time}}

	if len(f.grid.Isoefficiencies) > 0 {
		sizes := draw(axis{label: "problem size n (log scale)", log: true, show: plainNumber},
			func(p *predict.Point) (*float64, *[2]float64) { return p.At("n").Value, nil })
		caption := fmt.Sprintf("The smallest n with an efficiency of %s,",
			percentage(f.grid.Isoefficiencies[0].Efficiency))
		figures = append(figures, Figure{Isoefficiency, name, caption + against, sizes})
	}
	speedUp := draw(speedUpAxis, f.inverse(func(p *predict.Point) *float64 { return p.Speedup }))
	if along == "p" {
		speedUp.addIdeal()
	}
	least := 1.0
	for _, p := range shown {
		least = min(least, *cmp.Or(p.Efficiency, &least))
	}
	efficiency := draw(efficiencyAxis(least), f.inverse(func(p *predict.Point) *float64 { return p.Efficiency }))
	return append(figures, Figure{SpeedUp, name, "The predicted speed-up over one rank," + against + note, speedUp},
		Figure{Efficiency, name, "The predicted efficiency" + against + note, efficiency})
}

// mostPoints is more than a column's width can resolve.
const mostPoints = 300

func curve(line curves.Points, along, name string, look style, of height) series {
	const mostMarks = 24
	s := series{name: name, style: look, line: true, marks: len(line) <= mostMarks, banded: len(line) > 1}
	for _, p := range curves.Spaced(line, mostPoints) {
		if value, band := of(p); value != nil {
			if band != nil && band[0] <= 0 {
				band[0] = *value / 10 // A log scale has no zero.
			}
			s.points = append(s.points, point{x: *p.At(along).Value, y: *value, upward: band})
		}
	}
	return s
}

// measured returns the timings behind a fit that belong on a chart of the points: those with their p or n.
func (f family) measured(shown curves.Points, along string) curves.Points {
	if along != "p" && along != "n" {
		return nil
	}
	other, all := curves.Without([]string{"p", "n"}, along)[0], curves.All(f.grid.Measured)
	all = all.Where(func(m *predict.Point) bool { return m.At(along).Value != nil })
	same := all.Where(func(m *predict.Point) bool {
		return slices.ContainsFunc(shown,
			func(p *predict.Point) bool { return curves.Key(p, other) == curves.Key(m, other) })
	})
	if len(same) == 0 {
		return all
	}
	return same
}

func (f family) addMeasured(c *chart, measured curves.Points, lines []curves.Points, along string) {
	if len(measured) == 0 {
		return
	}
	if len(c.series) == 1 {
		c.series[0].name = "predicted"
	}
	other := curves.Without([]string{"p", "n"}, along)
	for i, group := range curves.Spaced(measured.Along(other[0]), len(styles)/2) {
		name, look := "measured", styleOf("", len(lines)+i)
		if place := curves.Describe(group[0], other...); place != "" {
			name += ", " + place
		}
		fitted := curves.All(f.grid.Fitted).Where(func(p *predict.Point) bool {
			return curves.Key(p, other...) == curves.Key(group[0], other...)
		})
		fit, timings := curve(slices.Concat(fitted.Along(along)...), along, "", look, f.timeHeight),
			curve(slices.Concat(group.Along(along)...), along, name, look, f.timeHeight)
		fit.marks, timings.marks, timings.line = false, true, false
		c.add(fit)
		c.add(timings)
	}
}

// mostRows is as many as can be labelled.
const mostRows = 16

// rowFigures compares points that were swept along no number: each has a row.
func (f family) rowFigures() []Figure {
	shown, note := curves.Spaced(f.points, mostRows), ""
	if len(shown) < len(f.points) {
		note = fmt.Sprintf(" It shows %d of the %d predictions.", len(shown), len(f.points))
	}
	names := make([]string, len(shown))
	times := series{style: styles[0], marks: true}
	for i, p := range shown {
		names[i] = cmp.Or(curves.Describe(p, f.axes...), p.Subject)
		value, band := f.time(p)
		times.points = append(times.points, point{x: value, y: float64(len(shown) - i), across: band})
	}
	figures := []Figure{{Terms, f.name(), "Where each predicted time goes." + note, f.barChart(shown, names)}}
	if c := (chart{title: f.title(shown), x: f.timeAxis(), y: rowAxis(names)}); len(shown) > 1 {
		c.add(times)
		figures = slices.Insert(figures, 0, Figure{Time, f.name(), "The predicted times, with any bands." + note, c})
	}
	return figures
}
