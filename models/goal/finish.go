package goal

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// eagerBytes is the largest send that is done at once. A larger one is done when it is matched.
const eagerBytes = 65535

// CalcUnit returns the duration of "calc 1" on a machine: a nanosecond, or one abstract unit.
func CalcUnit(machine *models.Machine) float64 {
	if machine.Abstract {
		return 1
	}
	return 1e-9
}

// Finish returns the time at which each rank finishes under the machine's LogGP parameters, in the machine's unit.
// It is an error if a message or a receive stays unmatched, or if operations wait for each other.
func (s *Schedule) Finish(ctx context.Context, machine *models.Machine) ([]float64, error) {
	if err := (engine.Config{P: 1, Machine: machine, Model: "loggp"}).Check(); err != nil {
		return nil, err
	}
	r, err := newRun(s, machine)
	if err != nil {
		return nil, err
	}
	for handled := 0; r.events.Len() > 0; handled++ {
		if handled%(1<<16) == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		event := r.events.Pop()
		if event.At > engine.Horizon {
			return nil, engine.ErrHorizon
		}
		if r.admit(event) {
			r.handle(event.At, event.What)
			r.startFreed()
		}
	}
	if slices.Max(r.processors) > engine.Horizon {
		return nil, engine.ErrHorizon
	}
	if err := r.unfinished(); err != nil {
		return nil, err
	}
	finish := make([]float64, 0, s.ranks)
	for processors := range slices.Chunk(r.processors, r.cpus) {
		finish = append(finish, r.scale.Units(slices.Max(processors)))
	}
	return finish, nil
}

// A task is an operation, or the arrival of a send's message.
type task struct {
	id      ID
	arrival bool
}

// A run is the state of one pricing.
type run struct {
	*Schedule
	*graph
	matcher *matcher
	rules   engine.LogGP
	scale   engine.Scale
	// calcTicks is the ticks in "calc 1".
	calcTicks engine.Time

	// Each rank has cpus processors and nics cards.
	cpus, nics int
	processors []engine.Time
	cards      []engine.Card
	lanes      []lane

	events   engine.Agenda[task]
	inserted uint64
}

// scaleFor counts in whole units where the parameters allow, which leaves a schedule's times their 64 bits.
func scaleFor(machine *models.Machine) engine.Scale {
	p := machine.LogGP
	fractional := func(x float64) bool { return x != math.Trunc(x) }
	if machine.Abstract && !slices.ContainsFunc([]float64{p.Latency, p.Overhead, p.Gap, p.GapPerByte}, fractional) {
		return 1
	}
	return engine.ScaleOf(machine)
}

func newRun(s *Schedule, machine *models.Machine) (*run, error) {
	r := &run{Schedule: s, graph: newGraph(s), matcher: newMatcher(s), scale: scaleFor(machine), cpus: 1, nics: 1}
	r.rules, r.calcTicks = engine.NewLogGP(*machine.LogGP, r.scale), r.scale.Ticks(CalcUnit(machine))
	for id := range ID(s.operations.len) {
		o := s.operation(id)
		r.cpus, r.nics = max(r.cpus, int(o.CPU)+1), max(r.nics, int(o.NIC)+1)
	}
	if s.ranks*r.cpus*r.nics > maxUnits {
		return nil, models.InputErrorf("%d ranks with %d processors and %d cards each are over the limit of %d for their product",
			s.ranks, r.cpus, r.nics, maxUnits)
	}
	r.processors, r.cards = make([]engine.Time, s.ranks*r.cpus), make([]engine.Card, s.ranks*r.nics)
	r.lanes = make([]lane, s.ranks*r.cpus*r.nics*lanesPerUnit)
	r.startFreed()
	return r, nil
}

func (r *run) processor(rank int32, o *operation) *engine.Time {
	return &r.processors[int(rank)*r.cpus+int(o.CPU)]
}

func (r *run) card(rank int32, o *operation) *engine.Card {
	return &r.cards[int(rank)*r.nics+int(o.NIC)]
}

// earliest returns the time from which a task's processor and card are free.
func (r *run) earliest(t task, o *operation) engine.Time {
	switch {
	case t.arrival:
		return max(*r.processor(o.Peer, o), r.card(o.Peer, o).Receive)
	case o.Kind == Send:
		return max(*r.processor(o.Rank, o), r.card(o.Rank, o).Transmit)
	}
	return *r.processor(o.Rank, o)
}

func (r *run) insert(at engine.Time, t task) {
	r.inserted++
	r.events.Push(engine.Event[task]{At: at, Order: r.inserted, What: t})
}

// startFreed inserts the operations that the last event has freed: by rank, and then by kind.
func (r *run) startFreed() {
	order := func(a, b ID) int {
		x, y := r.operation(a), r.operation(b)
		return cmp.Or(cmp.Compare(x.Rank, y.Rank), cmp.Compare(x.Kind, y.Kind))
	}
	if len(r.freed) > 1 && !slices.IsSortedFunc(r.freed, order) {
		slices.SortStableFunc(r.freed, order)
	}
	for _, id := range r.freed {
		r.insert(r.earliest(task{id: id}, r.operation(id)), task{id: id})
	}
	r.freed = r.freed[:0]
}

func (r *run) handle(at engine.Time, t task) {
	o := r.operation(t.id)
	bytes := max(1, o.Size)
	if t.arrival {
		*r.processor(o.Peer, o) = r.rules.Arrive(r.card(o.Peer, o), at, bytes)
		if receive := r.matcher.arrive(t.id); receive != none {
			r.matched(at, t.id, receive)
		}
		return
	}
	r.release(t.id, true)
	switch o.Kind {
	case Calc:
		*r.processor(o.Rank, o) = at + min(engine.Time(o.Size), engine.Horizon/r.calcTicks+1)*r.calcTicks
		r.release(t.id, false)
	case Send:
		free, arrival := r.rules.Send(r.card(o.Rank, o), at, bytes)
		*r.processor(o.Rank, o) = free
		r.insert(arrival, task{t.id, true})
		if bytes <= eagerBytes {
			r.release(t.id, false)
		}
	case Receive:
		if send := r.matcher.receive(t.id); send != none {
			r.matched(at, send, t.id)
		}
	}
}

func (r *run) matched(at engine.Time, send, receive ID) {
	if o := r.operation(send); o.Size > eagerBytes {
		processor, card := r.processor(o.Rank, o), r.card(o.Rank, o)
		*processor, card.Transmit = max(*processor, at), max(card.Transmit, at)
		r.release(send, false)
	}
	r.release(receive, false)
}
