package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/predict/expression"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/internal/curves"
	"github.com/gongbench/gong/results/table"
)

// maxLivePoints is as many as a browser can price and show again while a slider moves.
const maxLivePoints = 2000

// WriteGridHTML writes one page with the figures of the predictions and the tables. Points that have a Symbolic get
// sliders for the machine's parameters. The command is the one that made the grid, and may be nil.
func WriteGridHTML(w io.Writer, g *predict.Grid, command []string, tables ...table.Table) error {
	page := struct {
		Title    string
		Command  []string
		Warnings []string
		Live     *live
		// NoSliders says why there is no Live.
		NoSliders string
		Figures   []figure.Figure
		Tables    []table.Table
		Terms     []term
	}{Title: gridTitle(g), Command: command, Warnings: g.Warnings, Figures: figure.OfGrid(g), Tables: tables,
		Terms: gridTerms}
	points := curves.All(g.Points).Where(func(p *predict.Point) bool {
		return p.Symbolic != nil && len(p.Symbolic.Parameters) > 0
	})
	switch {
	case len(points) > maxLivePoints:
		page.NoSliders = fmt.Sprintf("There are no sliders, since the sweep has more than %d predictions.",
			maxLivePoints)
	case len(points) > 0:
		page.Live = newLive(g, points, command)
	case len(g.Points) > 0:
		page.NoSliders = "There are no sliders, since no cost here is a formula of the machine's parameters."
	}
	return writePage(w, "grid.html", page)
}

func gridTitle(g *predict.Grid) string {
	const mostNames = 3
	var names []string
	for _, family := range curves.Families(g) {
		names = append(names, family[0].Family)
		if subjects := family.By("subject"); family[0].Formula != "" && len(subjects) <= mostNames {
			names = names[:len(names)-1]
			for _, subject := range subjects {
				names = append(names, subject[0].Subject)
			}
		}
	}
	if len(names) == 0 || len(names) > mostNames {
		return "Predictions"
	}
	return "Predictions for " + strings.Join(names, ", ")
}

// live is the part of the page that follows the sliders. Its script reads it as JSON.
type live struct {
	Sliders []slider    `json:"sliders"`
	Points  []livePoint `json:"points"`
	Charts  []liveChart `json:"charts"`
	// Command lacks the flags that ask for the page. It is nil if no command would give the sliders' values.
	Command []string    `json:"command"`
	Table   table.Table `json:"-"`
}

// A slider sets one parameter. If the points have different values of it, the slider is a factor on each, from 1.
type slider struct {
	predict.Parameter
	Factor bool `json:"factor"`
}

type livePoint struct {
	Cost    *expression.Node   `json:"cost"`
	Seconds *expression.Node   `json:"seconds"`
	Values  map[string]float64 `json:"values"`
}

type liveChart struct {
	Title   string     `json:"title"`
	Along   string     `json:"along"`
	Unit    string     `json:"unit"`
	Seconds bool       `json:"seconds"`
	Lines   []liveLine `json:"lines"`
}

type liveLine struct {
	Name string    `json:"name"`
	X    []float64 `json:"x"`
	// Points are indices into the live points.
	Points []int `json:"points"`
}

func newLive(g *predict.Grid, points curves.Points, command []string) *live {
	l := &live{Table: liveTable(g, points), Charts: liveCharts(g, points)}
	for _, p := range points {
		point := livePoint{p.Symbolic.Cost, p.Symbolic.Seconds, map[string]float64{}}
		for _, parameter := range p.Symbolic.Parameters {
			point.Values[parameter.Name] = parameter.Value
			i := slices.IndexFunc(l.Sliders, func(s slider) bool { return s.Name == parameter.Name })
			if i < 0 {
				l.Sliders = append(l.Sliders, slider{Parameter: parameter})
			} else if l.Sliders[i].Parameter != parameter {
				l.Sliders[i].Value, l.Sliders[i].Factor = 1, true
			}
		}
		l.Points = append(l.Points, point)
	}
	// A command would search or fit again, and the page does not.
	if len(g.Optima)+len(g.Isoefficiencies)+len(g.Measured) == 0 {
		l.Command = withoutFlags(command, "--format", "--figures")
	}
	return l
}

// withoutFlags drops flags that take a value.
func withoutFlags(command []string, flags ...string) (kept []string) {
	for i := 0; i < len(command); i++ {
		switch name, _, joined := strings.Cut(command[i], "="); {
		case !slices.Contains(flags, name):
			kept = append(kept, command[i])
		case !joined:
			i++
		}
	}
	return kept
}

func liveTable(g *predict.Grid, points curves.Points) table.Table {
	axes := slices.Concat([]string{"subject", "p", "n"}, points.Varying(curves.Without(g.Axes, "subject", "p", "n")))
	axes = slices.DeleteFunc(axes, func(axis string) bool { return points[0].At(axis).Text == "" })
	var t table.Table
	for _, axis := range axes {
		t.Columns = append(t.Columns, table.Column{Name: axis, Right: points.Numeric(axis)})
	}
	timed := slices.ContainsFunc(points, func(p *predict.Point) bool { return p.Seconds != nil })
	if t.Columns = append(t.Columns, table.Right("cost", "time", "change")...); !timed {
		t.Columns = slices.Delete(t.Columns, len(axes)+1, len(axes)+2)
	}
	for _, p := range points {
		var row []table.Cell
		for _, axis := range axes {
			row = append(row, curves.Cell(p.At(axis)))
		}
		if row = append(row, table.Optional(p.Cost, table.Real)); timed {
			row = append(row, table.Optional(p.Seconds, table.Seconds))
		}
		t.Add(append(row, table.SignedPercent(0))...)
	}
	sentences := []string{"Change is from the machine that the command gave."}
	if len(g.Optima)+len(g.Isoefficiencies) > 0 {
		sentences = append(sentences, "The sliders do not search again: each p, n and grid stays as it was chosen.")
	}
	if len(points) < len(g.Points) {
		sentences = append(sentences,
			fmt.Sprintf("%d other predictions do not follow the sliders: what-ifs, and costs that "+
				"are no formula of these parameters.", len(g.Points)-len(points)))
	}
	t.Notes = paragraph(sentences)
	return t
}

func liveCharts(g *predict.Grid, points curves.Points) (charts []liveChart) {
	const mostLines = 8
	for _, family := range curves.Families(g) {
		family = family.Where(func(p *predict.Point) bool { return slices.Contains(points, p) })
		if len(family) == 0 || len(family.Swept(g.Axes)) == 0 {
			continue
		}
		along := family.Swept(g.Axes)[0]
		lines, note := family.Lines(along, g.Axes, mostLines)
		c := liveChart{Along: along, Unit: family[0].At(along).Unit, Seconds: family.InSeconds(),
			Title: fmt.Sprintf("Predictions for %s, against %s. Dotted lines are at the command's values.%s",
				family[0].Family, along, note)}
		labels := slices.Concat(lines...).Varying(curves.Without(g.Axes, along))
		if len(labels) == 0 {
			labels = []string{"subject"}
		}
		for _, line := range lines {
			drawn := liveLine{Name: curves.Describe(line[0], labels...)}
			for _, p := range line {
				drawn.X, drawn.Points = append(drawn.X, *p.At(along).Value),
					append(drawn.Points, slices.Index(points, p))
			}
			c.Lines = append(c.Lines, drawn)
		}
		charts = append(charts, c)
	}
	return charts
}
