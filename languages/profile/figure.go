package profile

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	_ "gonum.org/v1/plot/vg/vgimg" // These three register their formats.
	_ "gonum.org/v1/plot/vg/vgpdf"
	_ "gonum.org/v1/plot/vg/vgsvg"
)

var ink = color.RGBA{R: 0, G: 84, B: 147, A: 255}

// WriteFigure draws the load of each processor over time, and below it the dearest lines, as "svg", "pdf" or "png".
func (p *Profile) WriteFigure(w io.Writer, format string) error {
	bars, err := p.linePlot()
	if err != nil {
		return err
	}
	plots := []*plot.Plot{bars}
	if len(p.loads) > 0 && p.Time > 0 {
		plots = []*plot.Plot{p.loadPlot(), bars}
	}
	const width, height, margin = 7 * vg.Inch, 2.8 * vg.Inch, 6
	canvas, err := draw.NewFormattedCanvas(width, height*vg.Length(len(plots)), format)
	if err != nil {
		return err
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := draw.Tiles{Cols: 1, Rows: len(plots)}
	for row, part := range plots {
		part.Draw(draw.Crop(tiles.At(page, 0, row), margin, -2*margin, margin, -margin))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newPlot(title, across string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = title, across
	for _, style := range []*draw.TextStyle{
		&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 8}
	}
	p.Title.TextStyle.Font.Size = 10
	return p
}

func (p *Profile) linePlot() (*plot.Plot, error) {
	const mostBars, mostLetters = 12, 44
	chart, lines := newPlot("Time by source line", "% of all operations"), p.Lines()
	if len(lines) == 0 {
		return chart, nil
	}
	var shares plotter.Values
	var names []string
	for _, line := range slices.Backward(lines[:min(len(lines), mostBars)]) {
		shares = append(shares, 100*line.Share)
		names = append(names, fmt.Sprintf("%.*s  (line %d)", mostLetters, line.Text, line.Number))
	}
	bars, err := plotter.NewBarChart(shares, 8)
	if err != nil {
		return nil, err
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, ink, 0
	chart.Add(bars)
	chart.NominalY(names...)
	return chart, nil
}

func (p *Profile) loadPlot() *plot.Plot {
	const columns, labels = 128, 8
	chart := newPlot("Load of each processor (white is idle, dark is busy)", "time in "+p.Unit)
	loads, _ := p.aligned(columns)
	chart.Add(loadMap{loads, p.Time})
	chart.X.Min, chart.X.Max, chart.Y.Min, chart.Y.Max = 0, p.Time, -0.5, float64(len(loads))-0.5
	var ticks plot.ConstantTicks
	for row := 0; row < len(loads); row += (len(loads) + labels - 1) / labels {
		ticks = append(ticks, plot.Tick{Value: float64(row), Label: strconv.Itoa(loads[row].processor)})
	}
	chart.Y.Label.Text, chart.Y.Tick.Marker = "processor", ticks
	return chart
}

// A loadMap has a row for each processor, shaded by its load.
type loadMap struct {
	loads []processorLoad
	end   float64
}

// Plot implements plot.Plotter. Neighbours of one shade are drawn as one box, which keeps the file small.
func (m loadMap) Plot(canvas draw.Canvas, chart *plot.Plot) {
	const shades = 8
	x, y := chart.Transforms(&canvas)
	for row, l := range m.loads {
		shadeOf := func(i int) float64 { return math.Ceil(shades*l.share(i, m.end)-1e-6) / shades }
		var next int
		for first := 0; first < len(l.Busy); first = next {
			shade := shadeOf(first)
			for next = first + 1; next < len(l.Busy) && shadeOf(next) == shade; {
				next++
			}
			if shade <= 0 {
				continue
			}
			mix := func(part uint8) uint8 { return uint8(255 - shade*float64(255-part)) }
			left, right := x(float64(first)*l.Interval), x(min(m.end, float64(next)*l.Interval))
			low, high := y(float64(row)-0.45), y(float64(row)+0.45)
			canvas.FillPolygon(color.RGBA{R: mix(ink.R), G: mix(ink.G), B: mix(ink.B), A: 255},
				[]vg.Point{{X: left, Y: low}, {X: right, Y: low}, {X: right, Y: high}, {X: left, Y: high}})
		}
	}
}
