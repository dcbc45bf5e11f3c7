package engine

import (
	"cmp"

	"github.com/gongbench/gong/models"
)

// LogGP applies the LogGP model's rules to ranks' clocks, as LogGOPSim does (Hoefler, Schneider and Lumsdaine, 2010).
type LogGP struct {
	latency, overhead, gap Time
	eager                  int64
	parameters             models.LogGP
	scale                  Scale
}

// A Card is a rank's network interface: the times from which it can transmit and receive again.
type Card struct{ Transmit, Receive Time }

// NewLogGP returns the rules for the parameters, on a scale.
func NewLogGP(parameters models.LogGP, scale Scale) LogGP {
	return LogGP{
		latency: scale.Ticks(parameters.Latency), overhead: scale.Ticks(parameters.Overhead),
		gap: scale.Ticks(parameters.Gap), eager: cmp.Or(parameters.Eager, models.DefaultEager),
		parameters: parameters, scale: scale,
	}
}

// perByte returns the time for the bytes after the first.
func (l *LogGP) perByte(bytes int64, each float64) Time {
	if bytes <= 1 || each == 0 {
		return 0
	}
	return l.scale.Ticks(float64(bytes-1) * each)
}

// Send starts a message at a time when the processor and the card are free. It returns when the processor is free
// again, and when the message arrives.
func (l *LogGP) Send(card *Card, at Time, bytes int64) (free, arrival Time) {
	card.Transmit = at + l.gap + l.perByte(bytes, l.parameters.GapPerByte)
	latency := l.latency
	if l.parameters.LatencyByBytes != nil {
		latency = l.scale.Ticks(l.parameters.LatencyAt(float64(bytes)))
	}
	return at + l.overhead + l.perByte(bytes, l.parameters.OverheadPerByte), at + l.overhead + latency
}

// Arrive takes a message in at a time when the processor and the card are free, and returns when the processor is
// free again.
func (l *LogGP) Arrive(card *Card, at Time, bytes int64) (free Time) {
	stream := l.perByte(bytes, l.parameters.GapPerByte)
	card.Receive = at + l.gap + stream
	return at + l.overhead + max(stream, l.perByte(bytes, l.parameters.OverheadPerByte))
}

// LogGPBytes returns the size at which LogGP prices a load. No message is shorter than a byte.
func LogGPBytes(load models.Load) int64 { return max(1, 8*int64(load.Words)) }

// logGPNetwork runs programs by those rules. An arrival uses its destination's processor, so no rank may run ahead.
type logGPNetwork struct {
	*world
	// nodeRules is nil unless messages within a node have parameters of their own.
	rules, nodeRules *LogGP
	interfaces       []Card
	// arrivals has a lane for each processor and interface.
	arrivals []lane
	// pricesSelf means that a message to oneself costs as much as any other, as in LogGOPSim.
	pricesSelf bool
}

func newLogGP(w *world) *logGPNetwork {
	n := &logGPNetwork{
		world: w, rules: new(NewLogGP(*w.machine.LogGP, w.scale)),
		interfaces: make([]Card, w.ranks*w.nics), arrivals: make([]lane, len(w.processors)*w.nics),
	}
	if node := w.machine.LogGP.Node; node != nil {
		n.nodeRules = new(NewLogGP(*node, w.scale))
	}
	return n
}

func (n *logGPNetwork) between(m *message) *LogGP {
	if n.nodeRules != nil && n.cards.within(m) {
		return n.nodeRules
	}
	return n.rules
}

func (n *logGPNetwork) card(rank int32, nic uint8) *Card {
	return &n.interfaces[int(rank)*n.nics+int(nic)]
}

func (n *logGPNetwork) send(source *processor, m *message, load models.Load) {
	if m.source == m.to && !n.pricesSelf || load.Kind == models.Bookkeeping {
		n.land(m, source.clock)
		return
	}
	rules, card := n.between(m), n.card(m.source, m.nic)
	n.spend(source, communication, max(0, card.Transmit-source.clock))
	m.start = source.clock
	free, arrival := rules.Send(card, m.start, m.size)
	// With an overhead for each byte, the message leaves before its source is free.
	n.spend(source, communication, rules.overhead)
	m.departure, m.arrival, m.trail = source.clock, arrival, source.trail
	n.spend(source, communication, max(0, free-source.clock))
	var occupancy Time
	if n.cards.ranksPerNode > 1 && !n.cards.within(m) {
		occupancy = rules.perByte(m.size, rules.parameters.GapPerByte)
	}
	n.depart(m, occupancy)
}

func (n *logGPNetwork) travel(m *message) { n.schedule(m.arrival, m) }

func (n *logGPNetwork) move(event Event[action]) {
	m := event.What.message
	p, card := n.processor(m.to, m.cpu), n.card(m.to, m.nic)
	if !n.admit(&n.arrivals[int(p.index)*n.nics+int(m.nic)], event, max(p.clock, card.Receive)) {
		return
	}
	n.idle(p, event.At, n.causeOf(m))
	n.spend(p, communication, n.between(m).Arrive(card, event.At, m.size)-event.At)
	// A send that waits for its match is done from this time on.
	m.start = event.At
	n.land(m, p.clock)
}

func (n *logGPNetwork) receive(*message) Time { return 0 }

func (n *logGPNetwork) barrier(last *processor) (Time, cause) {
	return last.clock.after(n.scale.Ticks(n.machine.LogGP.BarrierTime(n.ranks))),
		cause{departure: never, trail: last.trail}
}
