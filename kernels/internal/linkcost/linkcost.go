// Package linkcost is the one round of messages from which the kernels' link-delay formulas are built.
package linkcost

import (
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
// Sends, and the busiest receiver so many Receives. Alone means that no other rank of the sender's node is sending.
type Round struct {
	From, To               int
	Sends, Receives, Words float64
	Alone                  bool
}

// Price returns a round's time. With s sends and r receives, overheads o and o′, and the delay d, it is
//
//	max(s·o + d + o′, max(s·o, o + d) + r·o′), or with a barrier s·o + d + barrier + r·o′
func (n Network) Price(round Round) models.LinkTerm {
	link := n.Machine.Link
	if round.Alone {
		link = link.Alone()
	}
	var m models.Passage
	if round.Sends > 0 {
		m = link.Message(n.P, round.From, round.To, round.Words)
	}
	sending, receiving := round.Sends*m.Send, round.Receives*m.Receive
	if n.Synced {
		return models.LinkTerm{Delay: m.Delay, Overhead: sending + n.Barrier() + receiving}
	}
	return Longest(
		models.LinkTerm{Delay: m.Delay, Overhead: sending + min(receiving, m.Receive)},
		models.LinkTerm{Delay: m.Delay, Overhead: min(sending, m.Send) + receiving},
		models.LinkTerm{Overhead: sending + receiving})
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

// Uncontended reports whether a cell's ranks are not paced, and never queue for a core, a card or a link of the
// machine under the model. The closed forms assume that.
func Uncontended(params kernels.Params, machine *models.Machine, model string) bool {
	link := machine.Link
	return params.Pace == 0 && machine.Sharing(params.P) == 1 &&
		(model == "bsp" || !link.Congestion && link.RanksPerNode <= 1)
}
