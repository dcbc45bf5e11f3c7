package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/models"
)

// maxUnits bounds a graph's ranks times the processors times the interfaces of each.
const maxUnits = 1 << 22

// CalcUnit returns the duration of a calc of size 1 on a machine: a nanosecond, or one abstract unit.
func CalcUnit(machine *models.Machine) float64 {
	if machine.Abstract {
		return 1
	}
	return 1e-9
}

// Replay prices the graph. Each rank has processors of its own, whatever the machine's cores, and is reported by the
// one that finishes last. If the graph cannot finish, the error is an *Unfinished.
func (g *Graph) Replay(ctx context.Context, config Config) (Result, error) {
	config.P = g.Ranks
	if err := config.check(MaxReplayRanks); err != nil {
		return Result{}, err
	}
	shape := layout{g.Ranks, int(g.lastCPU) + 1, int(g.lastNIC) + 1}
	if shape.ranks*shape.cpus*shape.nics > maxUnits {
		return Result{}, models.InputErrorf(
			"%d ranks with %d processors and %d cards each are over the limit of %d for their product",
			shape.ranks, shape.cpus, shape.nics, maxUnits)
	}
	r := newGraphRun(g, newWorld(config, shape, graphScale(config)))
	r.startFirst(ctx)
	if err := r.run(ctx); err != nil {
		return Result{}, err
	}
	if unfinished := r.unfinished(); unfinished != nil {
		return Result{}, unfinished
	}
	return r.result(), nil
}

// graphScale counts in whole units where the parameters allow, which leaves a graph's times their 64 bits.
func graphScale(config Config) Scale {
	m := config.Machine
	if p := m.LogGP; config.Model == "loggp" && m.Abstract && p.Node == nil && p.LatencyByBytes == nil {
		times := []float64{p.Latency, p.Overhead, p.Gap, p.GapPerByte, p.OverheadPerByte, m.Slowdown}
		if !slices.ContainsFunc(times, func(x float64) bool { return x != math.Trunc(x) }) {
			return 1
		}
	}
	return ScaleOf(m)
}

// A graphRun drives the tasks of a graph. Events that are due together run in the order of their first insertion.
type graphRun struct {
	*world
	readiness
	graph *Graph
	// calcTicks is the ticks in a calc of size 1.
	calcTicks float64
	// lanes has one for each processor, interface and kind of task.
	lanes []lane
	// finishing has the requests that are done, and wait for their processor.
	finishing map[TaskID]*request
	inserted  uint64
	// now is the time of the event in hand, and freedAt the earliest start of the tasks that it frees. LogGOPSim has
	// no such bound: it starts each as soon as that task's own processor is free.
	now, freedAt Time
}

// The index of a task's action says which of its ends is due.
const (
	taskStart = iota
	taskEnd
)

func newGraphRun(g *Graph, w *world) *graphRun {
	r := &graphRun{
		world: w, readiness: newReadiness(g), graph: g, finishing: map[TaskID]*request{},
		calcTicks: float64(w.scale.Ticks(CalcUnit(w.machine))) * cmp.Or(w.machine.Slowdown, 1),
		lanes:     make([]lane, len(w.processors)*w.nics*int(taskKinds)),
	}
	w.driver = r
	if w.logGP != nil {
		w.logGP.pricesSelf = true
	} else {
		w.recent = make([]recentMessages, w.ranks)
	}
	for i := range w.processors {
		w.processors[i].label = int32(ReceiveTask)
	}
	return r
}

// startFirst handles the tasks that depend on none. They are due before all else, and so need not pass the agenda.
func (r *graphRun) startFirst(ctx context.Context) {
	first := r.sortFreed()
	r.freed, r.inserted = nil, uint64(len(first))
	for i, id := range first {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return
		}
		r.handle(Event[action]{Order: uint64(i + 1), What: action{id: int32(id)}})
	}
}

func (r *graphRun) task(id TaskID) *Task { return r.graph.tasks.at(int(id)) }

// earliest returns the time from which a task's processor and interface are free.
func (r *graphRun) earliest(t *Task) Time {
	free := r.processor(t.Rank, t.CPU).clock
	if t.Kind == SendTask && r.logGP != nil {
		return max(free, r.logGP.card(t.Rank, t.NIC).Transmit)
	}
	return free
}

func (r *graphRun) insert(at Time, id TaskID, end int32) {
	r.inserted++
	r.events.Push(Event[action]{At: at, Order: r.inserted, What: action{id: int32(id), index: end}})
}

// sortFreed returns the tasks that the last event has freed: by rank, and then by kind.
func (r *graphRun) sortFreed() []TaskID {
	key := func(id TaskID) int32 { return r.task(id).Rank*int32(taskKinds) + int32(r.task(id).Kind) }
	order := func(a, b TaskID) int { return cmp.Compare(key(a), key(b)) }
	if len(r.freed) > 1 && !slices.IsSortedFunc(r.freed, order) {
		slices.SortStableFunc(r.freed, order)
	}
	return r.freed
}

func (r *graphRun) startFreed() {
	for _, id := range r.sortFreed() {
		r.insert(max(r.freedAt, r.earliest(r.task(id))), id, taskStart)
	}
	r.freed = r.freed[:0]
}

