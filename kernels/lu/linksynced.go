package lu

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// syncedLinkCost is the link formula of bspProgram, in which every round ends when its last message has landed.
func syncedLinkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	f := newLinkFormula(params, machine)
	return f.sum(f.supersteps, true)
}

// supersteps returns the time from the start of a stage to the end of each of its parts.
func (f *linkFormula) supersteps(st stage) (reached [parts]path) {
	now := f.compute(f.loadWork(st), f.panelWork(st))
	if f.rows.owners > 1 {
		search := f.column.burst(f.gridCol(st.panelCol), st.diagonalRow, allToAll, offerWords(st.width))
		now = extend(now, f.superstep(search), float64(st.width))
	}
	reached[panelPart] = now

	row := f.gridRow(st.diagonalRow + 1)
	if f.cols.owners > 1 {
		now = extend(now, f.superstep(f.row.burst(row, st.panelCol, sendAll, st.width)), 1)
	}
	if f.rows.owners > 1 {
		f.column.enrol(f.gridCol(0), st.diagonalRow)
		f.column.trade(f.widestTrades(st))
		now = extend(extend(now, f.column.members[0].path, 1), f.superstep(), 1)
	}
	now = extend(now, f.compute(f.swapWork(st)), 1)
	reached[swapPart] = now

	for _, round := range f.broadcast {
		if f.p > 1 && !st.last {
			lower := f.row.burst(row, st.panelCol, round, f.lowerWords(st, 1))
			upper := f.column.burst(f.gridCol(st.panelCol+1), st.diagonalRow, round, f.upperWords(st, 1))
			now = extend(now, f.superstep(lower, upper), 1)
		}
	}
	reached[broadcastPart] = now

	reached[updatePart] = extend(now, f.compute(f.solveWork(st, 1), f.updateWork(st, 1, 1)), 1)
	if f.storeDelays(st) {
		reached[updatePart] = extend(reached[updatePart], f.compute(f.storeWork(st)), 1)
	}
	return reached
}

// A burst is one team's messages in a superstep: the busiest member's time to send and to receive, and the mean
// and the longest delay.
type burst struct{ sending, receiving, meanDelay, longestDelay float64 }

func (c *crew) burst(team schedule.Team, root int, round phase, words int) (b burst) {
	c.enrol(team, root)
	var pairs float64
	for _, from := range c.members {
		sent, _ := round(words, team.Size, from.places)
		b.sending = max(b.sending, c.sending(from, sent, sent.requests).Total())
		for _, to := range c.members {
			if _, received := round(words, team.Size, to.places); to.places != from.places && sent.requests > 0 && received.requests > 0 {
				passage := c.passage(from, to, sent)
				b.receiving, b.longestDelay = max(b.receiving, received.requests*passage.Receive), max(b.longestDelay, passage.Delay)
				pairs++
				b.meanDelay += (passage.Delay - b.meanDelay) / pairs
			}
		}
	}
	return b
}

// superstep is the time of some bursts and the barrier. A sync sends in random order, so the slowest message leaves
// on average halfway through, and the last to leave has the mean delay.
func (f *linkFormula) superstep(bursts ...burst) path {
	var sending, receiving, longest, last float64
	for _, b := range bursts {
		sending, receiving = sending+b.sending, receiving+b.receiving
		longest, last = max(longest, b.longestDelay), max(last, b.meanDelay)
	}
	landed := longer(extend(f.row.busy(sending/2, receiving), path{Delay: longest}, 1), extend(f.row.busy(sending, receiving), path{Delay: last}, 1))
	landed.Overhead += f.machine.Link.Barrier
	return landed
}
