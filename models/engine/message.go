package engine

import "github.com/gongbench/gong/models"

// A Delivery is a message that its destination has taken.
type Delivery struct {
	From  int
	Bytes []byte
}

type message struct {
	Delivery
	to        int
	load      models.Load
	superstep int
	// order is the source's number followed by the message's number there.
	order uint64
	// departure and arrival bound the journey, and overhead is the destination's time to take the message.
	departure, arrival, overhead Time
	landed                       bool
	pair                         *pair
	next                         *message
}

// A pair keeps the messages from one rank to another in order.
type pair struct {
	// first to last are the messages that are not yet delivered.
	first, last *message
	lastArrival Time
}

const (
	// sentBits of a message's order hold its number.
	sentBits = 44
	// messageBytes is about what a message occupies beside its contents.
	messageBytes = 192
	// A rank does not run ahead of a receiver with a backlog of this size, which may only be waiting for its turn.
	backlogBytes = 1 << 16
)

// Send hands bytes to the network, which prices them by their load alone. It returns the size of the destination's
// backlog: the memory taken by the messages that have been sent to it and are still unread.
func (r *Rank) Send(to int, bytes []byte, load models.Load) (backlog int) {
	w := r.world
	destination := w.ranks[to]
	r.keepStep()
	if destination.backlog > backlogBytes {
		r.catchUp(phaseRun | uint64(r.id))
	}
	destination.backlog += len(bytes) + messageBytes
	r.spin = spin{}
	r.sent++

	m := w.newMessage()
	m.From, m.Bytes, m.to, m.load = r.id, bytes, to, load
	m.superstep, m.order = w.superstep, uint64(r.id)<<sentBits|r.sent
	if m.pair = r.pairs[to]; m.pair == nil {
		m.pair = new(pair)
		r.pairs[to] = m.pair
	}
	if m.pair.first == nil {
		m.pair.first = m
	} else {
		m.pair.last.next = m
	}
	m.pair.last = m
	w.travelling++
	w.network.send(r, m)
	return destination.backlog
}

func (w *world) newMessage() *message {
	last := len(w.spare) - 1
	if last < 0 {
		return new(message)
	}
	m := w.spare[last]
	w.spare = w.spare[:last]
	return m
}

// land fixes a message's arrival, and delivers it once the pair's earlier messages have landed.
func (w *world) land(m *message, at Time) {
	m.arrival, m.landed = at, true
	p := m.pair
	for ; p.first != nil && p.first.landed; p.first = p.first.next {
		p.lastArrival = max(p.lastArrival, p.first.arrival)
		p.first.arrival = p.lastArrival
		w.lastDelivery = max(w.lastDelivery, p.lastArrival)
		w.travelling--
		w.ranks[p.first.to].deliver(p.first)
	}
}
