package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is series of points between two axes, under a title and a key.
type chart struct {
	title  string
	x, y   axis
	series []series
	// markers are labelled places along x.
	markers []marker
}

// A series is drawn with its style's mark, its line, or both. One without a name is not in the key.
type series struct {
	name        string
	style       style
	marks, line bool
	points      []point
	// shift moves the series sideways, so that its bars do not hide another's at the same x.
	shift vg.Length
	// banded joins the points' upward intervals into a band. sideways means that their forecasts lie along x.
	banded, sideways bool
	// patches are polygons, which are filled with the style's colour.
	patches [][]point
}

// A point may have an interval along either axis. A hollow one had more ranks than cores.
type point struct {
	x, y           float64
	across, upward *[2]float64
	hollow         bool
	forecast       *forecast
}

// add keeps those of the series' points that the axes can show.
func (c *chart) add(s series) {
	showable := func(a axis, value float64) bool { return value <= 1e30 && (value >= 1e-30 || value == 0 && !a.log) }
	spans := func(a axis, ends *[2]float64) bool {
		return ends == nil || showable(a, ends[0]) && showable(a, ends[1])
	}
	s.points = slices.DeleteFunc(s.points, func(p point) bool { return !showable(c.x, p.x) || !showable(c.y, p.y) })
	for i, p := range s.points {
		if !spans(c.x, p.across) || !spans(c.y, p.upward) {
			s.points[i].across, s.points[i].upward = nil, nil
		}
		if f := p.forecast; f != nil && !spans(axis{log: true}, &[2]float64{f.low, f.high}) {
			s.points[i].forecast = nil
		}
	}
	if len(s.points)+len(s.patches) > 0 {
		c.series = append(c.series, s)
	}
}

// extent returns every coordinate that is drawn.
func (c *chart) extent() (xs, ys []float64) {
	for _, s := range c.series {
		for _, p := range slices.Concat(s.points, slices.Concat(s.patches...)) {
			xs, ys = append(xs, p.x), append(ys, p.y)
			if f := p.forecast; f != nil && s.sideways {
				xs = append(xs, f.low, f.high)
			} else if f != nil {
				ys = append(ys, f.low, f.high)
			}
			if p.across != nil {
				xs = append(xs, p.across[:]...)
			}
			if p.upward != nil {
				ys = append(ys, p.upward[:]...)
			}
		}
	}
	return xs, ys
}

func typeface(size font.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func (c *chart) draw(canvas draw.Canvas) {
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	canvas = draw.Crop(canvas, 3, -8, 3, -3)
	canvas.Max.Y -= c.drawHead(canvas)

	p := plot.New()
	xs, ys := c.extent()
	c.x.apply(&p.X, xs)
	c.y.apply(&p.Y, ys)
	faint := draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.4}
	p.Add(&plotter.Grid{Vertical: faint, Horizontal: faint})
	for _, s := range c.series {
		p.Add(patches(s), forecasts(s), bars(s))
	}
	p.Add(markers(c.markers))
	for _, s := range c.series {
		p.Add(s)
	}
	p.BackgroundColor = nil
	c.drawLabelled(p, canvas)
}

// drawLabelled writes the axes' labels itself: given a label on a log scale, plot shrinks the chart.
func (c *chart) drawLabelled(p *plot.Plot, canvas draw.Canvas) {
	const room = 11
	inner := draw.Crop(canvas, room, 0, room, 0)
	if c.y.label == "" {
		inner.Min.X = canvas.Min.X
	}
	p.Draw(inner)
	area := p.DataCanvas(inner)
	style := lettering(8)
	style.XAlign = draw.XCenter
	canvas.FillText(style, vg.Point{X: area.Center().X, Y: canvas.Min.Y + room/2}, shortened(c.x.label, 60))
	style.Rotation = math.Pi / 2
	canvas.FillText(style, vg.Point{X: canvas.Min.X + room/3, Y: area.Center().Y}, shortened(c.y.label, 50))
}

