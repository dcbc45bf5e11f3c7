package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// oneThread starts a command whose OpenBLAS uses one thread, and chooses its own kernels.
var oneThread = []string{"env", "-u", "OPENBLAS_CORETYPE", "-u", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"}

func denseRows() []row {
	const n = 4000
	peer := &hpl{n: n}
	lu := func(runner, variant string) row {
		cell := kernelCell{kernels.Params{Kernel: "lu", Variant: variant, Runner: runner, P: 2, N: n, Seed: 1}, hplRuns}
		return row{name: strings.TrimSpace(fmt.Sprintf("LU %d, %s %s", n, runner, variant)), peerName: "HPL",
			target: 0.95,
			gong:   cell.side(slices.Min), peer: peer.side()}
	}
	dot := func(name string, n, repetitions int) row {
		cell := kernelCell{kernels.Params{Kernel: "dot", Runner: "bsp", P: 1, N: n, Seed: 1}, repetitions}
		return row{name: name, peerName: "OpenBLAS", flops: 2 * float64(n), target: 0.9,
			gong: cell.side(func(times []float64) float64 { return summarise(times).Center }), peer: onOpenBLAS(n, repetitions)}
	}
	return []row{
		lu("bsp", ""), lu("mpascal", ""), lu("pfortran", ""), lu("ng", ""),
		lu("mpascal", "look-ahead"), lu("pfortran", "look-ahead"),
		dot("dot in cache, 1 rank", 1<<14, 20_001), dot("dot from memory, 1 rank", 1<<24, 15),
	}
}

// A kernelCell is a kernel's program with its default settings, run so many times on goroutines.
type kernelCell struct {
	Params      kernels.Params
	Repetitions int
}

var kernelJob = launch.Register("peers/kernel", func(ep transport.Endpoint, cell kernelCell) kernels.Execution {
	kernel, err := kernels.Find(suite.All(), cell.Params.Kernel)
	if err == nil {
		cell.Params, err = kernel.Settle(cell.Params)
	}
	if err != nil {
		ep.Abort(err)
	}
	return kernel.Execute(ep, cell.Params, cell.Repetitions)
})

// side times each repetition on its slowest rank, and lets choose pick the time to report.
func (cell kernelCell) side(choose func([]float64) float64) side {
	return func(ctx context.Context, _ *workshop) (float64, error) {
		executions, err := inFreshRanks(ctx, kernelJob, "goroutine", cell.Params.P, cell)
		if err != nil {
			return 0, err
		}
		times := make([]float64, cell.Repetitions)
		for _, execution := range executions {
			if execution.Wrong != "" {
				return 0, errors.New(execution.Wrong)
			}
			for i, span := range execution.Spans {
				times[i] = max(times[i], span.Stop-span.Start)
			}
		}
		return choose(times), nil
	}
}

func onOpenBLAS(n, repetitions int) side {
	return func(ctx context.Context, w *workshop) (float64, error) {
		compiler, err := find("gcc", "cc", "gcc")
		if err != nil {
			return 0, err
		}
		program, err := w.compile(ctx, compiler, "ddot", "-lopenblas")
		if err != nil && strings.Contains(err.Error(), "openblas") {
			return 0, missing{"OpenBLAS", "libopenblas-dev"}
		} else if err != nil {
			return 0, err
		}
		return w.seconds(ctx, nil, slices.Concat(oneThread, []string{program, strconv.Itoa(n), strconv.Itoa(repetitions)})...)
	}
}
