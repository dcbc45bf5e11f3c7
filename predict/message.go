package predict

import (
	"context"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
)

// A Message is so many words from one rank to another.
type Message struct {
	From  int     `json:"from"`
	To    int     `json:"to"`
	Words float64 `json:"words"`
	// Hops and Packets are filled in under the link model.
	Hops    *int     `json:"hops,omitempty"`
	Packets *float64 `json:"packets,omitempty"`
}

// Message prices one message between two of so many ranks, on an idle network. Under the bsp model it is a superstep
// of its own.
func (t Target) Message(ranks int, message Message) (Prediction, error) {
	from, to, words := message.From, message.To, message.Words
	if min(from, to) < 0 || max(from, to) >= ranks {
		return Prediction{}, usage.Errorf("there is no message from %d to %d: with p = %d the ranks are 0 to %d",
			from, to, ranks, ranks-1)
	}
	var p Prediction
	switch t.Model {
	case "bsp":
		superstep := models.Superstep{Name: "message", Syncs: 1}
		if from != to {
			superstep.H, superstep.Requests = words, 1
		}
		p = t.between(from, to, ranks).bspPrediction(models.BSPCost{superstep}, ranks)
	case "loggp":
		time := t.Machine.LogGP.Message(from, to, 8*words)
		p = t.newPrediction(ByFormula, time, Split{Communication: time})
	default:
		link := t.Machine.Link
		passage := link.Message(ranks, from, to, words)
		term := models.LinkTerm{Name: "message", Delay: passage.Delay, Overhead: passage.Send + passage.Receive}
		p = t.linkPrediction(models.LinkCost{term})
		message.Hops, message.Packets = new(link.Hops(ranks, from, to)), new(link.Packets(words))
	}
	p.Message, p.Warnings = &message, t.outsideMessage(words)
	return p, nil
}

// between returns the BSP machine on which every word costs what one does from one rank of a cluster to another.
func (t Target) between(from, to, ranks int) Target {
	b := t.Machine.BSP
	if b.RanksPerNode == 0 {
		return t
	}
	m, level := *t.Machine, models.BSP{G: b.G, L: b.On(ranks).L, Block: b.Block}
	switch within := models.SameNode(b.RanksPerNode, from, to); {
	case within && b.Node != nil:
		level.G, level.Block = b.Node.G, b.Node.Block
	case !within && b.Card > b.G:
		level.G, level.Block = b.Card, nil
	}
	m.BSP = &level
	return Target{&m, t.Model}
}

// MessageSubjects returns a subject for a message of each size between two ranks.
func MessageSubjects(from, to int, words []float64) (subjects []Subject) {
	for _, size := range words {
		s := Subject{Name: "message", Settings: Coordinates{numberAt("words", size)},
			Needs: Needs{NoRate: true}, Sizes: []int{0}}
		s.Estimate = func(t Target, at Size) (Prediction, error) {
			return t.Message(at.P, Message{From: from, To: to, Words: size})
		}
		s.Price = func(_ context.Context, t Target, at Size) (Prediction, error) { return s.Estimate(t, at) }
		s.OwnRanks = func(t Target) (int, error) { return t.ranksToReach(max(from, to, 1)) }
		subjects = append(subjects, s)
	}
	return subjects
}

// ranksToReach returns the machine's own p, or just enough ranks if routes do not depend on their number.
func (t Target) ranksToReach(rank int) (int, error) {
	m := t.Machine
	if t.Model == "link" && m.P == 0 &&
		!slices.Contains([]models.Topology{"", models.Shared, models.FullConnect, models.Line}, m.Link.Topology) {
		return 0, usage.Errorf("a %s needs its number of ranks: add --p", m.Link.Topology)
	}
	return max(m.P, min(rank, largestSize)+1), nil
}
