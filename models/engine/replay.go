package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
)

// Replay prices a program, in memory that follows the messages in flight and not the program's length.
// If the program cannot finish, the error wraps a *Deadlock.
func Replay(ctx context.Context, config Config, program Program) (result Result, err error) {
	config.P = program.Ranks
	if err := config.check(MaxReplayRanks); err != nil {
		return result, err
	}
	library := cmp.Or(config.Library, config.Machine.Library, collective.DefaultLibrary)
	selector, err := collective.NewSelector(library, config.Algorithms, config.P,
		config.Machine.RanksPerNode(config.Model))
	if err != nil {
		return result, err
	}
	g := newGroup(config, program.AnySource, program.EarlyDelivery)
	shared := &replay{observe: config.Observe, selector: selector}
	g.labels.own = program.Label
	streams := allocate[stream](config.P)
	for id := range streams {
		source, err := program.Open(id)
		if err != nil {
			return result, err
		}
		if closer, ok := source.(io.Closer); ok {
			defer closer.Close() //nolint:errcheck // A source is only read.
		}
		s := &streams[id]
		*s = stream{Rank: &g.members[id], replay: shared, source: source}
		s.resume = s.run
	}
	if err := g.run(ctx); err != nil {
		return result, err
	}
	if g.ended < g.ranks {
		for id := range streams {
			streams[id].Explain = streams[id].waitingFor
		}
	}
	if result, err = g.result(); err != nil {
		return result, models.InputErrorf("the program cannot finish: %w", err)
	}
	for _, use := range selector.Uses() {
		result.Choices = append(result.Choices, Choice{use.Kind.String(), use.Algorithm, use.Calls, use.MinBytes,
			use.MaxBytes})
		result.Library = library
	}
	return result, nil
}

// A replay is what the streams of one Replay share.
type replay struct {
	observe  func(rank int, op *Op, start, end float64)
	selector *collective.Selector
	spare    []*collectiveRun
}

// A stream is a rank that takes its operations from a source.
type stream struct {
	*Rank
	replay *replay
	source Source
	// op is the operation under way, if busy is set. It began at began, and is the count-th.
	op              Op
	began           Time
	count           int64
	busy, exhausted bool
	// requests has those that are pending, by their numbers.
	requests []*request
	// collective is the blocking one under way.
	collective *collectiveRun
	// nonBlocking counts the non-blocking collectives on each communicator, which keeps their messages apart.
	nonBlocking map[int32]int64
}

func (s *stream) run() {
	g := s.group
	for !g.halted.Load() {
		if !s.busy && !s.exhausted {
			s.fetch()
		}
		if s.exhausted {
			s.close()
			return
		}
		if !s.perform() {
			return
		}
		if s.busy = false; s.replay.observe != nil {
			s.replay.observe(int(s.id), &s.op, g.scale.Units(s.began), g.scale.Units(s.clock))
		}
	}
}

func (s *stream) fetch() {
	s.op, s.began, s.busy = Op{}, s.clock, true
	s.count++
	err := s.source.Next(&s.op)
	if err == nil {
		if err = s.check(); err == nil {
			if s.trail != nil {
				s.label = s.group.labels.of(&s.op)
			}
			return
		}
		err = s.blame(err)
	}
	if s.exhausted = true; !errors.Is(err, io.EOF) {
		s.group.fail(err)
	}
}

func (s *stream) blame(err error) error {
	return models.InputErrorf("rank %d, operation %d: %w", s.id, s.count, err)
}

// maxBytes is the size of the largest message.
const maxBytes = 1 << 50

