package lu

import (
	"math"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// linkCost follows the critical path of the programs that pass messages. In each stage it leads from the panel's
// grid column to the next one, which updates its columns and then has the next panel.
func linkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	f := linkFormula{costing: newCosting(params), machine: machine, broadcast: phases(params.Variant)}
	f.row, f.column = crew{link: machine.Link, p: params.P}, crew{link: machine.Link, p: params.P}
	cost := models.LinkCost{{Name: "panel"}, {Name: "pivots and swaps"}, {Name: "broadcast of the panel"}, {Name: "broadcast of the pivot rows"}, {Name: "update"}}
	f.eachStage(sampledStages, func(st stage, weight float64) {
		var before path
		for i, reached := range f.milestones(st) {
			cost[i] = extend(extend(cost[i], reached, weight), before, -weight)
			before = reached
		}
	})
	return slices.DeleteFunc(cost, func(term models.LinkTerm) bool { return term.Total() == 0 })
}

type linkFormula struct {
	costing
	machine     *models.Machine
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
func (f *linkFormula) milestones(st stage) (reached [5]path) {
	c := &f.column
	c.succeed(f.gridCol(st.panelCol), st.diagonalRow)
	c.extendAll(f.compute(f.loadWork(st), f.panelWork(st)))
	c.repeat(allToAll, offerWords(st.width), st.width)
	reached[0] = c.longest()

	swaps := extend(f.compute(f.swapWork(st)), f.trades(st), 1)
	_, atRoot := f.alongRow(st, 0, swaps)
	swapped, lower := f.alongRow(st, 1, swaps)
	reached[1] = extend(reached[0], swapped, 1)
	if st.last {
		return [5]path{reached[0], reached[1], reached[1], reached[1], reached[1]}
	}
	root := extend(c.members[0].path, atRoot, 1)
	c.extendAll(lower)
	c.members[0].path = root
	reached[2] = c.longest()

	c.moveTo(f.gridCol(st.panelCol + 1))
	for _, round := range f.broadcast {
		c.communicate(round, f.upperWords(st, 1))
	}
	reached[3] = c.longest()

	for i, m := range c.members {
		c.members[i].path = extend(m.path, f.compute(f.solveWork(st, 1), f.updateWork(st, m.places, 1)), 1)
	}
	if f.cols.owners == 1 {
		c.extendAll(f.compute(f.storeWork(st)))
	}
	reached[4] = c.longest()
	return reached
}

// trades is the expected communication of the swaps.
func (f *linkFormula) trades(st stage) path {
	rows := f.travellers(st, f.n-st.end-f.below(st, 0))
	if rows == 0 {
		return path{}
	}
	c := &f.column
	holders := float64(min(f.rows.owners-1, (f.n-st.end+f.block-1)/f.block))
	peers := holders * (1 - math.Pow(1-rows/float64(st.width)/holders, float64(st.width)))
	words := rows / peers * float64(f.cols.from(0, (st.panelCol+1)%f.cols.owners))
	var mean, farthest float64
	var passage models.Passage
	for _, m := range c.members[1:] {
		passage = c.passage(c.members[0], m, relation{words, 1})
		mean, farthest = mean+passage.Delay/float64(len(c.members)-1), max(farthest, passage.Delay)
	}
	many := max(1, peers)
	crossing := c.busy(passage.Send, many*passage.Receive)
	crossing.Delay += mean + (farthest-mean)*(many-1)/(many+1)
	return extend(path{}, longer(crossing, c.busy(many*passage.Send, many*passage.Receive)), min(1, peers))
}

// alongRow returns how long after the panel, in the grid row so many places after the diagonal's, the grid column after the panel's has
// swapped its rows, and has the panel.
func (f *linkFormula) alongRow(st stage, places int, swaps path) (swapped, lower path) {
	c := &f.row
	c.enrol(f.gridRow(st.diagonalRow+places), st.panelCol)
	c.communicate(sendAll, st.width)
	c.extendAll(swaps)
	if st.last {
		return c.longest(), c.longest()
	}
	swapped = c.second()
	for _, round := range f.broadcast {
		c.communicate(round, f.lowerWords(st, places))
	}
	return swapped, c.second()
}
