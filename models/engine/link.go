package engine

import (
	"cmp"

	"github.com/gongbench/gong/models"
)

// links is the link-delay model.
type links struct {
	*world
	link        *models.Link
	barrierTime Time
	// passages remembers the latest prices, since programs repeat a few sizes.
	passages [1 << passageBits]passage

	// Under congestion a node takes one packet in each slot, and free says when it can take the next.
	// A packet reaches a node lead after it has left the previous one; lead and slot add up to T + P.
	slot, lead Time
	free       []Time

	// lastSends is nil unless messages that cross cost more, and connected unless a first message does.
	lastSends []lastSend
	connected map[[2]int32]struct{}
}

const passageBits = 6

// A route is all that a lone message's price depends on.
type route struct {
	size                 int64
	hops                 int32
	within, self, resent bool
}

// A passage is that price.
type passage struct {
	route
	link                            *models.Link
	send, delay, receive, occupancy Time
}

// A lastSend is a rank's latest message, as it would travel on an idle network.
type lastSend struct {
	start, arrival Time
	size           int64
}

func newLinks(w *world) *links {
	link := w.machine.Link
	l := &links{world: w, link: link, barrierTime: w.scale.Ticks(w.machine.BarrierTime(w.ranks))}
	if link.Congestion {
		l.slot, l.free = w.scale.Ticks(link.Slot()), make([]Time, w.ranks)
		l.lead = max(0, w.scale.Ticks(link.Transmit)+w.scale.Ticks(link.Process)-l.slot)
	}
	if link.PricesCrossings() {
		l.lastSends = make([]lastSend, w.ranks)
	}
	if link.Connect+cmp.Or(link.Node, link).Connect > 0 {
		l.connected = map[[2]int32]struct{}{}
	}
	return l
}

func (l *links) between(m *message) *models.Link { return l.link.Between(int(m.source), int(m.to)) }

// price returns the passage of a message's route, for so many bytes.
func (l *links) price(m *message, size int64) *passage {
	from, to := int(m.source), int(m.to)
	route := route{size, int32(l.link.Hops(l.ranks, from, to)), l.cards.within(m), from == to, m.resent}
	key := uint64(size)<<8 + uint64(route.hops)<<1
	if route.within {
		key++
	}
	const goldenRatio = 0x9e3779b97f4a7c15
	p := &l.passages[key*goldenRatio>>(64-passageBits)]
	if p.link == nil || p.route != route {
		words, ticks := float64(size)/8, l.scaleOf(m, size).Ticks
		lone, occupancy := l.link.Message(l.ranks, from, to, words), l.link.SharedTime(from, to, words)
		*p = passage{route, l.between(m), ticks(lone.Send), ticks(lone.Delay), ticks(lone.Receive), ticks(occupancy)}
	}
	return p
}

// scaleOf returns the scale of a message's times, which is smaller for one that is sent again.
func (l *links) scaleOf(m *message, size int64) Scale {
	if m.resent {
		return l.scale * Scale(l.between(m).ResentFactor(float64(size)/8))
	}
	return l.scale
}

func (l *links) send(source *processor, m *message, load models.Load) {
	if load.Kind == models.Bookkeeping {
		l.land(m, source.clock)
		return
	}
	if m.mpi && m.source == m.to {
		l.spend(source, communication, l.copyTime(m.size))
		l.land(m, source.clock)
		return
	}
	if l.connected != nil && l.connect(m.source, m.to) {
		l.spend(source, communication, l.scale.Ticks(l.between(m).Connect))
		m.start = source.clock
	}
	p := *l.price(m, m.size)
	switch load.Kind {
	case models.Creation:
		p.send, p.receive = l.scale.Ticks(l.link.Creation), 0
	case models.Termination:
		p.send, p.receive = l.scale.Ticks(l.link.Termination), 0
	default:
	}
	if load.Requests > 1 {
		p.send += l.scale.Ticks(float64(load.Requests-1) * p.link.Request)
	}
	l.spend(source, communication, p.send)
	m.departure, m.arrival, m.cost, m.trail = source.clock, source.clock.after(p.delay), p.receive, source.trail
	if l.lastSends != nil && m.source != m.to {
		l.lastSends[m.source] = lastSend{m.start, m.arrival, m.size}
	}
	if m.send == nil {
		l.depart(m, p.occupancy)
		return
	}
	envelope := l.price(m, 0)
	m.held = true
	l.land(m, min(m.arrival, m.start.after(envelope.send+envelope.delay)))
}

