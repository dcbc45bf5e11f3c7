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

const (
	daxpyBytes = 16 * 1024
	// relationSizes values of h run evenly from p up to largestRelation more.
	relationSizes   = 9
	largestRelation = 256
)

// bspbench measures the textbook's r, g and l: the DAXPY rate, and the least-squares line through h-relations of
// single words. Each point is the median of so many passes.
func (c *crew) bspbench(ctx context.Context, options launch.Options, passes int) (results.Probe, error) {
	p := options.P
	tasks := []task{{Params: kernels.Params{Runner: "bsp", P: p}, Step: nameOf(kernels.DAXPY), Bytes: daxpyBytes, Seconds: probeSeconds}}
	for i := range relationSizes {
		h := p + i*max(largestRelation, 4*p)/(relationSizes-1)
		tasks = append(tasks, probeTask("bsp", p, linkprobe.Relation, h, mostRounds, 1))
	}
	measured, _, err := c.measure(ctx, options, slices.Repeat(tasks, passes)...)
	if err != nil {
		return results.Probe{}, err
	}
	var flopTimes, gs, ls []float64
	var points []models.Point
	for pass := range slices.Chunk(measured, len(tasks)) {
		flopTimes = append(flopTimes, pass[0].Seconds)
		for i, m := range pass[1:] {
			points = append(points, models.Point{X: float64(tasks[i+1].Params.N), Y: m.Seconds / mostRounds})
		}
		line := fit.Line(points[len(points)-relationSizes:])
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
