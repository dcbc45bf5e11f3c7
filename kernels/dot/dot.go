// Package dot is the inner product of two vectors of n reals, which every rank ends with.
package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:     "dot",
	Summary:  "the inner product of two vectors of n reals, on every rank",
	Variants: []string{"butterfly", "tree", "direct"},
	Sizes:    kernels.Sizes{Default: 65536, Latency: 64, Predict: 10_000_000},
	Memory:   memory,
	Work:     func(params kernels.Params) []models.Work { return []models.Work{multiplying(params.N)} },
	Steps:    []kernels.Prober{&multiply, &add},
	Programs: []kernels.Program{
		costs.Synced(kernels.Program{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP)}),
		costs.Unsynced(kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal)}),
		costs.Unsynced(kernels.Program{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran)}),
		ngProgram,
		{Runner: kernels.Sequential, Run: kernels.Bind(newShare, sequential)},
	},
}

func memory(params kernels.Params) float64 {
	return 16*float64(params.N) + operation(params).Bookkeeping()
}
