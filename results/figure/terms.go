package figure

import (
	"image/color"
	"slices"
	"strings"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/internal/curves"
)

// fills are for areas. They alternate between dark and light, so that neighbours differ in grey too.
var fills = []color.Color{
	styles[0].colour, styles[5].colour, color.Gray{Y: 60}, styles[6].colour,
	styles[1].colour, color.RGBA{0xf0, 0xe4, 0x42, 0xff}, styles[2].colour, color.Gray{Y: 205},
}

// shares divides each point's time among named parts: its terms, or else its split by cause, where the terms are too
// many or one is negative. A point whose time cannot be divided has no shares above 0.
func shares(points curves.Points, byCause bool) (names []string, parts [][]float64) {
	for _, p := range points {
		terms := p.Terms
		if byCause {
			terms = []predict.Term{{Name: "computation", Time: p.Split.Computation},
				{Name: "communication", Time: p.Split.Communication},
				{Name: "synchronisation", Time: p.Split.Synchronisation}}
		}
		total, row := 0.0, make([]float64, len(fills))
		for _, term := range terms {
			total += term.Time
		}
		for _, term := range terms {
			if term.Time != 0 && !slices.Contains(names, term.Name) {
				names = append(names, term.Name)
			}
			switch {
			case !byCause && (term.Time < 0 || len(names) > len(fills)):
				return shares(points, true)
			case term.Time > 0:
				row[slices.Index(names, term.Name)] += term.Time / total
			}
		}
		parts = append(parts, row)
	}
	if len(names) < 2 && !byCause {
		return shares(points, true)
	}
	return names, parts
}

// stackFigures stacks each subject's terms, as shares of its time, along an axis.
func (f family) stackFigures(along string) (figures []Figure) {
	const mostStacks = 4
	lines, _ := f.points.Lines(along, f.axes, max(mostStacks, min(len(styles), len(f.points.By("subject")))))
	for _, line := range lines {
		if line = curves.Spaced(line, mostPoints); len(line) < 2 {
			continue
		}
		c := chart{title: f.title(line), x: xAxis(line, along),
			y: axis{label: "share of the predicted time", reach: []float64{0, 1}, show: percentage, tight: true}}
		c.x.tight = true
		names, parts := shares(line, false)
		below := make([]float64, len(line))
		for j, name := range names {
			layer := make([]point, len(line))
			for i, p := range line {
				layer[i] = point{x: *p.At(along).Value, upward: &[2]float64{below[i], min(1, below[i]+parts[i][j])}}
				below[i] = layer[i].upward[1]
			}
			c.add(series{name: name, style: style{colour: fills[j]}, patches: [][]point{band(layer)}})
		}
		name := line[0].Subject + "-" + curves.Describe(line[0], curves.Without(f.axes, "subject", along)...)
		caption := "Where the time goes as " + along + " grows. The key's first part is at the bottom."
		figures = append(figures, Figure{Terms, name, caption, c})
	}
	return figures
}

// barChart has a bar for each point, as long as its time and divided among its terms.
func (f family) barChart(points curves.Points, rows []string) chart {
	c := chart{title: f.title(points), x: f.timeAxis(), y: rowAxis(rows)}
	c.x.label = strings.NewReplacer(" (log scale)", "", ", log scale", "").Replace(c.x.label)
	c.x.log, c.x.reach = false, []float64{0}
	names, parts := shares(points, false)
	left := make([]float64, len(points))
	for j, name := range names {
		s := series{name: name, style: style{colour: fills[j]}}
		for i, p := range points {
			time, _ := f.time(p)
			row, right := float64(len(points)-i), left[i]+time*parts[i][j]
			s.patches, left[i] = append(s.patches, box(left[i], row-0.3, right, row+0.3)), right
		}
		c.add(s)
	}
	return c
}
