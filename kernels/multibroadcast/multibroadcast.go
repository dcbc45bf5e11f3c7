// Package multibroadcast is the multiple broadcast, or all-gather: each rank has n keys, and all end with the p·n
// keys in rank order.
package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "multibroadcast",
	Summary:        "all-gather: each rank has n keys, and all end with the p·n keys",
	Variants:       []string{"hypercube", "direct"},
	Sizes:          kernels.Sizes{Default: 8192, Latency: 1, Predict: 1024, Weak: func(n, _ int) int { return n }},
	Memory:         memory,
	LargestMessage: largestMessage,
	Collective:     true,
	Steps:          []kernels.Prober{&keys.Copy},
	Programs: []kernels.Program{
		costs.Synced(kernels.Program{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP)}),
		costs.Unsynced(kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal)}),
		costs.Unsynced(kernels.Program{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran)}),
		ngProgram,
		{Runner: kernels.Sequential, Run: kernels.Bind(newShare, sequential)},
	},
}

// memory allows for every rank's list, and for twice as much in messages.
func memory(params kernels.Params) float64 {
	p := float64(params.P)
	return 8*float64(params.N)*p*(1+3*p) + operation(params).Bookkeeping()
}

func largestMessage(params kernels.Params) float64 { return operation(params).LargestMessage() }
