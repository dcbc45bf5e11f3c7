package models

import "math"

// DefaultPacket is the number of words in a packet, unless a link says otherwise.
const DefaultPacket = 3

// Link is the parameters of the link-delay model. Its curves are by the words in a message.
type Link struct {
	Topology   Topology `json:"topology,omitempty"`
	Congestion bool     `json:"congestion,omitempty"`
	// Packet is the words in a packet; 0 means DefaultPacket.
	Packet int `json:"packet,omitempty"`
	// Transmit is a packet's time on a link (T), and Process its time at a node (P).
	Transmit float64 `json:"transmit"`
	Process  float64 `json:"process"`
	// Wire is the measured delay of a whole message over one link. It is added for each link crossed.
	Wire Curve `json:"wire,omitempty"`

	// Send and Receive are the software overheads that keep the source and the destination busy.
	Send    Curve `json:"send,omitempty"`
	Receive Curve `json:"receive,omitempty"`
	// Network is the software overhead in the network, once a message.
	Network float64 `json:"network,omitempty"`
	// Request is the source's overhead for each further request that a message combines.
	Request float64 `json:"request,omitempty"`
	// Creation and Termination are the source's overheads for those messages, in place of Send and Receive.
	Creation    float64 `json:"creation,omitempty"`
	Termination float64 `json:"termination,omitempty"`
	// Barrier is the time from the last rank's arrival at a barrier until all leave it.
	Barrier float64 `json:"barrier,omitempty"`

	// Lumped means that messages were timed only from end to end. Send is then the time in which the words stream
	// onto the link, and counts as link delay.
	Lumped bool `json:"lumped,omitempty"`

	// Node is the link between ranks of one node, on a cluster with RanksPerNode consecutive ranks on each.
	Node         *Link `json:"node,omitempty"`
	RanksPerNode int   `json:"ranks_per_node,omitempty"`
	// Card is a word's time in the network card that a node's ranks share; 0 means that they never wait for it.
	Card float64 `json:"card,omitempty"`
}

// A Passage is the cost of one message: the source is busy for Send, the message then travels for Delay,
// and the destination is busy for Receive.
type Passage struct{ Send, Delay, Receive float64 }

// Total returns the time from the start of the send to the end of the receive.
func (p Passage) Total() float64 { return p.Send + p.Delay + p.Receive }

// Packets returns the number of packets that carry so many words: at least one.
func (l *Link) Packets(words float64) float64 {
	packet := l.Packet
	if packet == 0 {
		packet = DefaultPacket
	}
	return max(1, math.Ceil(words/float64(packet)))
}

// Over prices a message that crosses so many links of an idle network.
func (l *Link) Over(hops int, words float64) Passage {
	passage := Passage{Send: l.Send.At(words), Receive: l.Receive.At(words)}
	if hops > 0 {
		passage.Delay = float64(hops)*(l.Transmit+l.Process+l.Wire.At(words)) +
			(l.Packets(words)-1)*max(l.Transmit, l.Process) + l.Network
	}
	return passage
}

// Message prices a message between two of p ranks on an idle network. On a cluster, the source's neighbours are taken
// to send as far at the same time, as in an exchange or a shift, and those whose messages leave the node share its card.
func (l *Link) Message(p, from, to int, words float64) Passage {
	if l.Node != nil && from/l.RanksPerNode == to/l.RanksPerNode {
		return l.Node.Message(l.RanksPerNode, from%l.RanksPerNode, to%l.RanksPerNode, words)
	}
	passage := l.Over(l.Topology.Hops(p, from, to), words)
	if others := min(l.RanksPerNode, max(to-from, from-to)) - 1; others > 0 {
		passage.Send += float64(others) * words * l.Card
	}
	return passage
}

// Alone returns the link as a rank finds it when no other rank of its node is sending.
func (l *Link) Alone() *Link {
	alone := *l
	alone.Card = 0
	return &alone
}

// A LinkTerm is one stretch of a program's critical path.
type LinkTerm struct {
	Name    string  `json:"name"`
	Compute float64 `json:"compute"`
	// Delay is the time that messages spend in the network, and Overhead the time spent sending and receiving them.
	Delay    float64 `json:"delay"`
	Overhead float64 `json:"overhead"`
}

// Total returns the term's time.
func (t LinkTerm) Total() float64 { return t.Compute + t.Delay + t.Overhead }

// A LinkCost is a program's time in the link-delay model, term by term.
type LinkCost []LinkTerm

// Sum adds the terms up.
func (c LinkCost) Sum() LinkTerm {
	sum := LinkTerm{Name: "total"}
	for _, term := range c {
		sum.Compute += term.Compute
		sum.Delay += term.Delay
		sum.Overhead += term.Overhead
	}
	return sum
}