func (r *graphRun) handle(event Event[action]) {
	if r.now = event.At; event.What.message != nil {
		r.move(event)
	} else {
		r.perform(event)
	}
	if len(r.freed) > 0 {
		r.startFreed()
	}
}

func (r *graphRun) perform(event Event[action]) {
	id := TaskID(event.What.id)
	t := r.task(id)
	p := r.processor(t.Rank, t.CPU)
	if t.Kind == ReceiveTask && event.What.index == taskStart {
		q := r.newRequest(Receive, t.Rank, address{source: t.Peer, tag: t.Tag}, p, event.At)
		q.task = id
		r.release(id, true)
		r.boundFreed(event.At)
		r.post(q)
		return
	}
	lane := &r.lanes[(int(p.index)*r.nics+int(t.NIC))*int(taskKinds)+int(t.Kind)]
	if !r.admit(lane, event, r.earliest(t)) {
		return
	}
	p.label = int32(t.Kind)
	switch {
	case event.What.index == taskEnd:
		r.end(id, p)
	case t.Kind == CalcTask:
		r.idle(p, event.At, noMessage)
		r.release(id, true)
		r.compute(p, r.calcTime(t.Size), r.operations(t.Size))
		r.release(id, false)
	default:
		// Under LogGP a send that starts late has waited for its interface.
		r.idle(p, event.At, cause{})
		r.release(id, true)
		m := r.messages.get()
		r.inserted++
		m.address, m.to, m.size, m.order = address{source: t.Rank, tag: t.Tag}, t.Peer, t.Size, r.inserted
		m.task, m.mode, m.mpi, m.cpu, m.nic = id, Standard, true, t.CPU, t.NIC
		if r.send(p, m, models.Load{}) == nil {
			r.release(id, false)
		}
	}
	p.label = int32(ReceiveTask)
	r.boundFreed(p.clock)
}

func (r *graphRun) boundFreed(at Time) {
	if r.logGP == nil {
		r.freedAt = at
	}
}

func (r *graphRun) calcTime(size int64) Time {
	if whole := Time(r.calcTicks); whole > 0 && float64(whole) == r.calcTicks {
		return min(Time(size), Horizon/whole+1) * whole
	}
	return Scale(r.calcTicks).Ticks(float64(size))
}

// operations counts a calc as such only where an operation is the unit of time.
func (r *graphRun) operations(size int64) float64 {
	if r.machine.Abstract {
		return float64(size)
	}
	return 0
}

// end finishes a task whose request is done, now that its processor is free.
func (r *graphRun) end(id TaskID, p *processor) {
	q := r.finishing[id]
	delete(r.finishing, id)
	r.idle(p, q.at, q.cause)
	if q.message != nil {
		r.spend(p, communication, r.network.receive(q.message))
	}
	r.retire(q)
}

func (r *graphRun) retire(q *request) {
	r.release(q.task, false)
	if q.message != nil {
		r.messages.put(q.message)
	}
	r.requests.put(q)
}

func (r *graphRun) deliver(m *message) {
	if r.logGP != nil {
		r.match(m)
	} else {
		r.matchOnArrival(m)
	}
}

func (r *graphRun) completed(q *request) {
	if r.logGP == nil {
		r.finishing[q.task] = q
		r.insert(max(q.at, r.now), q.task, taskEnd)
		return
	}
	if q.kind == Send {
		t := r.task(q.task)
		card := r.logGP.card(t.Rank, t.NIC)
		card.Transmit = max(card.Transmit, r.now)
		r.idle(r.processor(t.Rank, t.CPU), r.now, q.cause)
	}
	r.retire(q)
}

func (r *graphRun) proceed() bool { return r.bsp != nil && r.bsp.deliverAll() }

// unfinished says why a run that has no more events is incomplete, if it is.
func (r *graphRun) unfinished() *Unfinished {
	u := new(Unfinished)
	for rank := range r.mailboxes {
		messages, receives := r.mailboxes[rank].unmatched()
		for _, m := range messages {
			u.Sends = append(u.Sends, m.task)
		}
		for _, q := range receives {
			u.Receives = append(u.Receives, q.task)
		}
	}
	for _, t := range r.tasks {
		if t.awaiting > 0 {
			u.Blocked++
		}
	}
	if u.Blocked+len(u.Sends)+len(u.Receives) == 0 {
		return nil
	}
	slices.Sort(u.Sends)
	slices.Sort(u.Receives)
	if u.Blocked > 0 {
		u.Cycle = r.graph.cycle()
	}
	return u
}

func (r *graphRun) result() Result {
	region := func(rank int) (start, stop reading) {
		own := r.processors[rank*r.cpus:][:r.cpus]
		last := slices.MaxFunc(own, func(a, b processor) int { return cmp.Compare(a.clock, b.clock) })
		return reading{}, last.read()
	}
	names := [...]string{SendTask: "send", ReceiveTask: "recv", CalcTask: "calc"}
	result := r.report(region, func(label int32) string { return names[label] })
	result.Sequential = 0
	for i := range r.processors {
		result.Sequential += r.scale.Units(r.processors[i].computed)
	}
	return result
}
