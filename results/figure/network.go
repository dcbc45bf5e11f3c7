package figure

import (
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
)

// networkSweeps returns, for each kernel and transport, the cells that have a twin with another value of the setting.
// Of several p or n it keeps the largest.
func networkSweeps(all []results.Result, setting string) (sweeps [][]results.Result) {
	others := slices.DeleteFunc(results.Settings(), func(other string) bool { return other == setting })
	twins := pick.By(verified(pick.Parallel(all)), others...)
	twins = slices.DeleteFunc(twins, func(group []results.Result) bool { return len(group) < 2 })
	for _, cells := range pick.By(slices.Concat(twins...), "kernel", "transport") {
		sweeps = append(sweeps, slices.MaxFunc(pick.By(cells, "p", "n"), func(a, b []results.Result) int {
			return slices.Compare([]int{a[0].P, a[0].N}, []int{b[0].P, b[0].N})
		}))
	}
	return sweeps
}

// delayFigures follows the time as the links' delay grows.
func delayFigures(all []results.Result) (figures []Figure) {
	for _, cells := range networkSweeps(all, "delay") {
		s, _ := newSweep(cells, "delay", 2)
		name, caption := cells[0].Kernel+"-"+cells[0].Transport, uncertainty(cells)
		figures = append(figures, Figure{Delay, name, caption, s.timeChart()})
		figures = append(figures, s.simulatedFigures(name+"-delay", caption)...)
	}
	return figures
}

// topologyFigures has a row for each topology.
func topologyFigures(all []results.Result) (figures []Figure) {
	for _, cells := range networkSweeps(all, "topology") {
		c := rowChart(cells, "topology", labelsOf(cells, "topology"))
		_, constant := pick.Settings(cells)
		c.title = cells[0].Describe(constant...)
		figures = append(figures, Figure{Topology, cells[0].Kernel + "-" + cells[0].Transport, uncertainty(cells), c})
	}
	return figures
}
