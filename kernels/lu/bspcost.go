package lu

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// bspCost adds up the supersteps of bspProgram, stage by stage.
func bspCost(params kernels.Params) models.BSPCost {
	c := newCosting(params)
	otherRows, otherCols := float64(c.rows.owners-1), float64(c.cols.owners-1)
	cost := models.BSPCost{{Name: "panel"}, {Name: "pivots"}, {Name: "swaps"}, {Name: "broadcasts"}, {Name: "update"}}
	search, pivots, swaps, broadcasts, update := &cost[0], &cost[1], &cost[2], &cost[3], &cost[4]
	c.eachStage(countSampling, func(st stage, weight float64) {
		add := func(term *models.Superstep, times float64, r relation) {
			term.Syncs += weight * times
			term.H += weight * times * r.words
			term.Requests += weight * times * r.requests
		}
		width := float64(st.width)
		search.Work = addWork(search.Work, weight, c.loadWork(st), c.panelWork(st))
		swaps.Work = addWork(swaps.Work, weight, c.swapWork(st))
		update.Work = addWork(update.Work, weight, c.solveWork(st, 1), c.updateWork(st, 1, 1))
		if c.storeDelays(st) {
			update.Work = addWork(update.Work, weight, c.storeWork(st))
		}
		if otherCols > 0 {
			add(pivots, 1, relation{otherCols * width, otherCols})
		}
		if otherRows > 0 {
			add(search, width, relation{otherRows * float64(offerWords(st.width)), otherRows})
			t := c.widestTrades(st)
			add(swaps, 1, relation{t.peers * t.words, t.peers})
		}
		if params.P > 1 && !st.last {
			for _, phase := range phases(params.Variant) {
				add(broadcasts, 1, c.broadcastRelation(st, phase))
			}
		}
	})
	return slices.DeleteFunc(cost, func(term models.Superstep) bool { return term.Syncs == 0 && len(term.Work) == 0 })
}

// storeDelays reports whether the ranks that store the panel are also among the last to finish the stage's update.
func (c costing) storeDelays(st stage) bool {
	return c.cols.owners == 1 || c.rows.owners > 1 && c.right(st, 0) == c.right(st, 1)
}

// broadcastRelation returns the h-relation of one phase of both broadcasts. The busiest rank is at the roots' grid
// row and column, or just after them.
func (c costing) broadcastRelation(st stage, round phase) (busiest relation) {
	for rowPlaces := range min(2, c.rows.owners) {
		for colPlaces := range min(2, c.cols.owners) {
			lowerSent, lowerReceived := round(c.lowerWords(st, rowPlaces), c.cols.owners, colPlaces)
			upperSent, upperReceived := round(c.upperWords(st, colPlaces), c.rows.owners, rowPlaces)
			for _, r := range [...]relation{lowerSent.plus(upperSent), lowerReceived.plus(upperReceived)} {
				if r.words > busiest.words {
					busiest = r
				}
			}
		}
	}
	return busiest
}
