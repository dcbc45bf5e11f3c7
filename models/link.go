package models

import (
	"cmp"
	"math"
)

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
	// PacketGap is the time between a message's packets; 0 means max(T, P).
	PacketGap float64 `json:"packet_gap,omitempty"`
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
	// Barrier is the time from the last rank's arrival at a barrier until all leave it. 0 means that it follows
	// from the links, unless FreeBarrier is set.
	Barrier     float64 `json:"barrier,omitempty"`
	FreeBarrier bool    `json:"free_barrier,omitempty"`

	// Eager is the bytes in the largest MPI message that leaves before its receive is posted; 0 means no limit.
	Eager int64 `json:"eager,omitempty"`
	// Exchange is the destination's further overhead for a message that crosses one of its own, by the shorter's words.
	Exchange Curve `json:"exchange,omitempty"`
	// Resent is the factor on the times of a message whose data are unchanged since they were last sent, and so are
	// still in the destination's cache. Empty means 1.
	Resent Curve `json:"resent,omitempty"`
	// Connect is the source's further overhead for the first message between two ranks.
	Connect float64 `json:"connect,omitempty"`
	// Combine is a reduction's time for a byte. If it is 0, a word is one operation.
	Combine float64 `json:"combine,omitempty"`
	// Copy is the time for a byte that an MPI rank sends to itself, or that a collective copies.
	Copy float64 `json:"copy,omitempty"`

	// Lumped means that messages were timed only from end to end. Send is then the time in which the words stream
	// onto the link, and counts as link delay.
	Lumped bool `json:"lumped,omitempty"`

	// Node is the link between ranks of one node, on a cluster with RanksPerNode consecutive ranks on each.
	Node         *Link `json:"node,omitempty"`
	RanksPerNode int   `json:"ranks_per_node,omitempty"`
	// Card is a word's time in the network card that a node's ranks share; 0 means that they never wait for it.
	// On the Node link it is a word's time in the memory that all messages within a node share.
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
			(l.Packets(words)-1)*l.Slot() + l.Network
	}
	return passage
}

// Slot returns the time between a message's packets.
func (l *Link) Slot() float64 { return cmp.Or(l.PacketGap, max(l.Transmit, l.Process)) }

// Between returns the link that prices a message between two ranks.
func (l *Link) Between(from, to int) *Link {
	if l.Node != nil && SameNode(l.RanksPerNode, from, to) {
		return l.Node
	}
	return l
}

// Hops returns the number of links that a message crosses between two of p ranks.
func (l *Link) Hops(p, from, to int) int {
	if l.Between(from, to) != l {
		return l.Node.Topology.Hops(l.RanksPerNode, from%l.RanksPerNode, to%l.RanksPerNode)
	}
	return l.Topology.Hops(p, from, to)
}

// Message prices a lone message between two of p ranks. It is no quicker than the card or the memory that it passes.
func (l *Link) Message(p, from, to int, words float64) Passage {
	passage := l.Between(from, to).Over(l.Hops(p, from, to), words)
	passage.Delay = max(passage.Delay, l.SharedTime(from, to, words)-passage.Send)
	return passage
}

// SharedTime returns how long a message occupies what its node's ranks share: the card, or within a node the memory.
func (l *Link) SharedTime(from, to int, words float64) float64 {
	switch {
	case l.RanksPerNode == 0 || from == to:
		return 0
	case !SameNode(l.RanksPerNode, from, to):
		return words * l.Card
	case l.Node != nil:
		return words * l.Node.Card
	}
	return 0
}

// ResentFactor returns the factor for a message of so many words that is sent again unchanged.
func (l *Link) ResentFactor(words float64) float64 {
	if len(l.Resent) == 0 {
		return 1
	}
	return l.Resent.At(words)
}

// Crossing returns the destination's further overhead for a message that crosses one of its own, of which the shorter
// has so many words. Within a node the ranks copy the words themselves. A ping-pong hides one of the two copies behind
// the other, so where nothing else was measured an exchange takes the streaming time once more.
func (l *Link) Crossing(from, to int, words float64) float64 {
	link := l.Between(from, to)
	if link != l && link.Lumped && len(link.Exchange) == 0 {
		return max(0, link.Send.At(words)-link.Send.At(0))
	}
	return link.Exchange.At(words)
}

// PricesCrossings reports whether Crossing can be more than 0.
func (l *Link) PricesCrossings() bool {
	return len(l.Exchange) > 0 || l.Node != nil && (l.Node.Lumped || len(l.Node.Exchange) > 0)
}

// Concurrent prices the last of so many like messages that start together and pass through the same card.
func (l *Link) Concurrent(p, from, to int, words float64, senders int) Passage {
	passage := l.Message(p, from, to, words)
	passage.Delay += float64(max(0, senders-1)) * l.SharedTime(from, to, words)
	return passage
}

// BarrierTime returns the link model's time from the last arrival at a barrier of p ranks until all leave it. Unless
// it is given, that is ⌈log₂ p⌉ rounds of empty messages, between ranks 1, 2, 4, … apart. Where ranks take turns on
// cores, the measured cost of the turns has it already.
func (m *Machine) BarrierTime(p int) (time float64) {
	l := m.Link
	if l.Barrier > 0 || l.FreeBarrier || m.Sharing(p) > 1 && m.Switch > 0 {
		return l.Barrier
	}
	for distance := 1; distance < p; distance *= 2 {
		time += l.Message(p, 0, distance, 0).Total()
	}
	return time
}

// Alone returns the link as a rank finds it when no other rank of its node is sending.
//
// Deprecated: Message prices a lone message.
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
