package collective

import (
	"math/bits"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

// Link returns the cost in the link-delay model: the local work, and then each round in turn on an idle network.
func (o Operation) Link(machine *models.Machine) models.LinkCost {
	network := linkcost.Network{Machine: machine, P: o.P, Synced: o.Synced}
	cost := models.LinkCost{network.Compute(o.Local(0))}
	cost[0].Name = o.LocalName
	add := func(name string, round linkcost.Round, additions float64) {
		if cost[len(cost)-1].Name != name {
			cost = append(cost, models.LinkTerm{Name: name})
		}
		linkcost.Add(&cost[len(cost)-1], 1, network.Price(round), network.Compute(o.combining(additions)...))
	}
	n, others, far, core := float64(o.N), float64(o.P-1), network.Farthest(), 1<<(bits.Len(uint(o.P))-1)
	oneWay := func(distance, senders int) linkcost.Round {
		return linkcost.Round{To: distance, Sends: 1, Receives: 1, Words: n, Senders: senders}
	}
	pairs := func(distance int, words float64) linkcost.Round {
		return linkcost.Round{To: distance, Sends: 1, Receives: 1, Words: words, Exchange: true}
	}
	switch {
	case o.P == 1:
	case o.Algorithm == schedule.Butterfly:
		if core < o.P {
			add(foldIn, oneWay(core, o.P-core), 1)
		}
		for bit := 1; bit < core; bit *= 2 {
			add(butterfly, pairs(bit, n), 1)
		}
		if core < o.P {
			add(foldOut, oneWay(core, o.P-core), 0)
		}
	case o.Algorithm == schedule.Tree:
		for bit := 1; bit < o.P; bit *= 2 {
			add(treeUp, oneWay(bit, bit), 1)
		}
		for bit := 1; bit < o.P; bit *= 2 {
			add(treeDown, oneWay(bit, bit), 0)
		}
	case o.Algorithm == schedule.Hypercube:
		for bit := 1; bit < o.P; bit *= 2 {
			add(doubling, pairs(bit, float64(bit)*n), 0)
		}
	case o.Algorithm == schedule.Direct:
		add(o.directName(), linkcost.Round{To: far, Sends: others, Receives: others, Words: n}, others)
	case o.Algorithm == schedule.OnePhase:
		add(fromRoot, linkcost.Round{To: far, Sends: others, Receives: 1, Words: n, Senders: 1}, 0)
	default:
		_, longest := schedule.Share(o.N, o.P, 0)
		share, holders := float64(longest), float64(min(o.N, o.P))
		add(scatter, linkcost.Round{To: far, Sends: holders - 1, Receives: 1, Words: share, Senders: 1}, 0)
		add(passOn, linkcost.Round{To: far, Sends: others, Receives: min(holders, others), Words: share}, 0)
	}
	return cost
}

// linkHolds reports whether the ranks stay in step, so that the rounds' times add up.
func (o Operation) linkHolds(params kernels.Params, machine *models.Machine) bool {
	if o.P == 1 {
		return true
	}
	const slight = 0.05
	total := o.Link(machine).Sum().Total()
	together := machine.Compute(o.Local(0))-machine.Compute(o.Local(o.P-1)) <= slight*total
	uncontended := linkcost.Uncontended(params, machine, "link")
	equidistant := machine.Link.Topology.Hops(o.P, 0, linkcost.Network{Machine: machine, P: o.P}.Farthest()) <= 1
	switch o.Algorithm {
	case schedule.Butterfly, schedule.Hypercube, schedule.Tree:
		// With nodes of a power of two of ranks, all pairs of a round use the same kind of link. Ranks that have queued
		// are out of step until the next barrier.
		inStep := o.Synced || total-o.Link(withoutQueues(machine)).Sum().Total() <= slight*total
		return together && isPowerOfTwo(o.P) && (uncontended || isPowerOfTwo(machine.Link.RanksPerNode) && inStep)
	case schedule.Direct:
		return uncontended && together && equidistant
	case schedule.OnePhase:
		return uncontended && equidistant
	}
	return false
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

func withoutQueues(machine *models.Machine) *models.Machine {
	free := machine.Clone()
	for link := free.Link; link != nil; link = link.Node {
		link.Card = 0
	}
	return free
}
