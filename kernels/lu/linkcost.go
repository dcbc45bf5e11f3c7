package lu

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/timeshare"
	"github.com/gongbench/gong/models"
)

// linkCost follows the critical path of the programs that pass messages. In each stage it leads from the panel's
// grid column to the next one, which updates its columns and then has the next panel.
func linkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	f := newLinkFormula(params, machine)
	return f.sum(f.milestones, false)
}

// The parts of a stage.
const (
	panelPart = iota
	swapPart
	broadcastPart
	updatePart
	parts
)

func newLinkFormula(params kernels.Params, machine *models.Machine) *linkFormula {
	empty := crew{link: machine.Link, p: params.P}
	return &linkFormula{newCosting(params), machine, params.P, phases(params.Variant), empty, empty}
}

// sum adds up the stages, given the longest path from a stage's start to the end of each of its parts.
func (f *linkFormula) sum(milestones func(stage) [parts]path, synced bool) models.LinkCost {
	cost := models.LinkCost{{Name: "panel"}, {Name: "pivots and swaps"}, {Name: "broadcasts"}, {Name: "update"}, {}}
	f.eachStage(linkSampling, func(st stage, weight float64) {
		reached := milestones(st)
		var before path
		for i, after := range reached {
			cost[i] = extend(cost[i], extend(after, before, -1), weight)
			before = after
		}
		if timeshare.Applies(f.machine, f.p) {
			panel, rest := f.loads(st, synced)
			wait := timeshare.Wait(f.machine, reached[panelPart], panel)
			wait = extend(wait, timeshare.Wait(f.machine, extend(before, reached[panelPart], -1), rest), 1)
			cost[parts] = extend(cost[parts], wait, weight)
			cost[parts].Name = wait.Name
		}
	})
	return slices.DeleteFunc(cost, func(term models.LinkTerm) bool { return term.Total() == 0 })
}

type linkFormula struct {
	costing
	machine     *models.Machine
	p           int
	broadcast   []phase
	row, column crew
}

func (f *linkFormula) compute(works ...models.Work) (p path) {
	for _, work := range works {
		p.Compute += f.machine.Compute(work)
	}
	return p
}

// milestones takes the panel's grid column through a stage, and returns the longest path at the end of each part.
// The paths count from the longest at the end of the stage before.
func (f *linkFormula) milestones(st stage) (reached [parts]path) {
	c := &f.column
	c.succeed(f.gridCol(st.panelCol), st.diagonalRow)
	c.extendAll(f.compute(f.loadWork(st), f.panelWork(st)))
	c.repeat(allToAll, offerWords(st.width), st.width)
	reached[panelPart] = c.longest()

	c.moveTo(f.gridCol(st.panelCol + 1))
	c.trade(f.trades(st, 1))
	_, atRoot := f.alongRow(st, 0)
	swapped, lower := f.alongRow(st, 1)
	reached[swapPart] = extend(c.longest(), swapped, 1)
	if st.last {
		return [parts]path{reached[panelPart], reached[swapPart], reached[swapPart], reached[swapPart]}
	}
	root := extend(c.members[0].path, atRoot, 1)
	c.extendAll(lower)
	c.members[0].path = root
	for _, round := range f.broadcast {
		c.communicate(round, f.upperWords(st, 1))
	}
	reached[broadcastPart] = c.longest()

	for i, m := range c.members {
		c.members[i].path = extend(m.path, f.compute(f.solveWork(st, 1), f.updateWork(st, m.places, 1)), 1)
	}
	if f.cols.owners == 1 {
		c.extendAll(f.compute(f.storeWork(st)))
	}
	reached[updatePart] = c.longest()
	return reached
}

// alongRow returns how long after the panel, in the grid row so many places after the diagonal's, the grid column after the panel's has
// swapped its rows, and has the panel.
func (f *linkFormula) alongRow(st stage, places int) (swapped, lower path) {
	c := &f.row
	c.enrol(f.gridRow(st.diagonalRow+places), st.panelCol)
	c.communicate(sendAll, st.width)
	c.extendAll(f.compute(f.swapWork(st)))
	if st.last {
		return c.longest(), c.longest()
	}
	swapped = c.second()
	for _, round := range f.broadcast {
		c.communicate(round, f.lowerWords(st, places))
	}
	return swapped, c.second()
}
