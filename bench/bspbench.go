package bench

import (
	"context"
	"slices"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

const daxpyBytes = 16 * 1024

// relations returns the probes of h-relations, from h = p up. That is p² messages a superstep, so many ranks get fewer
// sizes and rounds, and very many get relations below p.
func relations(p int) (tasks []task) {
	const few, many, mostMessages = 16, 128, 1 << 19
	first, width, sizes := p, 256, 9
	if p > few {
		sizes = 3
	}
	if p > many {
		first, width = 1, min(width, mostMessages/p)
	}
	for i := range sizes {
		tasks = append(tasks, probeTask("bsp", p, linkprobe.Relation, first+i*width/(sizes-1), max(1, min(mostRounds, mostRounds*few*few/(p*p))), 1))
	}
	return tasks
}

// bspbench measures the textbook's r, g and l: the DAXPY rate, and the least-squares line through h-relations of
// single words. Each point is the median of so many passes.
func (c *crew) bspbench(ctx context.Context, options launch.Options, passes int) (results.Probe, error) {
	p := options.P
	tasks := []task{{Params: kernels.Params{Runner: "bsp", P: p}, Step: nameOf(kernels.DAXPY), Bytes: daxpyBytes, Seconds: probeSeconds}}
	tasks = append(tasks, relations(p)...)
	measured, _, err := c.measure(ctx, options, slices.Repeat(tasks, passes)...)
	if err != nil {
		return results.Probe{}, err
	}
	var flopTimes, gs, ls []float64
	var points []models.Point
	for pass := range slices.Chunk(measured, len(tasks)) {
		flopTimes = append(flopTimes, pass[0].Seconds)
		for i, m := range pass[1:] {
			relation := tasks[i+1].Params
			points = append(points, models.Point{X: float64(relation.N), Y: m.Seconds / float64(relation.Batch)})
		}
		line := fit.Line(points[len(points)-len(pass[1:]):])
		gs, ls = append(gs, line.Slope), append(ls, line.Fixed)
	}
	points = fit.Medians(points)
	line := nonNegativeLine(points)
	return results.Probe{Relations: points, Machine: models.Machine{
		P: p, Runner: "bsp", Transport: c.config.Transport,
		Rate:   1 / median(flopTimes),
		BSP:    &models.BSP{G: line.Slope, L: line.Fixed},
		Ranges: models.Ranges{H: fit.Span(points)},
		Spread: models.Spread{Compute: spread(flopTimes), G: spread(gs), L: spread(ls)},
	}}, nil
}

// nonNegativeLine is the least-squares line, unless noise tilts that so far that g or l would be negative.
func nonNegativeLine(points []models.Point) models.Piece {
	if line := fit.Line(points); line.Slope >= 0 && line.Fixed >= 0 {
		return line
	}
	var rows [][]float64
	var times []float64
	for _, point := range points {
		rows, times = append(rows, []float64{1, point.X}), append(times, point.Y)
	}
	terms := fit.Terms(rows, times)
	return models.Piece{Fixed: terms[0], Slope: terms[1]}
}

func median(values []float64) float64 { return fit.Quantile(values, 0.5) }

// spread is capped, since a band that reaches below zero says no more than one that reaches it.
func spread(values []float64) float64 {
	if s := fit.Spread(values); s >= 0 && s < 1 {
		return s
	}
	return 1
}
