package engine

import "github.com/gongbench/gong/models"

// links is the link-delay model.
type links struct {
	*world
	link *models.Link
	// Under congestion a node takes one packet in each slot, and free says when it can take the next.
	// A packet reaches a node lead after it has left the previous one; lead and slot add up to T + P.
	slot, lead Time
	free       []Time
}

// A packet is one of a message's, on its way to a node. Packet 0 at the source stands for the whole message.
type packet struct{ index, node int32 }

func newLinks(w *world) *links {
	l := &links{world: w, link: w.machine.Link}
	if l.link.Congestion {
		transmit, process := w.scale.Ticks(l.link.Transmit), w.scale.Ticks(l.link.Process)
		l.slot, l.lead, l.free = max(transmit, process), min(transmit, process), make([]Time, len(w.ranks))
	}
	return l
}

// within reports whether a message stays inside one node of a cluster.
func (l *links) within(m *message) bool {
	return l.link.Node != nil && m.From/l.link.RanksPerNode == m.to/l.link.RanksPerNode
}

func (l *links) send(source *Rank, m *message) {
	if m.load.Kind == models.Bookkeeping {
		m.departure = source.clock
		l.land(m, source.clock)
		return
	}
	link := l.link
	if l.within(m) {
		link = link.Node
	}
	passage := l.link.Message(len(l.ranks), m.From, m.to, float64(m.load.Words))
	switch m.load.Kind {
	case models.Creation:
		passage.Send, passage.Receive = l.link.Creation, 0
	case models.Termination:
		passage.Send, passage.Receive = l.link.Termination, 0
	}
	source.communicate(l.scale.Ticks(passage.Send + float64(max(0, m.load.Requests-1))*link.Request))
	m.departure, m.overhead = source.clock, l.scale.Ticks(passage.Receive)
	m.arrival = m.departure + l.scale.Ticks(passage.Delay)
	if l.slot == 0 || passage.Delay == 0 || m.arrival > Horizon || l.within(m) || link.Topology == models.Shared {
		l.land(m, m.arrival)
		return
	}
	l.schedule(m.departure, m, packet{node: int32(m.From)})
}

// move lets a node take a packet. Until the last one lands, m.arrival is the arrival on an idle network.
func (l *links) move(at Time, m *message, p packet) {
	node, packets := int(p.node), Time(l.link.Packets(float64(m.load.Words)))
	if node == m.From {
		if p.index == 0 {
			// A message's packets queue at its source together.
			at = max(at, l.free[node])
			l.free[node] = min(Horizon+1, at+packets*l.slot)
		}
		l.forward(at, m, p)
		if Time(p.index)+1 < packets {
			l.schedule(at+l.slot, m, packet{p.index + 1, p.node})
		}
		return
	}
	done := min(Horizon+1, max(at, l.free[node])+l.slot)
	l.free[node] = done
	if node != m.to {
		l.forward(done, m, p)
	} else if Time(p.index)+1 == packets {
		hops := Time(l.link.Topology.Hops(len(l.ranks), m.From, m.to))
		idle := m.departure + hops*(l.lead+l.slot) + (packets-1)*l.slot
		l.land(m, max(done, m.arrival+done-idle))
	}
}

func (l *links) forward(at Time, m *message, p packet) {
	next := l.link.Topology.Next(len(l.ranks), int(p.node), m.to)
	l.schedule(at+l.lead, m, packet{p.index, int32(next)})
}

func (l *links) barrier(lastArrival Time) (leave, communication Time) {
	communication = max(0, l.lastDelivery-lastArrival)
	return lastArrival + communication + l.scale.Ticks(l.link.Barrier), communication
}
