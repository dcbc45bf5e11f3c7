package engine

import (
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/collective"
)

// A collectiveRun is one rank's progress through its plan for a collective operation.
type collectiveRun struct {
	call collective.Call
	plan collective.Plan
	// Its messages have this tag and communicator, which is negative so that no receive of the program's accepts them.
	communicator int32
	tag          int64
	// step is under way if stepping is set.
	step     collective.Step
	stepping bool
	// pending has the requests since the last wait, of which so many are finished.
	pending  []*request
	finished int
	// request is nil in a blocking collective.
	request *request
}

// join performs a Collective.
func (s *stream) join() bool {
	c := s.collective
	if c == nil {
		if c = s.plan(); c == nil {
			return false
		}
	}
	if s.op.Request != 0 {
		if s.nonBlocking == nil {
			s.nonBlocking = map[int32]int64{}
		}
		s.nonBlocking[c.communicator]++
		c.tag += s.nonBlocking[c.communicator] << 8
		c.request = s.group.newRequest(Collective, s.id, address{}, s.processor, s.clock)
		s.keep(c.request)
		s.background = append(s.background, c)
		if s.follow(c) {
			s.retire(len(s.background) - 1)
		}
		return true
	}
	if s.collective = c; !s.follow(c) {
		return false
	}
	s.collective, s.replay.spare = nil, append(s.replay.spare, c)
	return true
}

// plan returns nil if the call is at fault.
func (s *stream) plan() *collectiveRun {
	var c *collectiveRun
	if spare := s.replay.spare; len(spare) > 0 {
		c, s.replay.spare = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		c = new(collectiveRun)
	}
	c.call, c.communicator, c.tag = *s.op.Collective, -1-s.op.Communicator, int64(s.op.Collective.Kind)
	if err := s.replay.selector.Plan(&c.plan, int(s.id), &c.call); err != nil {
		s.group.fail(s.blame(err))
		return nil
	}
	return c
}

// advanceBackground takes each non-blocking collective as far as it can go without waiting, as an MPI library does
// while its caller waits. It reports whether that took time.
func (r *Rank) advanceBackground() bool {
	before := r.clock
	for i := 0; i < len(r.background); {
		if r.follow(r.background[i]) {
			r.retire(i)
		} else {
			i++
		}
	}
	return r.clock > before
}

func (r *Rank) retire(i int) {
	q := r.background[i].request
	q.done, q.at, q.cause = true, r.clock, noMessage
	r.background = slices.Delete(r.background, i, i+1)
}

// follow takes the plan's steps, and reports whether none is left. Only a blocking collective suspends the rank.
func (r *Rank) follow(c *collectiveRun) bool {
	for {
		if !c.stepping {
			if c.step, c.stepping = c.plan.Next(); !c.stepping || r.group.halted.Load() {
				return true
			}
		}
		if !r.takeStep(c) {
			return false
		}
		c.stepping = false
	}
}

func (r *Rank) takeStep(c *collectiveRun) bool {
	g, step, blocking := r.group, c.step, c.request == nil
	if step.Peer < 0 || int(step.Peer) >= g.ranks {
		g.fail(models.InputErrorf("rank %d's %v has a member %d, which is not among the %d ranks",
			r.id, c.call.Kind, step.Peer, g.ranks))
		return true
	}
	switch step.Action {
	case collective.Send:
		if blocking && !r.maySend(step.Peer, models.Load{}) {
			return false
		}
		m := r.newMessage(step.Peer, c.communicator, c.tag, step.Bytes)
		m.mode, m.mpi = Standard, true
		if q := r.send(m, models.Load{}); q != nil {
			c.pending = append(c.pending, q)
		}
	case collective.Receive:
		c.pending = append(c.pending, r.post(Receive, address{step.Peer, c.communicator, c.tag}))
	case collective.Wait:
		for ; c.finished < len(c.pending); c.finished++ {
			q := c.pending[c.finished]
			if blocking && !r.await(q) || !blocking && r.due(q) > r.clock {
				return false
			}
			r.finish(q)
		}
		c.pending, c.finished = c.pending[:0], 0
	case collective.Combine:
		if blocking {
			return r.work(g.combineTime(step.Bytes), 0)
		}
		g.compute(r.processor, g.combineTime(step.Bytes), 0)
	default:
		if g.bsp == nil {
			g.spend(r.processor, communication, g.copyTime(step.Bytes))
		}
	}
	return true
}
