package bsplib

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
)

// workStep is the step of all of a C program's work.
const workStep = "program"

// Trace returns a run that kept its Traffic, with the events that the Go runner would have made. Work keeps its
// seconds, and is also given as the operations that this host does in them, at rate a second.
func (a *Account) Trace(rate float64) (*trace.Trace, error) {
	if !a.traced {
		return nil,
			fmt.Errorf("the run has more than the %d events that a trace holds: trace fewer supersteps or ranks",
				trace.MaxEvents)
	}
	slices.SortFunc(a.traffic, func(x, y traffic) int {
		return cmp.Or(cmp.Compare(x.superstep, y.superstep), cmp.Compare(x.from, y.from),
			cmp.Compare(x.turn(a.Ranks), y.turn(a.Ranks)))
	})
	t := &trace.Trace{Runner: "bsp", Ranks: make([][]trace.Event, a.Ranks)}
	later, began := a.traffic, make([]note, a.Ranks)
	for number, step := range a.steps {
		for rank, n := range step.notes {
			start, seconds := float64(began[rank].left)*nanosecond, float64(n.work)*nanosecond
			t.Ranks[rank] = append(t.Ranks[rank],
				trace.Event{Op: trace.Mark, Label: step.site, Start: start, End: start},
				trace.Event{
					Op: trace.Compute, Work: models.Work{Step: workStep, Operations: seconds * rate}, Duration: seconds,
					Start: start, End: float64(n.entered) * nanosecond,
				})
		}
		// What follows the last sync is dropped, and bsp_end is no superstep's end.
		if number == len(a.steps)-1 {
			break
		}
		count := 0
		for count < len(later) && later[count].superstep == int64(number) {
			count++
		}
		addSync(t, step.notes, later[:count])
		later, began = later[count:], step.notes
	}
	return t, nil
}

// turn has each rank start with its next neighbour, so that no rank is everyone's first target.
func (m traffic) turn(ranks int) int64 { return (m.to - m.from + int64(ranks)) % int64(ranks) }

// addSync adds the requests, the barrier, and then the replies to gets.
func addSync(t *trace.Trace, notes []note, messages []traffic) {
	add := func(rank, at int64, event trace.Event) {
		event.Start, event.End = float64(at)*nanosecond, float64(at)*nanosecond
		t.Ranks[rank] = append(t.Ranks[rank], event)
	}
	for _, m := range messages {
		load := models.Load{Words: int(m.words), Fetch: int(m.fetch), Requests: int(m.requests)}
		add(m.from, notes[m.from].entered, trace.Event{Op: trace.Send, Peer: int(m.to), Load: load})
	}
	for rank, n := range notes {
		t.Ranks[rank] = append(t.Ranks[rank],
			trace.Event{Op: trace.Barrier, Start: float64(n.entered) * nanosecond, End: float64(n.left) * nanosecond})
	}
	for _, m := range messages {
		add(m.to, notes[m.to].left, trace.Event{Op: trace.Receive, Peer: int(m.from)})
	}
	gets := slices.DeleteFunc(slices.Clone(messages), func(m traffic) bool { return m.fetch == 0 })
	for _, m := range gets {
		load := models.Load{Kind: models.Reply, Words: int(m.fetch), Requests: int(min(m.requests, m.fetch))}
		add(m.to, notes[m.to].left, trace.Event{Op: trace.Send, Peer: int(m.from), Load: load})
	}
	for _, m := range gets {
		add(m.from, notes[m.from].left, trace.Event{Op: trace.Receive, Peer: int(m.to)})
	}
}
