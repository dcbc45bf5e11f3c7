package engine

// A part is one of the three ways in which a processor spends its time.
type part uint8

const (
	computation part = iota
	communication
	synchronisation
	parts
)

// A reading is a processor's clock and how it got there. The time that it leaves out is synchronisation.
type reading struct {
	clock                  Time
	computed, communicated Time
	// trail is nil unless the run is to be explained.
	trail *trail
}

// A processor does one thing at a time.
type processor struct {
	clock                  Time
	computed, communicated Time
	trail                  *trail
	// index is the processor's place in the world, and label names what it is doing.
	index, label int32
}

func (p *processor) read() reading { return reading{p.clock, p.computed, p.communicated, p.trail} }

// spend moves a processor's clock on.
func (w *world) spend(p *processor, on part, duration Time) {
	if p.clock += duration; p.clock > Horizon {
		p.clock = Horizon + 1
		w.fail(ErrHorizon)
	}
	switch on {
	case computation:
		p.computed += duration
	case communication:
		p.communicated += duration
	default:
	}
	if p.trail != nil {
		p.trail = p.trail.extend(p.label, on, p.clock)
	}
}

// compute spends a duration on so many operations.
func (w *world) compute(p *processor, duration Time, operations float64) {
	w.spend(p, computation, duration)
	if w.bsp != nil {
		w.bsp.worked(p, duration, operations)
	}
}

// A cause says what a wait was for. The time from departure on is communication, except for the last stretch, of
// length sync. The time before it is synchronisation.
type cause struct {
	departure, sync Time
	// trail is that of the processor that ended the wait.
	trail *trail
}

// noMessage is the cause of a wait that is all synchronisation.
var noMessage = cause{departure: never}

// idle lets a processor wait until a time, if that is still to come.
func (w *world) idle(p *processor, until Time, why cause) {
	if until <= p.clock {
		return
	}
	if until > Horizon {
		w.fail(ErrHorizon)
		return
	}
	arrival := until - why.sync
	departure := min(why.departure, arrival)
	p.communicated += max(0, arrival-max(p.clock, departure))
	p.clock = until
	if t := p.trail; t != nil {
		if why.trail != nil && why.trail.region == t.region && why.trail.at <= until {
			t = why.trail
		}
		t = t.extend(p.label, synchronisation, departure)
		p.trail = t.extend(p.label, communication, arrival).extend(p.label, synchronisation, until)
	}
}
