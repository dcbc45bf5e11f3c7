package engine

import (
	"fmt"
	"math"
	"strings"

	"github.com/gongbench/gong/models"
)

// A group drives ranks that each do one operation after another.
type group struct {
	*world
	members []Rank
	// cores is nil unless ranks share them.
	cores *cores
	// byArrival means that messages are matched in the order of their arrival, as a receive from any source needs.
	// Otherwise each is matched as soon as it is sent.
	byArrival bool
	labels    labels

	atBarrier, ended int
	flags, combined  uint64
	// No message that is sent after the last barrier arrives before quietUntil, unless it is free.
	quietUntil Time
}

// wakeCore is the id of the action that ends a core's waking. Any other id is that of a rank to resume.
const wakeCore = -1

func newGroup(config Config, byArrival, earlyDelivery bool) *group {
	w := newWorld(config, layout{ranks: config.P, cpus: 1, nics: 1}, ScaleOf(config.Machine))
	g := &group{world: w, members: allocate[Rank](config.P), byArrival: byArrival}
	w.driver, w.recent = g, make([]recentMessages, config.P)
	if w.bsp != nil {
		w.bsp.early = earlyDelivery
	}
	if w.links != nil {
		g.cores = newCores(w)
	}
	for id := range g.members {
		r := &g.members[id]
		r.group, r.processor, r.id, r.alarm = g, &w.processors[id], int32(id), never
		r.start = r.read()
		r.takeUp()
	}
	return g
}

func (g *group) handle(event Event[action]) {
	switch {
	case event.What.message != nil:
		g.move(event)
	case event.What.id == wakeCore:
		g.cores.awake(event.At)
	default:
		// An earlier alarm may have replaced this one.
		if r := &g.members[event.What.id]; r.alarm == event.At && r.alarmOrder == event.Order {
			r.wakeUp(event.At)
		}
	}
}

func (g *group) deliver(m *message) {
	switch r := &g.members[m.to]; {
	case !g.byArrival:
		g.advance(m)
	case r.coroutine == nil:
		g.matchOnArrival(m)
	case r.coroutine.namesSenders:
		g.match(m)
	default:
		r.coroutine.inbox.Push(Event[*message]{At: m.noticed, Order: m.order, What: m})
		r.hear(m.noticed, g.causeOf(m))
	}
}

func (g *group) completed(q *request) {
	switch r := &g.members[q.rank]; {
	case r.parked && r.awaited == q:
		r.parked = false
		g.ready.push(r)
	case r.awaited == q || len(r.background) > 0:
		r.hear(q.at, q.cause)
	}
}

func (g *group) proceed() bool {
	switch {
	case g.ended == g.ranks:
		return false
	case g.atBarrier == g.ranks:
		g.endBarrier()
		return true
	}
	return g.bsp != nil && g.bsp.deliverAll()
}

func (g *group) endBarrier() {
	last := &g.processors[0]
	for i := range g.processors {
		if g.processors[i].clock > last.clock {
			last = &g.processors[i]
		}
	}
	leave, why := g.network.barrier(last)
	g.combined, g.flags, g.atBarrier = g.flags, 0, 0
	g.superstep++
	if g.cores == nil {
		g.quietUntil = leave + g.leastDelay()
	}
	for id := range g.members {
		r := &g.members[id]
		g.idle(r.processor, leave, why)
		if r.coroutine != nil {
			r.coroutine.endSuperstep()
		}
		g.recent[id].many, r.state = nil, Receiving
		r.takeUp()
	}
}

// leastDelay returns a time that every priced message between two ranks takes at least.
func (g *group) leastDelay() Time {
	switch {
	case g.bsp != nil:
		return g.bsp.l
	case g.links == nil:
		return 0
	}
	least := math.Inf(1)
	for link := g.machine.Link; link != nil; link = link.Node {
		if least = min(least, link.Transmit+link.Process); link.Topology == models.Shared {
			return 0
		}
	}
	return g.scale.Ticks(least)
}

// result reports the ranks' timed regions. It returns a *Deadlock unless all have ended.
func (g *group) result() (Result, error) {
	if g.ended < g.ranks {
		return Result{}, g.deadlock()
	}
	region := func(rank int) (start, stop reading) { return g.members[rank].start, g.members[rank].stop }
	return g.report(region, g.labels.name), nil
}

// A State is where a rank stands in a deadlock.
type State uint8

// The states.
const (
	Receiving State = iota
	AtBarrier
	Ended
)

// A Deadlock is the error of a run in which no rank can go on. Both lists have an entry for each rank.
type Deadlock struct {
	States       []State
	Explanations []string
}

// Error names the first few ranks in each state, and what they wait for.
func (d *Deadlock) Error() string {
	const shown = 4
	var lines []string
	usual := [...]string{
		Receiving: "waits for a message that no rank sends", AtBarrier: "waits at a barrier", Ended: "has ended",
	}
	for state, others := range [...]string{Receiving: "wait", AtBarrier: "wait at the barrier", Ended: "have ended"} {
		count := 0
		for id := range d.States {
			if d.States[id] != State(state) {
				continue
			}
			what := usual[state]
			if id < len(d.Explanations) && d.Explanations[id] != "" {
				what = d.Explanations[id]
			}
			if count++; count <= shown {
				lines = append(lines, fmt.Sprintf("rank %d %s", id, what))
			}
		}
		if count > shown {
			lines = append(lines, fmt.Sprintf("%d more ranks %s", count-shown, others))
		}
	}
	return "deadlock:\n  " + strings.Join(lines, "\n  ")
}

func (g *group) deadlock() *Deadlock {
	d := &Deadlock{States: make([]State, g.ranks), Explanations: make([]string, g.ranks)}
	for id := range g.members {
		r := &g.members[id]
		if d.States[id] = r.state; r.state != Ended && r.Explain != nil {
			d.Explanations[id] = r.Explain()
		}
	}
	return d
}
