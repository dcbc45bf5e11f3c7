package figure

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

// fitFigures shows each probe's h-relations with the line whose slope is g and whose intercept is l.
func fitFigures(probes []results.Probe) (figures []Figure) {
	const micro = 1e6
	for _, probe := range probes {
		m := probe.Machine
		c := chart{
			title: fmt.Sprintf("h-relations on %s, p = %d", m.Transport, m.P),
			x:     axis{label: "h (words)", reach: []float64{0, 1}, show: plainNumber},
			y:     axis{label: "time of a superstep (µs)", reach: []float64{0, 1e-3}, show: plainNumber},
		}
		points := series{name: "measured", style: styles[0], marks: true}
		for _, relation := range probe.Relations {
			points.points = append(points.points, point{x: relation.X, y: relation.Y * micro})
		}
		if c.add(points); len(c.series) == 0 {
			continue
		}
		hs, _ := c.extent()
		fit := series{name: fmt.Sprintf("hg + l, with g = %s and l = %s", table.Seconds(m.BSP.G).Text,
			table.Seconds(m.BSP.L).Text),
			style: style{colour: styles[1].colour}, line: true}
		for _, h := range []float64{0, slices.Max(hs)} {
			fit.points = append(fit.points, point{x: h, y: (h*m.BSP.G + m.BSP.L) * micro})
		}
		c.add(fit)
		figures = append(figures, Figure{Fit, fmt.Sprintf("%s-p%d", m.Transport, m.P),
			"Each point is a superstep of h single-word puts from every rank.", c})
	}
	return figures
}
