package kerneltest

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// Rejects runs the cell on goroutines, lets corrupt alter one rank's share before the check, and fails the test
// unless the check notices. To see that no stale result can pass, let corrupt be the share's Restore.
func (k *Tester) Rejects(t testing.TB, params kernels.Params, rank int, corrupt func(kernels.Share)) {
	t.Helper()
	params = k.Run(t, Cell{Params: params}).Params
	kernel := k.kernel
	kernel.Programs = slices.Clone(kernel.Programs)
	for i, program := range kernel.Programs {
		kernel.Programs[i].Run = func(ep transport.Endpoint, params kernels.Params, region *kernels.Region) kernels.Share {
			share := program.Run(ep, params, region)
			if ep.Rank() == rank {
				corrupt(share)
			}
			return share
		}
	}
	outcome, err := inProcess(kernel, "goroutine", launch.Options{P: params.P, Timeout: timeout}, params, 1)
	if err != nil {
		t.Fatalf("%s: %v", describe(params), err)
	}
	if verdict(outcome.Results) == nil {
		t.Errorf("%s: the check accepts a corrupted result on rank %d", describe(params), rank)
	}
}

// Steps checks that the kernel lists every step that its programs charge, apart from their runners' overheads,
// and that each step's probe can be repeated and does some work at every size.
func (k *Tester) Steps(t *testing.T) {
	k.each(t, everyProgram, func(t *testing.T, program kernels.Program, params kernels.Params) {
		params.P, params.N = usualRanks(program), min(k.kernel.Sizes.Default, 200)
		result := k.Run(t, Cell{Params: params, Options: launch.Options{Count: true}})
		listed := map[string]bool{}
		for _, step := range slices.Concat(k.kernel.Steps, program.Steps) {
			name := step.Work(0, 0).Step
			listed[name] = true
			for _, bytes := range []int{1, 100, 20_000} {
				prepare, perform := step.Probe(result.Params, bytes)
				for range 3 {
					prepare()
					if work := perform(); work.Operations <= 0 || work.Bytes <= 0 {
						t.Errorf("the probe of %s at %d bytes does no work: %+v", name, bytes, work)
					}
				}
			}
		}
		for _, work := range result.Counts.Work {
			if !listed[work.Step] && !work.Overhead {
				t.Errorf("%s: the step %s is charged but not listed, so it cannot be calibrated", describe(result.Params), work.Step)
			}
		}
	})
}

func usualRanks(program kernels.Program) int {
	if program.Runner == kernels.Sequential {
		return 1
	}
	return 3
}

// Allocations checks that a repetition allocates nothing in steady state, at size n, unless it is excused.
func (k *Tester) Allocations(t *testing.T, n int, excused func(kernels.Params) bool) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools drop their buffers")
	}
	k.each(t, everyProgram, func(t *testing.T, program kernels.Program, params kernels.Params) {
		params.P, params.N = usualRanks(program), n
		if params = k.settle(t, params); excused != nil && excused(params) {
			return
		}
		mallocs := func(times int) float64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if _, err := inProcess(k.kernel, "goroutine", launch.Options{P: params.P}, params, times); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			return float64(after.Mallocs - before.Mallocs)
		}
		// Buffers are made as the ranks' timing needs them, so a few may appear in any repetition.
		const few, more = 20, 400
		if each := (mallocs(few+more) - mallocs(few)) / more; each > 0.5 {
			t.Errorf("%s: each repetition allocates %.1f times", describe(params), each)
		}
	})
}

// Extremes checks that every formula and estimate is finite and not negative, from p = n = 1 up to 2²⁰ ranks and
// n = 10⁹, on every topology and on a cluster whose ranks share cores.
func (k *Tester) Extremes(t *testing.T) {
	k.each(t, everyProgram, func(t *testing.T, program kernels.Program, params kernels.Params) {
		for _, p := range []int{1, 1<<20 - 1, 1 << 20} {
			for _, n := range []int{1, 1e9} {
				if p > 1 && program.Runner == kernels.Sequential {
					continue
				}
				params.P, params.N = p, n
				settled := k.settle(t, params)
				for _, figure := range k.figures(program, settled) {
					if !(figure >= 0) || math.IsInf(figure, 0) {
						t.Errorf("%s: a formula gives %g", describe(settled), figure)
					}
				}
			}
		}
	})
}

func (k *Tester) figures(program kernels.Program, params kernels.Params) []float64 {
	var figures []float64
	if k.kernel.Memory != nil {
		figures = append(figures, k.kernel.Memory(params))
	}
	if k.kernel.Work != nil {
		figures = append(figures, models.Superstep{Work: k.kernel.Work(params)}.W())
	}
	if program.BSP != nil {
		w, h, s := program.BSP(params).Totals()
		figures = append(figures, w, h, s)
	}
	cluster := LinkMachine(models.FullConnect)
	cluster.Cores, cluster.Link.RanksPerNode, cluster.Link.Node = 64, 8, &models.Link{Send: models.Constant(1)}
	machines := []*models.Machine{cluster}
	for _, topology := range models.Topologies() {
		machines = append(machines, LinkMachine(topology))
	}
	for _, machine := range machines {
		if program.Link != nil && machine.Link.Topology.Check(params.P) == nil {
			sum := program.Link(params, machine).Sum()
			figures = append(figures, sum.Compute, sum.Delay, sum.Overhead)
		}
	}
	return figures
}
