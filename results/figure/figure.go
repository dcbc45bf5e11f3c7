// Package figure draws results and predictions at the width of a journal's column, legibly in grey too.
package figure

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
)

// A Kind is what a figure shows.
type Kind string

// The kinds.
const (
	Runners     Kind = "runners"
	Predicted   Kind = "predicted"
	Scaling     Kind = "scaling"
	Efficiency  Kind = "efficiency"
	Size        Kind = "size"
	Fit         Kind = "fit"
	SpeedUp     Kind = "speed-up"
	Utilisation Kind = "utilisation"
	Delay       Kind = "delay"
	Topology    Kind = "topology"

	// These are only of predictions.
	Time          Kind = "time"
	Terms         Kind = "terms"
	Winner        Kind = "winner"
	Isoefficiency Kind = "isoefficiency"
)

// A Figure is one chart.
type Figure struct {
	Kind Kind
	// Name starts with the Kind. It is safe as a file's name, and unique among a summary's figures.
	Name    string
	Caption string
	chart   chart
}

// All returns the figures that the summary's cells and probes allow.
func All(s results.Summary) []Figure {
	return named(slices.Concat(runnerFigures(s.Cells), predictedFigures(s.Cells), scalingFigures(s.Cells),
		sizeFigures(s.Cells), delayFigures(s.Cells), topologyFigures(s.Cells), fitFigures(s.Probes)))
}

// named drops the empty figures, and gives each of the others its final name.
func named(figures []Figure) []Figure {
	figures = slices.DeleteFunc(figures, func(f Figure) bool { return len(f.chart.series) == 0 })
	taken := map[string]bool{}
	for i, f := range figures {
		stem := Slug(string(f.Kind) + "-" + f.Name)
		name := stem
		for number := 2; taken[name]; number++ {
			name = fmt.Sprintf("%s-%d", stem, number)
		}
		figures[i].Name, taken[name] = name, true
	}
	return figures
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// Slug reduces text to lower-case letters, digits and hyphens, few enough for a file's name.
func Slug(text string) string {
	slug := unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(slug[:min(len(slug), 80)], "-")
}

// Formats returns the file formats in which a figure can be written.
func Formats() []string { return []string{"svg", "pdf", "png"} }

// Write draws the figure in one of the Formats.
func (f Figure) Write(w io.Writer, format string) error {
	const width, height, dotsPerInch = 3.5 * vg.Inch, 2.9 * vg.Inch, 300
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = &svgCanvas{Canvas: vgsvg.New(width, height)}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(width, height)}
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}
	default:
		return usage.Errorf("figures have no format %q: choose from %s", format, strings.Join(Formats(), ", "))
	}
	f.chart.draw(draw.New(canvas))
	_, err := canvas.WriteTo(w)
	return err
}
