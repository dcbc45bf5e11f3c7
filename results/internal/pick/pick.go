// Package pick chooses the cells that stand for a run, by one rule for its tables and its figures.
package pick

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
)

// Where returns the cells that pass the test.
func Where(cells []results.Result, test func(results.Result) bool) (kept []results.Result) {
	for _, r := range cells {
		if test(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// By groups the cells that agree in the settings.
func By(cells []results.Result, settings ...string) [][]results.Result {
	return results.GroupBy(cells, func(r results.Result) results.Cell { return r.Only(settings...) })
}

// Settings splits all settings into those in which the cells differ and the rest.
func Settings(cells []results.Result) (varying, constant []string) {
	for _, setting := range results.Settings() {
		if len(By(cells, setting)) > 1 {
			varying = append(varying, setting)
		} else {
			constant = append(constant, setting)
		}
	}
	return varying, constant
}

// Networked reports whether a real cell ran over an emulated network.
func Networked(r results.Result) bool {
	return (r.Topology != "" || r.Delay > 0 || r.Congestion) && !r.Simulated()
}

// Parallel drops the sequential baselines, which speed-ups bring along, unless there is nothing else.
func Parallel(cells []results.Result) []results.Result {
	if parallel := Where(cells, func(r results.Result) bool { return r.Runner != kernels.Sequential }); parallel != nil {
		return parallel
	}
	return cells
}

// Direct returns the parallel cells that ran over no emulated network.
func Direct(cells []results.Result) []results.Result {
	return Where(Parallel(cells), func(r results.Result) bool { return !Networked(r) })
}

// UsualSize keeps the Direct cells whose n is the commonest for their kernel and p. Times play no part in the choice.
func UsualSize(cells []results.Result) (kept []results.Result) {
	for _, group := range By(Direct(cells), "kernel", "p") {
		kept = append(kept, largest(By(group, "n"))...)
	}
	return kept
}

// Headline keeps, of the cells of UsualSize, the first for each kernel, runner, transport and p: its default variant.
func Headline(cells []results.Result) []results.Result {
	return Firsts(By(UsualSize(cells), "kernel", "runner", "transport", "p"))
}

// AtMainP keeps each kernel's cells at its largest p that has a core for each rank, or else at its smallest p above 1.
func AtMainP(cells []results.Result) (kept []results.Result) {
	merit := func(group []results.Result) int {
		switch r := group[0]; {
		case r.P == 1:
			return -1 << 60
		case r.Oversubscribed:
			return -r.P
		default:
			return r.P
		}
	}
	for _, kernel := range By(cells, "kernel") {
		kept = append(kept, slices.MaxFunc(By(kernel, "p"),
			func(a, b []results.Result) int { return merit(a) - merit(b) })...)
	}
	return kept
}

// Firsts returns the first cell of each group.
func Firsts(groups [][]results.Result) []results.Result {
	firsts := make([]results.Result, len(groups))
	for i, group := range groups {
		firsts[i] = group[0]
	}
	return firsts
}

func largest(groups [][]results.Result) []results.Result {
	return slices.MaxFunc(groups, func(a, b []results.Result) int { return len(a) - len(b) })
}
