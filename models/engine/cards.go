package engine

// cards are what the ranks of a node share: a network card, which carries messages out and in at the same time, and
// the memory that carries those within the node. Each takes one message at a time, in the order of their coming.
type cards struct {
	ranksPerNode int
	nodes        []node
}

// A node has the times from which its card and its memory are free.
type node struct{ leaving, entering, memory Time }

func newCards(ranks, ranksPerNode int) cards {
	if ranksPerNode == 0 {
		return cards{}
	}
	return cards{ranksPerNode, make([]node, (ranks-1)/ranksPerNode+1)}
}

func (c *cards) node(rank int32) *node { return &c.nodes[int(rank)/c.ranksPerNode] }

// within reports whether a message stays inside one node.
func (c *cards) within(m *message) bool {
	return c.ranksPerNode > 0 && c.node(m.source) == c.node(m.to)
}

// depart sends a message through the cards, each of which it occupies for so long. Its arrival must be set as for a
// lone message, which has paid for its own time in them: only a wait for other messages is added.
func (w *world) depart(m *message, occupancy Time) {
	if m.leg = inNetwork; occupancy == 0 {
		w.network.travel(m)
		return
	}
	m.occupancy, m.leg = occupancy, atSourceCard
	w.schedule(m.start, m)
}

func (w *world) passCard(at Time, m *message) {
	queue := func(free *Time) (waited bool) {
		wait := max(0, *free-at)
		at, m.arrival = at.after(wait), m.arrival.after(wait)
		*free = at.after(m.occupancy)
		return wait > 0
	}
	switch source, destination := w.cards.node(m.source), w.cards.node(m.to); {
	case source == destination:
		queue(&source.memory)
	case m.leg == atSourceCard && queue(&source.leaving):
		m.leg = atDestinationCard
		w.schedule(at, m)
		return
	default:
		queue(&destination.entering)
	}
	m.leg = inNetwork
	w.network.travel(m)
}
