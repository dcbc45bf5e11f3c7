package predict

import (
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
		return Prediction{}, usage.Errorf("there is no message from %d to %d: with p = %d the ranks are 0 to %d", from, to, ranks, ranks-1)
	}
	var p Prediction
	switch t.Model {
	case "bsp":
		superstep := models.Superstep{Name: "message", Syncs: 1}
		if from != to {
			superstep.H, superstep.Requests = words, 1
		}
		p = t.bspPrediction(models.BSPCost{superstep}, ranks)
	case "loggp":
		g := t.Machine.LogGP
		time := 2*g.Overhead + g.Latency + max(0, 8*words-1)*g.GapPerByte
		p = t.newPrediction("formula", time, Split{Communication: time})
	default:
		link := t.Machine.Link.Alone()
		passage := link.Message(ranks, from, to, words)
		p = t.linkPrediction(models.LinkCost{{Name: "message", Delay: passage.Delay, Overhead: passage.Send + passage.Receive}})
		message.Hops, message.Packets = new(link.Topology.Hops(ranks, from, to)), new(link.Packets(words))
		if link.Node != nil && from/link.RanksPerNode == to/link.RanksPerNode {
			*message.Hops = min(1, *message.Hops)
		}
	}
	p.Message, p.Warnings = &message, t.outsideMessage(words)
	return p, nil
}
