// Package engine prices parallel programs in virtual time, by a cost model on a machine.
//
// A program comes in one of three forms: a stream of operations for each rank (Replay), a Go function that each rank
// runs as a coroutine (Run), or a graph of tasks (Graph). All three share one queue of events, one matching of messages
// to receives, and the same three cost models. A model says only when a message leaves and when it arrives.
//
// Each rank has a clock of its own, and runs ahead of the others for as long as they cannot affect it.
package engine

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/gongbench/gong/models"
)

const (
	// MaxRanks is the most ranks that Run takes.
	MaxRanks = 1 << 16
	// MaxReplayRanks is the most ranks in a Program or a Graph, which need no stack for each.
	MaxReplayRanks = 1 << 20
)

// A Config says what to run on.
type Config struct {
	// P is the number of ranks for Run. A Program and a Graph have their own.
	P       int
	Machine *models.Machine
	// Model is "link" (or empty), "bsp" or "loggp".
	Model string
	// Unwind, if set, is called in each rank of a Run that has failed. It must panic, and the program must recover.
	Unwind func()

	// Library names the MPI library whose rules choose the algorithms of collectives; by default it is the machine's.
	// Algorithms overrides those rules, by the collective's name.
	Library    string
	Algorithms map[string]string
	// Explain asks for the critical path and the busiest link.
	Explain bool
	// Observe, if set, is called as each operation of a Program ends, with its times in the machine's unit.
	// Each rank's operations come in order.
	Observe func(rank int, op *Op, start, end float64)
}

// Check refuses a config that Run could not price.
func (c Config) Check() error { return c.check(MaxRanks) }

func (c Config) check(mostRanks int) error {
	if c.P < 1 || c.P > mostRanks {
		return models.InputErrorf("p = %d: virtual time takes from 1 to %d ranks", c.P, mostRanks)
	}
	machine := cmp.Or(c.Machine, new(models.Machine))
	var missing string
	switch c.Model {
	case "", "link":
		if machine.Link != nil {
			return machine.Link.Topology.Check(c.P)
		}
		missing = "--delay"
	case "bsp":
		if machine.BSP != nil {
			return nil
		}
		missing = "--g and --l"
	case "loggp":
		if machine.LogGP != nil {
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
	// send charges the source for a message, and lands it or sets it on its way.
	send(source *processor, m *message, load models.Load)
	// travel takes on a message that has passed the nodes' cards.
	travel(m *message)
	// move handles an event that the network scheduled.
	move(event Event[action])
	// receive returns the time for which the destination is busy when it takes a message.
	receive(m *message) Time
	// barrier returns when the ranks leave a barrier, and why then. All messages have landed.
	barrier(last *processor) (Time, cause)
}

// A driver decides what the ranks do next: it is a group of sequential ranks, or a graph.
type driver interface {
	// handle takes each event in turn. It passes those that move a message to the world.
	handle(event Event[action])
	// deliver is told of a message whose envelope will reach its destination at m.noticed.
	deliver(m *message)
	// completed is told of a request as soon as the time of its completion is known.
	completed(q *request)
	// proceed is called when no event is left, and reports whether it has found something more to do.
	proceed() bool
}

// An action is what an event does. With a message it moves that, or its packet index, to node id.
// Otherwise its meaning is the driver's.
type action struct {
	message   *message
	id, index int32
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

// A layout is the number of ranks, and of the processors and network interfaces of each.
type layout struct{ ranks, cpus, nics int }

// A world is one run.
type world struct {
	layout
	machine    *models.Machine
	scale      Scale
	processors []processor
	mailboxes  []mailbox
	driver     driver

	events Agenda[action]
	// ready has the ranks that can go on without regard to the order of events.
	ready fifo[*Rank]

	// network is one of the three that follow, and the other two are nil.
	network network
	links   *links
	bsp     *bsp
	logGP   *logGPNetwork
	cards   cards

	// recent is nil if a message may overtake an earlier one between the same ranks.
	recent   []recentMessages
	messages freeList[message]
	requests freeList[request]
	// superstep counts the barriers passed.
	superstep int32
	// lastDelivery is the latest arrival so far, and lastDeliverer its cause.
	lastDelivery  Time
	lastDeliverer cause

	// traffic is nil unless the run is to be explained.
	traffic *linkTraffic

	failure error
	halted  atomic.Bool
}

func newWorld(config Config, shape layout, scale Scale) *world {
	w := &world{
		layout: shape, machine: config.Machine, scale: scale,
		processors: allocate[processor](shape.ranks * shape.cpus), mailboxes: allocate[mailbox](shape.ranks),
	}
	w.cards = newCards(shape.ranks, w.machine.RanksPerNode(config.Model))
	switch config.Model {
	case "bsp":
		w.bsp = newBSP(w)
		w.network = w.bsp
	case "loggp":
		w.logGP = newLogGP(w)
		w.network = w.logGP
	default:
		w.links = newLinks(w)
		w.network = w.links
	}
	var origin *trail
	if config.Explain {
		w.traffic, origin = newLinkTraffic(w), newTrail(0, 0)
	}
	for i := range w.processors {
		w.processors[i] = processor{index: int32(i), trail: origin}
	}
	return w
}

// run handles events until none is left. It returns the first failure, or the context's cause.
func (w *world) run(ctx context.Context) error {
	if ctx.Err() != nil {
		w.halted.Store(true)
	}
	defer context.AfterFunc(ctx, func() { w.halted.Store(true) })()
	for !w.halted.Load() {
		switch {
		case w.ready.len() > 0:
			w.ready.pop().resume()
		case w.events.Len() == 0:
			if !w.driver.proceed() {
				return nil
			}
		default:
			if event := w.events.Pop(); event.At > Horizon {
				w.fail(ErrHorizon)
			} else {
				w.driver.handle(event)
			}
		}
	}
	return cmp.Or(w.failure, context.Cause(ctx))
}

func (w *world) fail(err error) {
	if !w.halted.Swap(true) {
		w.failure = err
	}
}

// isNext reports whether nothing can happen before this time and order.
func (w *world) isNext(at Time, order uint64) bool {
	return w.ready.len() == 0 && (w.events.Len() == 0 || !w.events.First().before(at, order))
}

// processor returns one of a rank's processors.
func (w *world) processor(rank int32, cpu uint8) *processor {
	return &w.processors[int(rank)*w.cpus+int(cpu)]
}

// A freeList recycles values, so that memory follows the number in use.
type freeList[T any] struct {
	free  []*T
	fresh []T
	inUse int
}

func (l *freeList[T]) get() (item *T) {
	l.inUse++
	if last := len(l.free) - 1; last >= 0 {
		item, l.free = l.free[last], l.free[:last]
		return item
	}
	if len(l.fresh) == 0 {
		const largestBlock = 1 << 18
		l.fresh = allocate[T](min(l.inUse, largestBlock))
	}
	item, l.fresh = &l.fresh[0], l.fresh[1:]
	return item
}

func (l *freeList[T]) put(item *T) {
	var zero T
	*item = zero
	l.inUse--
	l.free = append(l.free, item)
}
