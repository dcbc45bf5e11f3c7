package route_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/aggregate"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// BenchmarkLinkFormula sets the link-delay formula beside the clock: Multi-Pascal's aggregate on 16 goroutine ranks,
// with a delay of 500 µs. The formula knows only the delay, and nothing measured.
func BenchmarkLinkFormula(b *testing.B) {
	const delay = 500 * time.Microsecond
	for _, cell := range []struct {
		name, variant string
		topology      models.Topology
		n             int
	}{
		{"butterfly/hypercube/n=1", "butterfly", models.Hypercube, 1},
		{"butterfly/line/n=1", "butterfly", models.Line, 1},
		{"direct/ring/n=1", "direct", models.Ring, 1},
		{"butterfly/hypercube/n=30", "butterfly", models.Hypercube, 30},
		{"butterfly/line/n=30", "butterfly", models.Line, 30},
		{"direct/ring/n=30", "direct", models.Ring, 30},
	} {
		b.Run(cell.name, func(b *testing.B) {
			params := kernels.Params{Kernel: "aggregate", Variant: cell.variant, Runner: "mpascal", P: 16, N: cell.n, Seed: 1}
			program, err := aggregate.Kernel.Program(params.Runner)
			if err != nil {
				b.Fatal(err)
			}
			link := &models.Link{Topology: cell.topology, Transmit: delay.Seconds() / 2, Process: delay.Seconds() / 2}
			formula := program.Link(params, &models.Machine{Link: link}).Sum().Total()
			measured := medianTime(b, params, launch.Options{P: params.P, Topology: cell.topology, Delay: delay})
			b.ReportMetric(measured*1e9, "ns/op")
			b.ReportMetric(formula*1e9, "formula-ns")
			b.ReportMetric(100*(measured/formula-1), "%over")
		})
	}
}

// medianTime times each repetition from the first rank's start to the last one's stop.
func medianTime(b *testing.B, params kernels.Params, options launch.Options) float64 {
	executions := make([]kernels.Execution, params.P)
	_, err := launch.Run(b.Context(), "goroutine", options, func(ep transport.Endpoint) {
		executions[ep.Rank()] = aggregate.Kernel.Execute(ep, params, b.N)
	})
	if err != nil {
		b.Fatal(err)
	}
	times := make([]float64, b.N)
	for i := range times {
		start, stop := math.Inf(1), 0.0
		for _, execution := range executions {
			if execution.Wrong != "" {
				b.Fatal(execution.Wrong)
			}
			start, stop = min(start, execution.Spans[i].Start), max(stop, execution.Spans[i].Stop)
		}
		times[i] = stop - start
	}
	slices.Sort(times)
	return times[b.N/2]
}
