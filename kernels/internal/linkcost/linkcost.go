// Package linkcost is the one round of messages from which the kernels' link-delay formulas are built.
package linkcost

import (
	"cmp"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// A Network is a machine's links among P ranks. Synced means that every round ends with a barrier.
type Network struct {
	Machine *models.Machine
	P       int
	Synced  bool
}

// A Round is messages of so many Words, which go as far as from one rank to another. The busiest sender has so many
// Sends, and the busiest receiver so many Receives.
type Round struct {
	From, To               int
	Sends, Receives, Words float64
	// Senders is the number of consecutive ranks that send; 0 means all.
	Senders int
	// Exchange means that two ranks send to each other.
	Exchange bool
}

// Price returns a round's time. With s sends and r receives, overheads o and o′, the delay d, and the time q for which
// the last message queues for its node's card, it is
//
//	max(max(s·o, o + q) + d + o′, max(s·o, o + d) + r·o′), or with a barrier max(s·o, o + q) + d + barrier + r·o′
func (n Network) Price(round Round) models.LinkTerm {
	link := n.Machine.Link
	var m models.Passage
	if round.Sends > 0 {
		m = link.Message(n.P, round.From, round.To, round.Words)
	}
	if round.Exchange {
		m.Receive += link.Crossing(round.From, round.To, round.Words)
	}
	sending, receiving := round.Sends*m.Send, round.Receives*m.Receive
	last := m.Delay + max(0, m.Send+n.Queueing(round)-sending)
	if n.Synced {
		return models.LinkTerm{Delay: last, Overhead: sending + n.Barrier() + receiving}
	}
	return Longest(
		models.LinkTerm{Delay: last, Overhead: sending + min(receiving, m.Receive)},
		models.LinkTerm{Delay: m.Delay, Overhead: min(sending, m.Send) + receiving},
		models.LinkTerm{Overhead: sending + receiving})
}

// Queueing returns the time in which a node's card, or its memory, carries all but the last of a round's messages.
func (n Network) Queueing(round Round) float64 {
	link := n.Machine.Link
	senders := min(cmp.Or(round.Senders, n.P), link.RanksPerNode)
	return max(0, float64(senders)*round.Sends-1) * link.SharedTime(round.From, round.To, round.Words)
}

// Barrier returns the time from the last arrival at a barrier until all have left.
func (n Network) Barrier() float64 { return n.Machine.BarrierTime(n.P) }

// Farthest returns the rank that is the most links away from rank 0.
func (n Network) Farthest() int {
	switch n.Machine.Link.Topology {
	case models.Ring:
		return n.P / 2
	case models.Torus:
		side := int(math.Round(math.Sqrt(float64(n.P))))
		return side / 2 * (side + 1)
	}
	return n.P - 1
}

// Compute returns the time of some work.
func (n Network) Compute(works ...models.Work) (term models.LinkTerm) {
	for _, work := range works {
		if work.Operations > 0 {
			term.Compute += n.Machine.Compute(work)
		}
	}
	return term
}

// Add adds so many times some terms to a sum.
func Add(sum *models.LinkTerm, times float64, terms ...models.LinkTerm) {
	for _, term := range terms {
		sum.Compute += times * term.Compute
		sum.Delay += times * term.Delay
		sum.Overhead += times * term.Overhead
	}
}

// Longest returns the first of the longest terms.
func Longest(terms ...models.LinkTerm) (longest models.LinkTerm) {
	for _, term := range terms {
		if term.Total() > longest.Total() {
			longest = term
		}
	}
	return longest
}

// Uncontended reports whether a cell's ranks are not paced, never queue for a core, a card or a link, and pay the same
// for like messages over like distances, on the machine under the model. Most closed forms assume that.
func Uncontended(params kernels.Params, machine *models.Machine, model string) bool {
	if !Unhindered(params, machine, model) {
		return false
	}
	if model == "bsp" {
		b := machine.BSP
		return params.P <= b.RanksPerNode || b.RanksPerNode == 0 || b.Node == nil && b.Card == 0
	}
	link := machine.Link
	return params.P == 1 ||
		!link.PricesCrossings() && (link.RanksPerNode == 0 || link.RanksPerNode == 1 && link.Card == 0)
}

// Unhindered is Uncontended for a closed form that knows of nodes, cards and exchanges.
func Unhindered(params kernels.Params, machine *models.Machine, model string) bool {
	if params.Pace > 0 || machine.Sharing(params.P) > 1 {
		return false
	}
	link := machine.Link
	return model == "bsp" || !link.Congestion && link.Connect == 0 && (link.Node == nil || link.Node.Connect == 0)
}
