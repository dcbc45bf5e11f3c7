package collective

import (
	"math/bits"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// BSP returns the cost in the BSP model. The additions that follow a sync are shown with that sync.
func (o Operation) BSP() models.BSPCost {
	cost := models.BSPCost{{Name: o.LocalName, Work: []models.Work{o.Local(0)}}}
	if o.P == 1 {
		return cost
	}
	others, n := float64(o.P-1), float64(o.N)
	switch o.Algorithm {
	case schedule.Butterfly:
		stages := o.exchanges(butterfly, bits.Len(uint(o.P))-1, true)
		if bits.OnesCount(uint(o.P)) == 1 {
			return append(cost, stages)
		}
		return append(cost, o.exchanges(foldIn, 1, true), stages, o.exchanges(foldOut, 1, false))
	case schedule.Tree:
		levels := bits.Len(uint(o.P - 1))
		return append(cost, o.exchanges(treeUp, levels, true), o.exchanges(treeDown, levels, false))
	case schedule.Direct:
		return append(cost, models.Superstep{Name: o.directName(), Work: o.combining(others), H: others * n, Requests: others, Syncs: 1})
	case schedule.Hypercube:
		return append(cost, o.hypercube())
	case schedule.OnePhase:
		return append(cost, models.Superstep{Name: fromRoot, H: others * n, Requests: others, Syncs: 1})
	}
	_, longest := schedule.Share(o.N, o.P, 0)
	return append(cost,
		models.Superstep{Name: scatter, H: n - float64(longest), Requests: min(others, n-1), Syncs: 1},
		models.Superstep{Name: passOn, H: others * float64(longest), Requests: others, Syncs: 1})
}

// exchanges is so many supersteps in each of which a rank sends and receives at most the n values.
func (o Operation) exchanges(name string, count int, combine bool) models.Superstep {
	times := float64(count)
	term := models.Superstep{Name: name, H: times * float64(o.N), Requests: times, Syncs: times}
	if combine {
		term.Work = o.combining(times)
	}
	return term
}

func (o Operation) combining(times float64) []models.Work {
	if o.Combine == nil {
		return nil
	}
	work := *o.Combine
	work.Operations *= times
	return []models.Work{work}
}

// hypercube moves (p−1)·n words at a power of two. Otherwise the ranks of a subcube's short half serve several partners.
func (o Operation) hypercube() models.Superstep {
	term := models.Superstep{Name: doubling}
	for bit := 1; bit < o.P; bit *= 2 {
		blocks, requests := bit, 1
		if present := o.P%(2*bit) - bit; present > 0 {
			if partners := (bit-1)/present + 1; partners*present >= blocks {
				blocks, requests = partners*present, partners
			}
		}
		term.H += float64(blocks) * float64(o.N)
		term.Requests += float64(requests)
		term.Syncs++
	}
	return term
}
