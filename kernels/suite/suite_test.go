package suite_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport/launch"
)

func TestEveryKernelHasItsProgramsAndFormulas(t *testing.T) {
	for _, kernel := range suite.All() {
		for _, runner := range []string{"bsp", "mpascal", "pfortran", "ng", kernels.Sequential} {
			program, err := kernel.Program(runner)
			switch {
			case err != nil:
				t.Error(err)
			case runner == "bsp" && program.BSP == nil, runner != "bsp" && runner != kernels.Sequential && program.Link == nil:
				t.Errorf("%s has no formula on %s", kernel.Name, runner)
			case len(program.Variants) < len(kernel.AllVariants()) && program.Gap == "":
				t.Errorf("%s lacks a variant on %s, and gives no reason", kernel.Name, runner)
			}
		}
	}
}

func TestDefaultBatches(t *testing.T) {
	for name, want := range map[string]int{"sieve": 64, "sort": 32} {
		kernel, err := kernels.Find(suite.All(), name)
		if err != nil {
			t.Fatal(err)
		}
		if params, err := kernel.Settle(kernels.Params{Runner: "bsp", P: 2, N: kernel.Sizes.Default}); err != nil || params.Batch != want {
			t.Errorf("%s has the batch %d, %v; want %d", name, params.Batch, err, want)
		}
	}
}

func TestTwoSimulationsAreIdentical(t *testing.T) {
	machine := kerneltest.LinkMachine(models.Ring)
	machine.Link.Congestion = true
	for _, kernel := range suite.All() {
		tester := kerneltest.New(kernel)
		for _, program := range kernel.Programs {
			if program.Runner == kernels.Sequential {
				continue
			}
			cell := kerneltest.Cell{
				Params:    kernels.Params{Runner: program.Runner, P: 6, N: 40},
				Transport: "sim", Options: launch.Options{Machine: machine, Count: true},
			}
			if difference := cmp.Diff(tester.Run(t, cell), tester.Run(t, cell)); difference != "" {
				t.Errorf("two runs of %s on %s differ:\n%s", kernel.Name, program.Runner, difference)
			}
		}
	}
}

// BenchmarkFormulas shows that no formula's time grows with the size of its problem.
func BenchmarkFormulas(b *testing.B) {
	machine := kerneltest.LinkMachine(models.Ring)
	machine.Link.Receive = models.Constant(3)
	for _, kernel := range suite.All() {
		for _, program := range kernel.Programs {
			for _, p := range []int{4, 1000, 1 << 20} {
				params, err := kernel.Settle(kernels.Params{Runner: program.Runner, P: p, N: 1e9})
				if err != nil || program.Link == nil {
					continue
				}
				b.Run(fmt.Sprintf("%s/%s/p=%d", kernel.Name, program.Runner, p), func(b *testing.B) {
					for b.Loop() {
						program.Link(params, machine)
					}
				})
			}
		}
	}
}

// An estimate is a closed form where it does not claim to hold. It serves only cells too large to replay, so this
// tries it on ones that a test can just replay.
func TestEstimatesFollowTheSkeletons(t *testing.T) {
	if testing.Short() {
		t.Skip("it replays large skeletons")
	}
	random := rand.New(rand.NewPCG(1, 1))
	var errors []float64
	for _, kernel := range suite.All() {
		for _, program := range kernel.Programs {
			for draws := 0; draws < 4 && program.Skeleton != nil; {
				variants := kernel.AllVariants()
				params, err := kernel.Settle(kernels.Params{
					Runner: program.Runner, Variant: variants[random.IntN(len(variants))], Seed: 1,
					P: []int{16, 25, 36, 64, 100}[random.IntN(5)], N: kernel.Sizes.Default * (2 + random.IntN(8)),
				})
				topology := models.Topologies()[random.IntN(len(models.Topologies()))]
				if err != nil || topology.Check(params.P) != nil {
					continue
				}
				skeleton, machine := program.Skeleton(params), kerneltest.RandomCluster(topology, params.P, random)
				if skeleton.Run == nil || skeleton.Events > 2e5 || machine.Cores > 0 || machine.Link.Congestion {
					continue
				}
				draws++
				replayed := kerneltest.ReplaySkeleton(t, skeleton, launch.Options{P: params.P, Machine: machine})
				ratio := 1.0
				if estimate := program.Link(params, machine).Sum().Total(); estimate != replayed.Simulation.Time {
					ratio = estimate / replayed.Simulation.Time
				}
				if errors = append(errors, math.Abs(ratio-1)); ratio < 0.5 || ratio > 1.5 {
					t.Errorf("%+v on a %s: the estimate is %.2f times the skeleton's time", params, topology, ratio)
				}
			}
		}
	}
	slices.Sort(errors)
	median := errors[len(errors)/2]
	if t.Logf("%d cells: median %.1f%%, worst %.0f%%", len(errors), 100*median, 100*slices.Max(errors)); median > 0.05 {
		t.Errorf("the median error is %.0f%%", 100*median)
	}
}
