// Package runners lists the runners that the harness knows, each with the communication patterns by which it is probed.
package runners

import (
	"slices"

	"github.com/gongbench/gong/kernels"
)

// known has one runner a line, in the order of the tables.
var known = []kernels.Runner{
	BSP,
	MultiPascal,
	PFortran,
	NG,
}

// Register adds a runner from another module, or replaces the one with its name. Every process must call it before
// cli.Main or launch.Serve.
func Register(runner kernels.Runner) {
	known = slices.DeleteFunc(known, func(r kernels.Runner) bool { return r.Name == runner.Name })
	known = append(known, runner)
}

// Named returns the runner with the name. One that is not listed has only its name, and is probed by the transport's
// own send and receive.
func Named(name string) kernels.Runner {
	if i := slices.IndexFunc(known, func(r kernels.Runner) bool { return r.Name == name }); i >= 0 {
		return known[i]
	}
	return kernels.Runner{Name: name}
}

// Names returns the listed runners, and then any others on which the kernels have parallel programs.
func Names(list ...kernels.Kernel) []string {
	var names []string
	for _, runner := range known {
		names = append(names, runner.Name)
	}
	for _, kernel := range list {
		for _, program := range kernel.Programs {
			if program.Runner != kernels.Sequential && !slices.Contains(names, program.Runner) {
				names = append(names, program.Runner)
			}
		}
	}
	return names
}