func (s *stream) check() error {
	op, g := &s.op, s.group
	if op.Request < 0 || op.Request > MaxRequest || op.Communicator < 0 {
		return fmt.Errorf("request %d or communicator %d is out of range", op.Request, op.Communicator)
	}
	switch op.Kind {
	case Timed, Unmodelled:
		if g.machine.Abstract && g.machine.Rate == 0 {
			return errors.New("recorded work is in seconds, and the machine's times are abstract: " +
				"give them a unit, as in 2us, or give the rate with --r")
		}
	case Send, Receive, Probe:
		wildcard := op.Peer == Any && op.Kind != Send
		switch {
		case wildcard && !g.byArrival:
			return errors.New("it receives from any rank, but its program does not set AnySource")
		case !wildcard && (op.Peer < 0 || int(op.Peer) >= g.ranks):
			return fmt.Errorf("peer %d is not among the %d ranks", op.Peer, g.ranks)
		case op.Bytes < 0 || op.Bytes > maxBytes || op.Load.Words < 0 || op.Load.Words > maxBytes/8:
			return fmt.Errorf("a message has from 0 to %d bytes", maxBytes)
		case op.Tag < 0 && (op.Tag != Any || op.Kind == Send):
			return fmt.Errorf("tag %d is negative", op.Tag)
		}
	case Collective:
		if op.Collective == nil {
			return errors.New("the collective has no call")
		}
	default:
		if op.Kind > RegionStop {
			return fmt.Errorf("kind %d is unknown", op.Kind)
		}
	}
	return nil
}

func (s *stream) perform() bool {
	op, g := &s.op, s.group
	switch op.Kind {
	case Compute:
		return s.work(s.workTime(&op.Work))
	case Timed, Unmodelled:
		duration := op.Duration
		if op.Kind == Timed {
			duration *= cmp.Or(g.machine.Slowdown, 1)
		}
		if g.machine.Abstract {
			duration *= g.machine.Rate
		}
		return s.work(g.scale.Ticks(duration), 0)
	case Pause:
		return s.pause(op.Duration)
	case Barrier:
		return s.barrier(0)
	case RegionStart, RegionStop:
		return s.mark(op.Kind)
	case Collective:
		return s.join()
	default:
		return s.transfer()
	}
}

// transfer performs a Send, Receive, Probe or Wait.
func (s *stream) transfer() bool {
	op, q := &s.op, s.awaited
	switch {
	case q != nil:
	case op.Kind == Wait:
		if int(op.Request) < len(s.requests) {
			q, s.requests[op.Request] = s.requests[op.Request], nil
		}
	case op.Kind == Send:
		if !s.maySend(op.Peer, op.Load) {
			return false
		}
		m := s.newMessage(op.Peer, op.Communicator, op.Tag, cmp.Or(op.Bytes, 8*int64(op.Load.Words)))
		m.mode, m.resent, m.mpi = op.Mode, op.Resent, op.Bytes > 0 || op.Mode != Buffered
		q = s.send(m, op.Load)
	default:
		q = s.post(op.Kind, address{op.Peer, op.Communicator, op.Tag})
	}
	switch {
	case op.Request != 0 && (op.Kind == Send || op.Kind == Receive):
		s.keep(q)
	case q == nil:
	case s.await(q):
		s.finish(q)
	default:
		return false
	}
	return true
}

// keep files the operation's request, which is nil if it is done, for a later Wait.
func (s *stream) keep(q *request) {
	number := int(s.op.Request)
	if missing := number + 1 - len(s.requests); missing > 0 {
		s.requests = slices.Grow(s.requests, missing)[:number+1]
	}
	s.requests[number] = q
}

// close ends the rank, once it has done its part in every collective.
func (s *stream) close() {
	for len(s.background) > 0 && !s.group.halted.Load() {
		if !s.await(s.background[0].request) {
			return
		}
	}
	s.end()
}

// waitingFor says why a rank cannot go on.
func (s *stream) waitingFor() string {
	what := "waits at a barrier"
	if q := s.awaited; s.state != AtBarrier && q != nil {
		c := s.collective
		if i := slices.IndexFunc(s.background, func(c *collectiveRun) bool { return c.request == q }); i >= 0 {
			c = s.background[i]
			q = c.pending[c.finished]
		}
		if what = describe(q); c != nil {
			what = fmt.Sprintf("waits in %v for rank %d", c.call.Kind, q.source)
		}
	}
	if s.op.Label > 0 {
		what += ", at " + s.group.labels.name(s.op.Label)
	}
	return what
}

func describe(q *request) string {
	peer := fmt.Sprintf("rank %d", q.source)
	if q.source == Any {
		peer = "any rank"
	}
	text := "waits for a message from " + peer
	if q.kind == Send {
		text = "waits for " + peer + " to receive its message"
	}
	if q.tag > 0 {
		text += fmt.Sprintf(" with tag %d", q.tag)
	}
	if q.communicator != 0 {
		text += fmt.Sprintf(" in communicator %d", q.communicator)
	}
	return text
}
