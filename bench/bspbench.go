package bench

import (
	"context"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/predict"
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
	rounds := max(1, min(predict.MostRounds, predict.MostRounds*few*few/(p*p)))
	for i := range sizes {
		relation := kernels.Pattern{
			Name: kernels.Relation, Words: first + i*width/(sizes-1), Rounds: rounds, Distance: 1,
		}
		tasks = append(tasks, patternTask(runners.BSP, relation))
	}
	return tasks
}

// bspbenchTasks returns one pass of bspbench: the DAXPY rate, and then the h-relations.
func bspbenchTasks(p int) []task {
	daxpy := task{
		Params: kernels.Params{P: p}, Step: kernels.NameOf(kernels.DAXPY), Bytes: daxpyBytes, Seconds: probeSeconds,
	}
	return append([]task{daxpy}, relations(p)...)
}

// bspbench measures the textbook's r, g and l.
func (w *workerGroup) bspbench(ctx context.Context, options launch.Options) (results.Probe, error) {
	measured, _, err := w.measure(ctx, options, bspbenchTasks(options.P)...)
	if err != nil {
		return results.Probe{}, err
	}
	return fitBSPBench(w.config.Transport, options.P, measured), nil
}

// fitBSPBench takes r from the DAXPY rate, and g and l from the least-squares line through h-relations of single
// words. Each point is the median of the passes.
func fitBSPBench(transport string, p int, measured []measurement) results.Probe {
	tasks := bspbenchTasks(p)
	var flopTimes, gs, ls []float64
	var points []models.Point
	for pass := range slices.Chunk(measured, len(tasks)) {
		flopTimes = append(flopTimes, pass[0].Undisturbed)
		for i, m := range pass[1:] {
			relation := tasks[i+1].Pattern
			points = append(points, models.Point{
				X: float64(relation.Words), Y: m.Undisturbed / float64(relation.Rounds),
			})
		}
		line := fit.Line(points[len(points)-len(pass[1:]):])
		gs, ls = append(gs, line.Slope), append(ls, line.Fixed)
	}
	points = fit.Medians(points)
	line := nonNegativeLine(points)
	return results.Probe{Relations: points, Machine: models.Machine{
		P: p, Runner: runners.BSP.Name, Transport: transport,
		Rate:   1 / median(flopTimes),
		BSP:    &models.BSP{G: line.Slope, L: line.Fixed},
		Ranges: models.Ranges{H: fit.Span(points)},
		Spread: models.Spread{Compute: spread(flopTimes), G: spread(gs), L: spread(ls)},
	}}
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

// spread is capped, since a band that reaches below zero says no more than one that reaches it.
func spread(values []float64) float64 {
	if s := fit.Spread(values); s >= 0 && s < 1 {
		return s
	}
	return 1
}
