package pipeline

import (
	"cmp"
	"math"
	"slices"
)

// A peak finds the expected greatest of the stages' costs in one superstep. Items come whole, so where a stage gets 0.2
// of them on average it gets one in every fifth superstep, and the greatest cost is well above the greatest mean.
type peak struct {
	// floor is the least that the greatest cost can be, and mean the greatest of the means.
	floor, mean float64
	rises       []rise
}

// A rise is a cost that is reached with some chance.
type rise struct{ cost, chance float64 }

// add adds so many stages whose mean cost is in proportion to their mean items. With no items the cost is fixed.
func (p *peak) add(cost, items, stages float64) {
	p.mean = max(p.mean, cost)
	whole, part := math.Modf(items)
	if part == 0 {
		p.floor = max(p.floor, cost)
		return
	}
	p.floor = max(p.floor, cost/items*whole)
	if higher := cost / items * (whole + 1); higher > p.floor {
		if stages > 1 {
			part = 1 - math.Pow(1-part, stages)
		}
		p.rises = append(p.rises, rise{higher, part})
	}
}

// excess returns the expected greatest cost as a multiple of the greatest mean, and starts afresh.
func (p *peak) excess() float64 {
	slices.SortFunc(p.rises, func(a, b rise) int { return cmp.Compare(b.cost, a.cost) })
	expected, none := p.floor, 1.0
	for _, r := range p.rises {
		expected += none * r.chance * max(0, r.cost-p.floor)
		none *= 1 - r.chance
	}
	mean := p.mean
	if *p = (peak{rises: p.rises[:0]}); mean == 0 {
		return 1
	}
	return expected / mean
}
