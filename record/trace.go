package record

import (
	"context"
	"math"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
)

// SummariseTrace describes the timed region of a trace that gong run or a source program has saved. Its calls are the
// trace's operations, and its messages are the payload between different ranks, as in the counts of gong run.
func SummariseTrace(ctx context.Context, t *trace.Trace) (Summary, error) {
	sent, totals, work := newTraffic(len(t.Ranks)), map[trace.Op]*Calls{}, make([]float64, len(t.Ranks))
	var measured float64
	for rank, events := range t.Ranks {
		events = timedRegion(events)
		first, last := math.Inf(1), math.Inf(-1)
		for _, e := range events {
			first, last = min(first, e.Start), max(last, e.End)
			if e.Op == trace.Compute {
				work[rank] += e.End - e.Start
			}
			if e.Op == trace.Compute || e.Op == trace.Mark {
				continue
			}
			if totals[e.Op] == nil {
				totals[e.Op] = &Calls{Name: string(e.Op)}
			}
			calls := totals[e.Op]
			calls.Count, calls.Seconds = calls.Count+1, calls.Seconds+e.End-e.Start
			if e.Op == trace.Send && e.Peer != rank && (e.Load.Kind == models.Payload || e.Load.Kind == models.Reply) {
				calls.Bytes += 8 * int64(e.Load.Words)
				sent.add(rank, e.Peer, 8*int64(e.Load.Words))
			}
		}
		measured = max(measured, last-first)
	}

	s := sent.summary()
	s.Complete, s.Command, s.Work, s.WorkUnit, s.Seconds = true, t.Label, work, InSeconds, &measured
	if t.Abstract {
		s.WorkUnit, s.Seconds = InAbstractUnits, nil
	}
	for _, op := range []trace.Op{trace.Send, trace.Receive, trace.Barrier, trace.Pause} {
		if calls := totals[op]; calls != nil {
			s.Calls[calls.Name], s.Functions = calls.Count, append(s.Functions, *calls)
		}
	}
	slices.SortStableFunc(s.Functions, longestFirst)
	ideal, err := idealTime(ctx, t)
	if err != nil {
		s.Complete, s.Warnings = false, []string{err.Error()}
	}
	s.Efficiency = newEfficiency(work, ideal, measured)
	return s, ctx.Err()
}

// timedRegion returns all events if they mark no region.
func timedRegion(events []trace.Event) []trace.Event {
	for i, e := range slices.Backward(events) {
		if e.Op == trace.Mark && e.Label == models.RegionStop {
			events = events[:i+1]
		} else if e.Op == trace.Mark && e.Label == models.RegionStart {
			return events[i:]
		}
	}
	return events
}

// idealTime replays the trace with its measured work, on a network that delivers every message at once.
func idealTime(ctx context.Context, t *trace.Trace) (float64, error) {
	timed := &trace.Trace{Abstract: t.Abstract}
	for _, events := range t.Ranks {
		events = slices.Clone(events)
		for i := range events {
			if e := &events[i]; e.Op == trace.Compute {
				e.Work, e.Duration = models.Work{Operations: e.End - e.Start}, 0
			} else {
				e.Duration = 0
			}
		}
		timed.Ranks = append(timed.Ranks, events)
	}
	run, err := timed.Price(ctx, &models.Machine{Abstract: t.Abstract, Rate: 1, Link: &models.Link{}}, "link")
	return run.Time, err
}
