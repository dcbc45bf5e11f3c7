package engine

import "github.com/gongbench/gong/models"

// A message has an envelope, which is matched with a receive, and data. They travel together unless it is held.
type message struct {
	address
	to int32
	// superstep is the one in which the message landed.
	superstep int32
	// size is the bytes that are priced, and contents those that a running program really sends.
	size     int64
	contents []byte
	// order ranks the message's events among those that are due together.
	order uint64

	// The source starts to send at start, and the message is on its way from departure. The envelope reaches the
	// destination at noticed, and the data at arrival.
	start, departure, noticed, arrival Time
	// cost is the model's note of the destination's time, and occupancy the time in each card on the way.
	cost, occupancy Time
	trail           *trail

	// send is set if the source waits for the match. The others are set once they match.
	send, receive, probe *request
	// follower is the next message between the same ranks, if it must wait for this one's envelope.
	follower *message
	task     TaskID

	leg      leg
	mode     Mode
	cpu, nic uint8
	// mpi marks a message that is known by its bytes, and not by a Load.
	mpi bool
	// resent is Op.Resent.
	resent bool
	// early marks one that the bsp model delivers before its superstep ends.
	early bool
	// held means that the data wait at the source for the receive.
	held bool
	// timed means that the envelope's own time is known, behind that it waits for an earlier one's, and announced that
	// noticed is final. landed means that arrival is.
	timed, behind, announced, landed bool
}

// A leg says who handles a message's next event.
type leg uint8

const (
	inNetwork leg = iota
	atSourceCard
	atDestinationCard
	atDestination
)

func (m *message) words() float64 { return float64(m.size) / 8 }

// A request is a receive, a probe, or a send that waits for its receive.
type request struct {
	// address is what a receive or a probe asks for. In a send, its source is the destination.
	address
	rank int32
	task TaskID
	// Until it is done, at is when the request was posted, and cause holds its rank's trail then.
	at    Time
	cause cause
	// message is that of a receive, once they match.
	message *message
	kind    OpKind
	done    bool
}

func (w *world) newRequest(kind OpKind, rank int32, a address, p *processor, at Time) *request {
	q := w.requests.get()
	q.kind, q.rank, q.address, q.at, q.cause.trail = kind, rank, a, at, p.trail
	return q
}

func (w *world) complete(q *request, at Time, why cause) {
	q.done, q.at, q.cause = true, at, why
	w.driver.completed(q)
}

// send hands a message to the network. It returns a request if the source must wait for the receive.
func (w *world) send(source *processor, m *message, load models.Load) (q *request) {
	if w.recent != nil {
		w.keepOrder(m)
	}
	if w.traffic != nil && load.Kind != models.Bookkeeping {
		w.traffic.count(m)
	}
	m.start, m.departure, m.trail = source.clock, source.clock, source.trail
	if w.needsMatch(m) {
		q = w.newRequest(Send, m.source, address{m.to, m.communicator, m.tag}, source, source.clock)
		m.send, q.task = q, m.task
	}
	w.network.send(source, m, load)
	return q
}

// needsMatch reports whether a send is done only once its receive has been posted.
func (w *world) needsMatch(m *message) bool {
	switch {
	case m.mode == Buffered || w.bsp != nil:
		return false
	case w.logGP != nil:
		return m.mode == Synchronous || m.size > w.logGP.between(m).eager
	}
	eager := w.links.between(m).Eager
	return m.source != m.to && (m.mode == Synchronous || eager > 0 && m.size > eager)
}

// schedule has a message move at a time.
func (w *world) schedule(at Time, m *message) {
	w.events.Push(Event[action]{At: at, Order: phaseMove | m.order, What: action{message: m}})
}

// matchOnArrival matches a message in its turn among all that reach its destination.
func (w *world) matchOnArrival(m *message) {
	m.leg = atDestination
	w.schedule(m.noticed, m)
}

func (w *world) move(event Event[action]) {
	switch m := event.What.message; m.leg {
	case inNetwork:
		w.network.move(event)
	case atDestination:
		w.match(m)
	default:
		w.passCard(event.At, m)
	}
}

// land fixes the time at which a message arrives. For one that is held, the first call is for its envelope.
func (w *world) land(m *message, at Time) {
	if m.announced {
		w.landData(m, max(at, m.noticed))
		w.advance(m)
		return
	}
	m.noticed, m.timed = max(m.noticed, at), true
	for m != nil && m.timed && !m.behind {
		next := m.follower
		if next != nil {
			next.behind, next.noticed = false, max(next.noticed, m.noticed)
		}
		if m.announced, m.superstep = true, w.superstep; !m.held {
			w.landData(m, m.noticed)
		}
		w.driver.deliver(m)
		m = next
	}
}

func (w *world) landData(m *message, at Time) {
	m.arrival, m.landed, m.superstep = at, true, w.superstep
	if at > w.lastDelivery {
		w.lastDelivery, w.lastDeliverer = at, w.causeOf(m)
	}
}

func (w *world) causeOf(m *message) cause {
	why := cause{departure: m.departure, trail: m.trail}
	if w.bsp != nil && !w.bsp.early && m.source != m.to {
		why.sync = w.bsp.l
	}
	return why
}

// advance completes whatever waits for a message, as far as its journey and its match allow.
func (w *world) advance(m *message) {
	if !m.announced {
		return
	}
	if q := m.probe; q != nil {
		m.probe = nil
		w.complete(q, m.noticed, w.causeOf(m))
	}
	switch q := m.receive; {
	case q == nil || q.done:
	case m.held:
		w.links.release(m, q)
	case m.landed:
		if send := m.send; send != nil {
			m.send = nil
			if q.at > m.start {
				w.complete(send, q.at, cause{departure: never, trail: q.cause.trail})
			} else {
				w.complete(send, m.start, w.causeOf(m))
			}
		}
		w.complete(q, m.arrival, w.causeOf(m))
	}
}
