package lu

import (
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
)

// linkCost is the sum over the stages of the busiest rank's work and of each round of messages.
func linkCost(params kernels.Params, network linkcost.Network) models.LinkCost {
	c := newCosting(params)
	rows, cols := c.rows.owners, c.cols.owners
	cost := models.LinkCost{{Name: "panel"}, {Name: "pivots and swaps"}, {Name: "broadcasts"}, {Name: "update"}}
	search, swaps, broadcasts, update := &cost[0], &cost[1], &cost[2], &cost[3]
	// Without barriers a stage waits only for the next grid column, which has the next panel.
	down, across := c.rank(rows-1, 0), min(1, cols-1)
	if network.Synced {
		across = cols - 1
	}
	broadcast := func(round phase, words, size, to int) linkcost.Round {
		sent, _ := round(words, size, 0)
		_, received := round(words, size, 1%size)
		return linkcost.Round{
			To: to, Sends: sent.requests, Receives: received.requests, Words: sent.words / max(1, sent.requests),
		}
	}
	unsynced := linkcost.Network{Machine: network.Machine, P: network.P}
	c.eachStage(linkSampling, func(st stage, weight float64) {
		linkcost.Add(search, weight, network.Compute(c.loadWork(st), c.panelWork(st)))
		linkcost.Add(swaps, weight, network.Compute(c.swapWork(st)))
		linkcost.Add(update, weight, network.Compute(c.solveWork(st, 1), c.updateWork(st, 1, 1)))
		if c.storeDelays(st) {
			linkcost.Add(update, weight, network.Compute(c.storeWork(st)))
		}
		if cols > 1 {
			linkcost.Add(swaps, weight, network.Price(broadcast(sendAll, st.width, cols, across)))
		}
		if rows > 1 {
			others, t := float64(rows-1), c.widestTrades(st)
			offers := linkcost.Round{To: down, Sends: others, Receives: others, Words: float64(offerWords(st.width))}
			linkcost.Add(search, weight*float64(st.width), network.Price(offers))
			linkcost.Add(swaps, weight,
				network.Price(linkcost.Round{To: down, Sends: t.peers, Receives: t.peers, Words: t.words}))
		}
		if params.P == 1 || st.last {
			return
		}
		// The two broadcasts share their barriers.
		for _, round := range phases(params.Variant) {
			linkcost.Add(broadcasts, weight, network.Price(broadcast(round, c.lowerWords(st, 1), cols, across)),
				unsynced.Price(broadcast(round, c.upperWords(st, 1), rows, down)))
		}
	})
	return slices.DeleteFunc(cost, func(term models.LinkTerm) bool { return term.Total() == 0 })
}
