// Package sort is pipelined insertion sort: the keys enter the first of a line of stages, each of which keeps its
// ⌈n/p⌉ smallest and passes the rest on.
package sort

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "sort",
	Summary:        "insertion sort of n keys, through a pipeline of p stages",
	Variants:       []string{"pipeline"},
	Sizes:          kernels.Sizes{Default: 2048, Latency: 64, Predict: 100_000, Weak: weak},
	Settings:       []string{"batch"},
	Defaults:       defaults,
	Memory:         memory,
	LargestMessage: pipeline.LargestMessage,
	Work:           work,
	Steps:          []kernels.Prober{&insert},
	Programs: []kernels.Program{
		costs.Synced(kernels.Program{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP), Note: approximate}),
		costs.Unsynced(kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal),
			Note: approximate}),
		costs.Shifted(kernels.Program{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran), Note: approximate}),
		ngProgram,
		{Runner: kernels.Sequential, Run: kernels.Bind(newShare, sequential)},
	},
}

func weak(n, p int) int { return int(float64(n) * math.Sqrt(float64(p))) }

func defaults(params kernels.Params) (kernels.Params, error) {
	params.Batch = cmp.Or(params.Batch, pipeline.DefaultBatch(params.N))
	return params, nil
}

// memory allows for the keys, the sorted list, each stage's batches, and all the keys waiting in messages.
func memory(params kernels.Params) float64 {
	line := newLine(params)
	const smallestMessage = 128
	return 32*float64(params.N) + 32*float64(line.batch)*float64(params.P) + smallestMessage*float64(line.batches)
}

// work is that of a plain insertion sort, in which a key passes half of those before it.
func work(params kernels.Params) []models.Work {
	n := float64(params.N)
	return []models.Work{insert.Work((n-1)*(n+4)/4, 8*n)}
}
