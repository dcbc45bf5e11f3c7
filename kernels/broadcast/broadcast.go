// Package broadcast is the broadcast: rank 0 has n keys, and all end with them.
package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "broadcast",
	Summary:        "rank 0 has n keys, and all end with them",
	Variants:       []string{"two-phase", "one-phase"},
	Sizes:          kernels.Sizes{Default: 32768, Latency: 1, Predict: 100_000, Weak: func(n, _ int) int { return n }},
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

// memory allows for the keys, every rank's list, and twice as much in messages.
func memory(params kernels.Params) float64 {
	return 8*float64(params.N)*(1+3*float64(params.P)) + operation(params).Bookkeeping()
}

func largestMessage(params kernels.Params) float64 { return operation(params).LargestMessage() }
