package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// MaxTimelineCalls is the most calls on a timeline, which is about as many as a browser can show.
const MaxTimelineCalls = 500_000

// A Window is a stretch of a recording's measured time. A To of 0 means its end.
type Window struct{ From, To time.Duration }

// A Timeline has the calls of a recording that touch a window, as measured and as predicted.
type Timeline struct {
	recording *Recording
	ranks     [][]drawnCall
	tracks    []track
	// messages numbers them from 1, and ends counts how many of each one's two ends are in the window.
	messages map[message]int
	ends     []uint8
}

// A track is one run. It has a span for each drawn call.
type track struct {
	name  string
	spans [][]span
}

// A span is in nanoseconds: the work before a call begins, and then the call starts and ends.
type span struct{ begin, start, end float64 }

type drawnCall struct {
	site *site
	// Of the rank's operations, the work before the call begins with firstOp, and the call is startOp up to endOp.
	firstOp, startOp, endOp int64
	// count is above 1 for a run of polls.
	count, bytes int64
	// sends and receives are the numbers of the messages that it starts and completes.
	sends, receives []int
}

type envelope struct {
	from, to, communicator int32
	tag                    int64
}

// A message is the index-th with its envelope. MPI matches them in order, so both of its ends find the same index.
type message struct {
	envelope
	index int
}

// Timeline reads the calls that touch the window. Its first track is the measured run.
func (r *Recording) Timeline(ctx context.Context, window Window) (*Timeline, error) {
	if window.From < 0 || window.To != 0 && window.To <= window.From {
		return nil, usage.Errorf("the window from %v to %v is empty: --to must come after --from", window.From,
			window.To)
	}
	t := &Timeline{
		recording: r, ranks: make([][]drawnCall, r.Ranks), messages: map[message]int{}, ends: []uint8{0},
		tracks: []track{{"measured " + r.Command, make([][]span, r.Ranks)}},
	}
	room := MaxTimelineCalls
	for rank := range r.Ranks {
		if err := t.readRank(ctx, rank, window, room); err != nil {
			return nil, err
		}
		room -= len(t.ranks[rank])
	}
	if room == MaxTimelineCalls {
		return nil, usage.Errorf("%s has no call after %v: it lasts %.3g s", r.Path, window.From, r.Seconds)
	}
	return t, nil
}

// offset returns how long after the first rank this one left MPI_Init. Clocks agree only within a host, so the first
// rank of each host is taken to start at 0.
func (r *Recording) offset(rank int) int64 {
	return r.ranks[rank].start - r.hostStarts[r.ranks[rank].host]
}

func (t *Timeline) readRank(ctx context.Context, rank int, window Window, room int) error {
	source, err := t.recording.source(rank)
	if err != nil {
		return err
	}
	m := matcher{rank: int32(rank), counts: map[countKey]int{}, pending: map[int32]message{}}
	for clock, ops := t.recording.offset(rank), int64(0); ctx.Err() == nil; ops += int64(len(source.ops)) {
		c, err := source.advance()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		at := span{float64(clock), float64(clock + c.gap), float64(clock + c.gap + c.duration)}
		clock += c.gap + c.duration
		sent, received := m.match(source.ops)
		switch {
		case at.end < float64(window.From):
			continue
		case window.To > 0 && at.begin > float64(window.To):
			return nil
		case len(t.ranks[rank]) == room:
			return usage.Errorf("a timeline holds at most %d calls: choose a part of the recording's %.3g s with "+
				"--from and --to, as in --from 10ms --to 20ms", MaxTimelineCalls, t.recording.Seconds)
		}
		drawn := drawnCall{
			site: source.sites[c.site], firstOp: ops, startOp: ops, endOp: ops + int64(len(source.ops)),
			sends: t.number(sent), receives: t.number(received),
		}
		if source.decoder.work(c) > 0 {
			drawn.startOp++
		}
		for i := range c.actions {
			drawn.count, drawn.bytes = drawn.count+c.actions[i].count, drawn.bytes+c.actions[i].contribution()
		}
		t.ranks[rank], t.tracks[0].spans[rank] = append(t.ranks[rank], drawn), append(t.tracks[0].spans[rank], at)
	}
	return ctx.Err()
}

func (t *Timeline) number(messages []message) (numbers []int) {
	for _, m := range messages {
		if t.messages[m] == 0 {
			t.messages[m], t.ends = len(t.ends), append(t.ends, 0)
		}
		t.ends[t.messages[m]]++
		numbers = append(numbers, t.messages[m])
	}
	return numbers
}

// A matcher names the messages of one rank's operations.
type matcher struct {
	rank   int32
	counts map[countKey]int
	// pending has the receives that a wait will complete, by request.
	pending map[int32]message
}

type countKey struct {
	envelope
	kind engine.OpKind
}

func (m *matcher) match(ops []engine.Op) (sent, received []message) {
	for i := range ops {
		op := &ops[i]
		next := func(from, to int32) message {
			key := countKey{envelope{from, to, op.Communicator, op.Tag}, op.Kind}
			m.counts[key]++
			return message{key.envelope, m.counts[key]}
		}
		awaited, isReceive := m.pending[op.Request]
		delete(m.pending, op.Request)
		switch {
		case op.Kind == engine.Send:
			sent = append(sent, next(m.rank, op.Peer))
		case op.Kind == engine.Receive && op.Request != 0:
			m.pending[op.Request] = next(op.Peer, m.rank)
		case op.Kind == engine.Receive:
			received = append(received, next(op.Peer, m.rank))
		case op.Kind == engine.Wait && isReceive:
			received = append(received, awaited)
		}
	}
	return sent, received
}

// Predict replays the whole recording on a machine, and adds a track with the same calls at their predicted times.
func (t *Timeline) Predict(ctx context.Context, machine *models.Machine, model string) error {
	second, _ := machine.Seconds(1)
	// clocks has each rank's clock before each operation of the window, and after the last.
	clocks, done := make([][]float64, len(t.ranks)), make([]int64, len(t.ranks))
	for rank, calls := range t.ranks {
		if len(calls) > 0 {
			clocks[rank] = make([]float64, calls[len(calls)-1].endOp-calls[0].firstOp+1)
		}
	}
	observe := func(rank int, _ *engine.Op, _, end float64) {
		if done[rank]++; clocks[rank] == nil {
			return
		}
		if at := done[rank] - t.ranks[rank][0].firstOp; at >= 0 && at < int64(len(clocks[rank])) {
			clocks[rank][at] = end * second * 1e9
		}
	}
	config := engine.Config{Machine: machine, Model: model, Observe: observe}
	if _, err := t.recording.Replay(ctx, config); err != nil {
		return err
	}
	predicted := track{fmt.Sprint("predicted by ", model), make([][]span, len(t.ranks))}
	for rank, calls := range t.ranks {
		for _, c := range calls {
			clock := func(op int64) float64 { return clocks[rank][op-calls[0].firstOp] }
			at := span{clock(c.firstOp), clock(c.startOp), clock(c.endOp)}
			predicted.spans[rank] = append(predicted.spans[rank], at)
		}
	}
	t.tracks = append(t.tracks, predicted)
	return nil
}

// origin returns the time at which a track's first span begins.
func (t track) origin() float64 {
	var begins []float64
	for _, spans := range t.spans {
		if len(spans) > 0 {
			begins = append(begins, spans[0].begin)
		}
	}
	return slices.Min(begins)
}
