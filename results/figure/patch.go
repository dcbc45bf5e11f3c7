package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gongbench/gong/results"
)

// box returns the patch between two corners.
func box(left, bottom, right, top float64) []point {
	return []point{{x: left, y: bottom}, {x: right, y: bottom}, {x: right, y: top}, {x: left, y: top}}
}

// band returns the polygon that the points' upward intervals sweep out.
func band(points []point) []point {
	var lows, highs []point
	for _, p := range points {
		if p.upward != nil {
			lows, highs = append(lows, point{x: p.x, y: p.upward[0]}), append(highs, point{x: p.x, y: p.upward[1]})
		}
	}
	slices.Reverse(highs)
	return append(lows, highs...)
}

func outline(polygon []point, x, y func(float64) vg.Length) []vg.Point {
	corners := make([]vg.Point, len(polygon))
	for i, p := range polygon {
		corners[i] = vg.Point{X: x(p.x), Y: y(p.y)}
	}
	return corners
}

func fillBox(canvas draw.Canvas, colour color.Color, from, to vg.Point) {
	canvas.SetColor(colour)
	canvas.Fill(vg.Rectangle{Min: from, Max: to}.Path())
}

// patches is a series' polygons.
type patches series

// Plot implements plot.Plotter. One path holds them all, so that no seam shows between neighbours.
func (s patches) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	var path vg.Path
	for _, polygon := range s.patches {
		corners := outline(polygon, x, y)
		path.Move(corners[0])
		for _, corner := range corners[1:] {
			path.Line(corner)
		}
		path.Close()
	}
	if path != nil {
		canvas.SetColor(s.style.colour)
		canvas.Fill(path)
	}
}

// A forecast is a value within its band.
type forecast struct{ low, value, high float64 }

func forecastOf(r results.Result) *forecast {
	seconds := r.Predicted.Forecast
	switch {
	case seconds == nil:
		return nil
	case r.Interval == nil:
		return &forecast{*seconds, *seconds, *seconds}
	}
	return &forecast{min(r.Interval[0], *seconds), *seconds, max(r.Interval[1], *seconds)}
}

// forecasts is those of a series' points: each a pale bar with a stroke across it.
type forecasts series

// Plot implements plot.Plotter.
func (s forecasts) Plot(canvas draw.Canvas, p *plot.Plot) {
	const halfWidth = 1.7
	x, y := p.Transforms(&canvas)
	for _, pt := range s.points {
		if pt.forecast == nil {
			continue
		}
		at := func(value float64, aside vg.Length) vg.Point {
			if s.sideways {
				return vg.Point{X: x(value), Y: y(pt.y) + aside}
			}
			return vg.Point{X: x(pt.x) + s.shift + aside, Y: y(value)}
		}
		f := pt.forecast
		fillBox(canvas, s.style.veiled().colour, at(f.low, -halfWidth), at(f.high, halfWidth))
		canvas.StrokeLines(draw.LineStyle{Color: s.style.colour, Width: 0.5},
			[]vg.Point{at(f.value, -halfWidth), at(f.value, halfWidth)})
	}
}

// A marker is an upright line across a chart, with its label.
type marker struct {
	x     float64
	label string
}

type markers []marker

// Plot implements plot.Plotter. A label that would run into the one before it is left out.
func (list markers) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, _ := p.Transforms(&canvas)
	style, free := lettering(6.5), canvas.Min.X
	style.Rotation, style.XAlign = math.Pi/2, draw.XRight
	for _, m := range list {
		canvas.StrokeLine2(faintGuide.stroke(), x(m.x), canvas.Min.Y, x(m.x), canvas.Max.Y)
		const room = 8
		at := vg.Point{X: max(x(m.x)-room/2, canvas.Min.X+room/2), Y: canvas.Max.Y - 2}
		if at.X >= free {
			canvas.FillText(style, at, m.label)
			free = at.X + room
		}
	}
}
