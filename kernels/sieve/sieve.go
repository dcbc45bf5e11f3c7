// Package sieve finds the primes up to n: the candidates 2 to n flow through a line of filters, one for each prime
// up to √n, and each filter drops its prime's other multiples.
package sieve

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/kernels/internal/pipeline"
	"github.com/gongbench/gong/models"
)

// onlyStaged is the variants of a runner that cannot create processes, and fixedProcesses the reason.
var onlyStaged = []string{"staged"}

const fixedProcesses = "this runner cannot create a process while it runs"

// Kernel is the kernel.
var Kernel = kernels.Kernel{
	Name:           "sieve",
	Summary:        "the primes up to n, through a pipeline of filters",
	Variants:       []string{"staged", "dynamic"},
	Sizes:          kernels.Sizes{Default: 20_000, Latency: 256, Predict: 10_000_000, Weak: weak},
	Settings:       []string{"batch"},
	Defaults:       defaults,
	Memory:         memory,
	LargestMessage: pipeline.LargestMessage,
	Work:           work,
	Steps:          []kernels.Prober{&generate, &sift, &keys.Copy},
	Programs: []kernels.Program{
		costs.Synced(kernels.Program{
			Runner: "bsp", Variants: onlyStaged, Gap: fixedProcesses, Run: kernels.BindBSP(newShare, onBSP),
			Note: approximate,
		}),
		costs.Unsynced(kernels.Program{Runner: "mpascal", Run: kernels.Bind(newShare, onMultiPascal),
			Note: approximate}),
		costs.Shifted(kernels.Program{
			Runner: "pfortran", Variants: onlyStaged, Gap: fixedProcesses, Run: kernels.Bind(newShare, onPFortran),
			Note: approximate,
		}),
		ngProgram,
		{Runner: kernels.Sequential, Variants: onlyStaged, Gap: fixedProcesses, Run: kernels.Bind(newShare, sequential)},
	},
}

// weak neglects the logarithms in the work, which grows about as n√n.
func weak(n, p int) int { return int(math.Round(float64(n) * math.Pow(float64(p), 2.0/3))) }

func defaults(params kernels.Params) (kernels.Params, error) {
	params.Batch = cmp.Or(params.Batch, pipeline.DefaultBatch(params.N/4))
	return params, nil
}

// memory allows for the primes and their check, each stage's batch, and the first filter's survivors waiting in messages.
func memory(params kernels.Params) float64 {
	const smallestMessage = 128
	n, stream := float64(params.N), newStream(params)
	stages := float64(params.P)
	if params.Variant == "dynamic" {
		stages += primesUpTo(math.Sqrt(n))
	}
	return 40*primesUpTo(n) + n + 24*float64(stream.batch)*stages + 8*n + smallestMessage*float64(stream.batches)
}

func work(params kernels.Params) []models.Work {
	flow := newFlow(params.N)
	return []models.Work{sift.Work(flow.divisions(0, flow.filters), 8*float64(newStream(params).batch))}
}