func lettering(size font.Length) draw.TextStyle {
	return draw.TextStyle{Color: color.Black, Font: typeface(size), Handler: text.Plain{Fonts: font.DefaultCache},
		YAlign: draw.YCenter}
}

// drawHead puts the title and the key above the axes, where they hide no point, and returns the height that they take.
func (c *chart) drawHead(canvas draw.Canvas) vg.Length {
	const lineHeight, sample, mostLines = 9.5, 16, 10
	style := lettering(8.5)
	title, at := shortened(c.title, 84), vg.Point{X: canvas.Min.X, Y: canvas.Max.Y - lineHeight/2}
	style.Font.Size *= max(0.7, min(1, canvas.Size().X/style.Width(title)))
	canvas.FillText(style, at, title)

	style.Font, at.Y = typeface(7), at.Y-lineHeight-2
	for _, s := range c.key() {
		name := shortened(s.name, 64)
		if at.X > canvas.Min.X && at.X+sample+style.Width(name) > canvas.Max.X {
			at = vg.Point{X: canvas.Min.X, Y: at.Y - lineHeight}
		}
		if canvas.Max.Y-at.Y > mostLines*lineHeight {
			break
		}
		room := vg.Length(7)
		if s.line {
			room = sample
			canvas.StrokeLine2(s.style.stroke(), at.X, at.Y, at.X+room, at.Y)
		}
		if s.patches != nil {
			fillBox(canvas, s.style.colour, at.Sub(vg.Point{Y: 2.5}), at.Add(vg.Point{X: room - 1, Y: 2.5}))
		}
		if s.marks {
			s.style.mark(canvas, at.Add(vg.Point{X: room / 2}), s.points == nil)
		}
		canvas.FillText(style, at.Add(vg.Point{X: room + 2}), name)
		at.X += room + 2 + style.Width(name) + 7
	}
	return canvas.Max.Y - at.Y + lineHeight
}

// key returns the named series, and entries with no points that explain any hollow marks and forecasts.
func (c *chart) key() (entries []series) {
	hollow, forecast := false, false
	for _, s := range c.series {
		hollow = hollow || s.marks && slices.ContainsFunc(s.points, func(p point) bool { return p.hollow })
		forecast = forecast || slices.ContainsFunc(s.points, func(p point) bool { return p.forecast != nil })
		if s.name != "" {
			entries = append(entries, s)
		}
	}
	if hollow {
		entries = append(entries, series{name: "p > cores", style: guide, marks: true})
	}
	if forecast {
		entries = append(entries, series{name: "forecast, 90% band", style: guide.veiled(), patches: [][]point{}})
	}
	return entries
}

// Plot implements plot.Plotter.
func (s series) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	var path []vg.Point
	for _, pt := range s.points {
		path = append(path, vg.Point{X: x(pt.x) + s.shift, Y: y(pt.y)})
	}
	if s.line {
		canvas.StrokeLines(s.style.stroke(), canvas.ClipLinesXY(path)...)
	}
	for i, pt := range s.points {
		if s.marks {
			s.style.mark(canvas, path[i], pt.hollow)
		}
	}
}

// bars is a series' intervals, which are drawn paler and beneath all marks.
type bars series

// Plot implements plot.Plotter.
func (b bars) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	if b.banded {
		canvas.FillPolygon(b.style.veiled().colour, outline(band(b.points), x, y))
		return
	}
	bar := draw.LineStyle{Color: b.style.pale(), Width: 0.6}
	for _, pt := range b.points {
		if pt.across != nil {
			canvas.StrokeLine2(bar, x(pt.across[0]), y(pt.y), x(pt.across[1]), y(pt.y))
		}
		if pt.upward != nil {
			canvas.StrokeLine2(bar, x(pt.x)+b.shift, y(pt.upward[0]), x(pt.x)+b.shift, y(pt.upward[1]))
		}
	}
}
