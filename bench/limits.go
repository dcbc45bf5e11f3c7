package bench

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

// checkCell refuses a settled cell that cannot run.
func checkCell(kernel kernels.Kernel, e Experiment) error {
	const gib = 1 << 30
	if program, _ := kernel.Program(e.Runner); program.Run == nil { // The cell is settled.
		return usage.Errorf("%s on %s has no Run: give its Program one, with kernels.Bind or kernels.BindBSP",
			e.Kernel, e.Runner)
	}
	name := fmt.Sprintf("%s at n = %d, p = %d", e.Kernel, e.N, e.P)
	var bytes float64
	if kernel.Memory != nil {
		bytes = kernel.Memory(e.Params)
	}
	if err := checkLimits(e, name, bytes); err != nil || kernel.LargestMessage == nil || e.P == 1 {
		return err
	}
	// A runner's header must fit as well.
	if largest := kernel.LargestMessage(e.Params); largest >= transport.MaxMessage {
		return usage.Errorf("%s would send a message of %.2f GiB, and one must be under %d GiB: make it smaller, "+
			"or let predict price it by formula", name, largest/gib, transport.MaxMessage/gib)
	}
	return nil
}

// checkLimits refuses the named run, whose program needs so many bytes in all, if it cannot be launched or cannot fit.
func checkLimits(e Experiment, name string, bytes float64) error {
	if err := launch.Check(e.Transport, e.Options); err != nil {
		return err
	}
	if inOneProcess(e.Transport) {
		return memory.Check(name, bytes+memory.Ranks(e.Transport, e.P))
	}
	hosts := 1
	if cluster := launch.Allocation(); cluster != nil {
		hosts = min(e.P, len(slices.Compact(slices.Sorted(slices.Values(cluster.Hosts)))))
	}
	here := (e.P + hosts - 1) / hosts
	return memory.CheckProcesses(name, bytes*float64(here)/float64(e.P)+memory.Ranks(e.Transport, here), here)
}

// CheckProbe refuses, as bad input, an experiment on which Probe would pass a limit.
func CheckProbe(e Experiment) error {
	// In the largest h-relation a rank has each message three times: leaving, arriving and in its place.
	eachRank := 3 * 8 * mebibyteWords * kernels.Neighbours(e.P)
	return checkLimits(e, fmt.Sprintf("a probe at p = %d", e.P), float64(e.P)*float64(eachRank))
}
