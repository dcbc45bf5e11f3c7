package trace

import (
	"math"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/goal"
)

// Schedule converts the trace's timed region to GOAL, with the machine's compute times as calcs.
//
// A barrier becomes the messages of a dissemination barrier. What LogGP does not price is left out: bookkeeping and
// messages to oneself. So are messages and barriers that have an end outside the region.
func (t *Trace) Schedule(machine *models.Machine) (*goal.Schedule, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	region, barriers := t.region(), math.MaxInt
	for _, entries := range region {
		own := 0
		for _, e := range entries {
			if e.Op == Barrier {
				own++
			}
		}
		barriers = min(barriers, own)
	}
	schedule := goal.New(len(t.Ranks))
	for rank, entries := range region {
		s := sequence{schedule: schedule, rank: rank, barriers: barriers}
		for _, e := range entries {
			s.convert(e, machine)
		}
		s.flush()
	}
	return schedule, nil
}

// A sequence writes one rank's operations, each waiting for the one before.
type sequence struct {
	schedule       *goal.Schedule
	rank, barriers int
	// last is the previous operation, if begun is set.
	last        goal.ID
	begun, sent bool
	// calc is the computation that has not been written, in GOAL's unit.
	calc float64
}

// The tags of the program's messages and of the barriers'.
const (
	programTag = iota
	barrierTag
)

func (s *sequence) convert(e entry, machine *models.Machine) {
	switch {
	case e.Op == Compute:
		s.calc += machine.Compute(e.Work) / goal.CalcUnit(machine)
	case e.Op == Pause:
		s.calc += e.Duration / goal.CalcUnit(machine)
	case e.Op == Barrier && s.barriers > 0:
		s.barriers--
		for p, distance := s.schedule.Ranks(), 1; distance < p; distance *= 2 {
			s.message(goal.Send, (s.rank+distance)%p, 1, barrierTag)
			s.message(goal.Receive, (s.rank-distance+p)%p, 1, barrierTag)
		}
	case e.message == 0 || e.Peer == s.rank || e.load.Kind == models.Bookkeeping:
	case e.Op == Send:
		s.message(goal.Send, e.Peer, engine.LogGPBytes(e.load), programTag)
	default:
		s.message(goal.Receive, e.Peer, engine.LogGPBytes(e.load), programTag)
	}
}

func (s *sequence) message(kind goal.Kind, peer int, bytes, tag int64) {
	s.flush()
	s.add(goal.Operation{Kind: kind, Peer: int32(peer), Size: bytes, Tag: tag})
}

// flush writes the whole units of computation, and carries the fraction over.
func (s *sequence) flush() {
	if whole := min(math.Round(s.calc), float64(engine.Horizon)); whole > 0 {
		s.calc -= whole
		s.add(goal.Operation{Kind: goal.Calc, Size: int64(whole)})
	}
}

func (s *sequence) add(o goal.Operation) {
	o.Rank = int32(s.rank)
	id := s.schedule.Add(o)
	if s.begun {
		// A send never waits for its receiver, as a large one in GOAL would.
		s.schedule.Require(id, s.last, s.sent)
	}
	s.last, s.begun, s.sent = id, true, o.Kind == goal.Send
}
