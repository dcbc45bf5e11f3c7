// Package engine runs parallel programs in virtual time, priced by a cost model on a machine. It serves the sim
// transport, the pricing of traces and, with its Queue and LogGP clocks, GOAL schedules.
//
// Each rank is a coroutine with a clock of its own. A rank runs ahead of the others for as long as they cannot
// affect it, which is until it looks at its messages; then it waits for all earlier events.
package engine

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"

	"github.com/gongbench/gong/models"
)

// MaxRanks is the most ranks in a run.
const MaxRanks = 1 << 16

// A Config says what to run on.
type Config struct {
	P       int
	Machine *models.Machine
	// Model is "link" (or empty), "bsp" or "loggp".
	Model string
	// Unwind, if set, is called in each rank of a run that has failed. It must panic, and the program must recover.
	Unwind func()
}

// Check refuses a config that Run could not price.
func (c Config) Check() error {
	if c.P < 1 || c.P > MaxRanks {
		return models.InputErrorf("p = %d: virtual time takes from 1 to %d ranks", c.P, MaxRanks)
	}
	var missing string
	switch c.Model {
	case "", "link":
		if c.Machine.Link != nil {
			return c.Machine.Link.Topology.Check(c.P)
		}
		missing = "--delay"
	case "bsp":
		if c.Machine.BSP != nil {
			return nil
		}
		missing = "--g and --l"
	case "loggp":
		if c.Machine.LogGP != nil {
			return nil
		}
		missing = "--latency, --overhead, --gap and --gap-per-byte"
	default:
		return models.InputErrorf("unknown model %q: choose bsp, link or loggp", c.Model)
	}
	return models.InputErrorf("the machine has no parameters for the %s model: give %s, or another --machine",
		cmp.Or(c.Model, "link"), missing)
}

// A network is a cost model.
type network interface {
	// send charges the source for a message, and lands it or schedules its next move.
	send(source *Rank, m *message)
	// move handles an event that the network scheduled.
	move(at Time, m *message, packet packet)
	// barrier is called when all ranks have arrived and all messages have landed. It returns the time at which
	// the ranks leave, and how much of their wait was communication.
	barrier(lastArrival Time) (leave, communication Time)
}

// An action is what an event does: move a message, resume a rank, or with neither wake a core.
type action struct {
	message *message
	packet  packet
	rank    *Rank
}

// Events that are due together run by phase, and then by rank. The order thus never depends on how far a rank has
// run ahead, and a trace replays exactly.
const (
	phaseMove uint64 = iota << 61
	phaseRun
	phaseWait
	// Polls come last, so that they see all that arrives at that instant, and take turns.
	phasePoll
)

// A world is one run.
type world struct {
	machine *models.Machine
	scale   Scale
	ranks   []*Rank
	network network
	events  Queue[action]
	// cores is nil unless ranks share them.
	cores *cores
	// lockstep means that arrivals use their receiver's processor, so that no rank may run ahead.
	lockstep bool

	// superstep counts the barriers passed.
	superstep, atBarrier int
	flags, combined      uint64
	// travelling counts the messages that have not landed; lastDelivery is the latest arrival of those that have.
	travelling   int
	lastDelivery Time
	// serial numbers deliveries and polls.
	serial uint64
	spare  []*message

	failure error
	unwind  func()
	halted  atomic.Bool
}

// Run runs the program on every rank, and reports the time of its region. The error is the first that a rank
// passed to Fail, the context's cause, ErrHorizon, or a *Deadlock. Every rank has ended when Run returns.
func Run(ctx context.Context, config Config, program func(*Rank)) (models.Simulation, error) {
	if err := config.Check(); err != nil {
		return models.Simulation{}, err
	}
	w := newWorld(config)
	w.halted.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { w.halted.Store(true) })()
	for _, r := range w.ranks {
		var stop func()
		r.resume, stop = iter.Pull(r.body(program))
		defer stop()
		w.takeUp(r, 0)
	}
	defer w.halted.Store(true)
	w.run()
	if w.halted.Load() {
		return models.Simulation{}, cmp.Or(w.failure, context.Cause(ctx))
	}
	if deadlock := w.deadlock(); deadlock != nil {
		return models.Simulation{}, deadlock
	}
	return w.report(), nil
}

func newWorld(config Config) *world {
	w := &world{machine: config.Machine, scale: ScaleOf(config.Machine), ranks: make([]*Rank, config.P)}
	if w.unwind = config.Unwind; w.unwind == nil {
		w.unwind = func() { panic(halted{}) }
	}
	for id := range w.ranks {
		w.ranks[id] = &Rank{world: w, id: id, alarm: never, mailbox: mailbox{expected: anyone, pairs: map[int]*pair{}}}
	}
	switch config.Model {
	case "bsp":
		w.network = newBSP(w)
	case "loggp":
		w.network, w.lockstep = newLogGP(w), true
	default:
		w.network, w.cores = newLinks(w), newCores(w)
	}
	return w
}

func (w *world) run() {
	for w.events.Len() > 0 && !w.halted.Load() {
		event := w.events.Pop()
		switch r := event.What.rank; {
		case event.At > Horizon:
			w.fail(ErrHorizon)
		case r == nil && event.What.message == nil:
			w.wakeCore(event.At)
		case r == nil:
			w.network.move(event.At, event.What.message, event.What.packet)
		case r.alarm == event.At && r.alarmOrder == event.Order: // or else an earlier alarm replaced this one
			r.alarm, r.listening = never, false
			r.woken = event.At
			r.resume()
		}
		if w.atBarrier == len(w.ranks) && w.travelling == 0 {
			w.endBarrier()
		}
	}
}

func (w *world) fail(err error) {
	if !w.halted.Swap(true) {
		w.failure = err
	}
}

// isNext reports whether no event comes before this time and order.
func (w *world) isNext(at Time, order uint64) bool {
	return w.events.Len() == 0 || !w.events.First().before(at, order)
}

// schedule has the network move a message at a time.
func (w *world) schedule(at Time, m *message, p packet) {
	w.events.Push(Event[action]{At: at, Order: phaseMove | m.order, What: action{message: m, packet: p}})
}

func (w *world) endBarrier() {
	var lastArrival Time
	for _, r := range w.ranks {
		lastArrival = max(lastArrival, r.clock)
	}
	leave, communication := w.network.barrier(lastArrival)
	w.combined, w.flags, w.atBarrier = w.flags, 0, 0
	w.superstep++
	for _, r := range w.ranks {
		r.spent.communication += min(communication, leave-r.clock)
		r.clock = leave
		r.endSuperstep()
		w.takeUp(r, leave)
	}
}

// takeUp resumes a rank that holds no core.
func (w *world) takeUp(r *Rank, at Time) { r.setAlarm(at, phaseRun|uint64(r.id)) }
