// Package broadcast is the broadcast: rank 0 has n keys, and all end with them.
package broadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
)

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:     "broadcast",
	Summary:  "rank 0 has n keys, and all end with them",
	Variants: []string{"two-phase", "one-phase"},
	Sizes:    kernels.Sizes{Default: 32768, Latency: 1, Predict: 100_000, Weak: func(n, _ int) int { return n }},
	Memory:   memory,
	Steps:    []kernels.Prober{&keys.Copy},
	Programs: []kernels.Program{
		{Runner: "bsp", Run: kernels.BindBSP(newShare, onBSP), BSP: bspCost, Link: syncedCost, LinkSharesCores: true},
		{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal), Link: linkCost, LinkSharesCores: true},
		{Runner: "pfortran", Run: kernels.Bind(newShare, onPFortran), Link: linkCost, LinkSharesCores: true},
		ngProgram,
		{Runner: kernels.Sequential, Run: kernels.Bind(newShare, sequential)},
	},
}

// memory allows for the keys, every rank's list, and twice as much in messages.
func memory(params kernels.Params) float64 { return 8 * float64(params.N) * (1 + 3*float64(params.P)) }