// connect reports whether a rank meets a peer for the first time.
func (l *links) connect(rank, peer int32) bool {
	known := len(l.connected)
	l.connected[[2]int32{rank, peer}] = struct{}{}
	return len(l.connected) > known && rank != peer
}

// release lets a held message go. If its receive was posted late, the whole passage is put off by as much, so a
// measured time, which includes the handshake, still holds.
func (l *links) release(m *message, receive *request) {
	sent := m.departure
	if late := receive.at - m.start; late > 0 {
		sent, m.arrival = sent.after(late), m.arrival.after(late)
		m.start, m.departure, m.trail = receive.at, receive.at, receive.cause.trail
	}
	send := m.send
	m.held, m.send = false, nil
	l.complete(send, sent, l.causeOf(m))
	l.depart(m, l.price(m, m.size).occupancy)
}

func (l *links) receive(m *message) Time {
	if l.connected != nil {
		l.connect(m.to, m.source)
	}
	if l.lastSends != nil && m.source != m.to {
		if own := l.lastSends[m.to]; own.start < m.arrival && m.start < own.arrival {
			crossing := l.link.Crossing(int(m.source), int(m.to), float64(min(own.size, m.size))/8)
			return m.cost + l.scaleOf(m, m.size).Ticks(crossing)
		}
	}
	return m.cost
}

func (l *links) travel(m *message) {
	if l.slot == 0 || m.arrival > Horizon {
		l.land(m, m.arrival)
		return
	}
	p := l.price(m, m.size)
	if p.hops == 0 || p.link != l.link {
		l.land(m, m.arrival)
		return
	}
	l.schedulePacket(m.arrival-p.delay, m, 0, m.source)
}

func (l *links) schedulePacket(at Time, m *message, index, node int32) {
	l.events.Push(Event[action]{At: at, Order: phaseMove | m.order, What: action{m, node, index}})
}

// move lets a node take a packet. Until the last one lands, m.arrival is the arrival without congestion.
func (l *links) move(event Event[action]) {
	at, m, node, index := event.At, event.What.message, event.What.id, event.What.index
	packets := Time(l.link.Packets(m.words()))
	last := Time(index)+1 == packets
	if node == m.source {
		if packets > mostPackets {
			l.fail(models.InputErrorf("a message of %d bytes is over the limit of %d packets under --congestion: "+
				"raise --packet", m.size, mostPackets))
			return
		}
		if index == 0 {
			// A message's packets queue at its source together.
			at = max(at, l.free[node])
			l.free[node] = at.after(Scale(packets).Ticks(float64(l.slot)))
		}
		l.forward(at, m, index, node)
		if !last {
			l.schedulePacket(at+l.slot, m, index+1, node)
		}
		return
	}
	done := max(at, l.free[node]).after(l.slot)
	l.free[node] = done
	if node != m.to {
		l.forward(done, m, index, node)
	} else if last {
		p := l.price(m, m.size)
		idle := m.arrival - p.delay + Time(p.hops)*(l.lead+l.slot) + (packets-1)*l.slot
		l.land(m, max(done, m.arrival+done-idle))
	}
}

// mostPackets bounds a message's packets under congestion, where each is an event at every node on its route.
const mostPackets = 1 << 27

func (l *links) forward(at Time, m *message, index, node int32) {
	l.schedulePacket(at+l.lead, m, index, int32(l.link.Topology.Next(l.ranks, int(node), int(m.to))))
}

func (l *links) barrier(last *processor) (Time, cause) {
	why := cause{departure: last.clock, sync: l.barrierTime, trail: last.trail}
	if l.lastDelivery > last.clock && l.lastDeliverer.trail != nil {
		why.trail = l.lastDeliverer.trail
	}
	return max(last.clock, l.lastDelivery).after(l.barrierTime), why
}

// copyTime returns the time that a rank takes to copy so many bytes, under any model.
func (w *world) copyTime(bytes int64) Time {
	link := w.machine.Link
	if link == nil {
		return 0
	}
	return w.scale.Ticks(float64(bytes) * cmp.Or(cmp.Or(link.Node, link).Copy, link.Copy))
}

// combineTime returns the time that a reduction of so many bytes takes, under any model.
func (w *world) combineTime(bytes int64) Time {
	if link := w.machine.Link; link != nil {
		if perByte := cmp.Or(cmp.Or(link.Node, link).Combine, link.Combine); perByte > 0 {
			return w.scale.Ticks(float64(bytes) * perByte)
		}
	}
	return w.scale.Ticks(w.machine.Compute(models.Work{Operations: float64(bytes) / 8}))
}
