package engine

import (
	"math/bits"

	"github.com/gongbench/gong/models"
)

// LogGP applies the LogGP model's rules to ranks' clocks, as LogGOPSim does (Hoefler, Schneider and Lumsdaine, 2010).
type LogGP struct {
	latency, overhead, gap Time
	gapPerByte             float64
	scale                  Scale
}

// A Card is a rank's network interface: the times from which it can transmit and receive again.
type Card struct{ Transmit, Receive Time }

// NewLogGP returns the rules for the parameters, on a scale.
func NewLogGP(parameters models.LogGP, scale Scale) LogGP {
	return LogGP{
		latency: scale.Ticks(parameters.Latency), overhead: scale.Ticks(parameters.Overhead),
		gap: scale.Ticks(parameters.Gap), gapPerByte: parameters.GapPerByte, scale: scale,
	}
}

func (l *LogGP) stream(bytes int64) Time { return l.scale.Ticks(float64(bytes-1) * l.gapPerByte) }

// Send starts a message at a time when the processor and the card are free. It returns when the processor is free
// again, and when the message arrives.
func (l *LogGP) Send(card *Card, at Time, bytes int64) (free, arrival Time) {
	card.Transmit = at + l.gap + l.stream(bytes)
	return at + l.overhead, at + l.overhead + l.latency
}

// Arrive takes a message in at a time when the processor and the card are free, and returns when the processor is
// free again.
func (l *LogGP) Arrive(card *Card, at Time, bytes int64) (free Time) {
	stream := l.stream(bytes)
	card.Receive = at + l.gap + stream
	return at + l.overhead + stream
}

// LogGPBytes returns the size at which LogGP prices a load. No message is shorter than a byte.
func LogGPBytes(load models.Load) int64 { return max(1, 8*int64(load.Words)) }

// logGPNetwork runs programs by those rules. A rank's clock is its processor's.
type logGPNetwork struct {
	*world
	rules LogGP
	cards []Card
}

func newLogGP(w *world) *logGPNetwork {
	return &logGPNetwork{world: w, rules: NewLogGP(*w.machine.LogGP, w.scale), cards: make([]Card, len(w.ranks))}
}

func (n *logGPNetwork) send(source *Rank, m *message) {
	if m.From == m.to || m.load.Kind == models.Bookkeeping {
		m.departure = source.clock
		n.land(m, source.clock)
		return
	}
	card := &n.cards[m.From]
	// The processor takes arrivals in while it waits for the card.
	if order := phaseRun | uint64(source.id); card.Transmit > source.clock {
		source.setAlarm(card.Transmit, order)
		source.suspend()
		source.communicate(max(0, card.Transmit-source.clock))
		source.catchUp(order)
	}
	free, arrival := n.rules.Send(card, source.clock, LogGPBytes(m.load))
	source.communicate(free - source.clock)
	m.departure = source.clock
	n.schedule(arrival, m, packet{})
}

func (n *logGPNetwork) move(at Time, m *message, _ packet) {
	r, card := n.ranks[m.to], &n.cards[m.to]
	if free := max(r.clock, card.Receive); free > at {
		n.schedule(free, m, packet{})
		return
	}
	free := n.rules.Arrive(card, at, LogGPBytes(m.load))
	r.spent.communication += free - max(r.clock, m.departure)
	r.clock = free
	n.land(m, free)
}

// barrier costs the rounds of a dissemination barrier.
func (n *logGPNetwork) barrier(lastArrival Time) (leave, communication Time) {
	round := max(2*n.rules.overhead+n.rules.latency, n.rules.gap)
	rounds := bits.Len(uint(len(n.ranks) - 1))
	return lastArrival + Scale(rounds).Ticks(float64(round)), 0
}
