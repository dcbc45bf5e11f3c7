// Package aggregate is the multiple aggregate, or all-reduce: each rank has n keys, and all end with the n sums.
package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/models"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "aggregate",
	Summary:        "all-reduce: each rank has n keys, and all end with the n sums",
	Variants:       []string{"butterfly", "tree", "direct"},
	Sizes:          kernels.Sizes{Default: 8192, Latency: 1, Predict: 1024, Weak: func(n, _ int) int { return n }},
	Memory:         memory,
	LargestMessage: largestMessage,
	Collective:     true,
	Work:           work,
	Steps:          []kernels.Prober{&keys.Copy, &add},
	Programs: []kernels.Program{
		costs.Synced(kernels.Program{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP), InPlace: true}),
		costs.Unsynced(kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal), InPlace: true}),
		costs.Unsynced(kernels.Program{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran), InPlace: true}),
		ngProgram,
		{Runner: kernels.Sequential, Run: kernels.Bind(newShare, sequential)},
	},
}

// memory allows for a rank's keys and sums, and for its messages at both ends.
func memory(params kernels.Params) float64 {
	p, lists := float64(params.P), 6.0
	if params.Variant == "direct" {
		lists = 2 + 3*p
	}
	return 8*float64(params.N)*p*lists + operation(params).Bookkeeping()
}

// work is what one processor would do to add the p lists up.
func work(params kernels.Params) []models.Work {
	n := float64(params.N)
	return []models.Work{keys.Copying(n), add.Work(n*float64(params.P-1), 16*n)}
}

func largestMessage(params kernels.Params) float64 { return operation(params).LargestMessage() }
