package goroutine

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/gongbench/gong/transport"
)

func (e *endpoint) Barrier(flags uint64) uint64 {
	e.checkInterrupt()
	e.barriers++
	m := e.meeting
	if e.counter != nil {
		return e.countIn(flags)
	}
	if m == nil {
		return e.disseminate(flags)
	}
	if flags != 0 && m.flags.Load()&flags != flags {
		m.flags.Or(flags)
	}
	if m.passage.Wait(); m.passed.Load() != e.barriers {
		panic(transport.Interrupted{})
	}
	return m.combined
}

// mostCounted is the most ranks for which one contended cache line is quicker than a dissemination's many.
const mostCounted = 4

// A counter is a barrier in one cache line, which the last rank to arrive has just taken and so reads for nothing.
// Each word of flags serves every third barrier.
type counter struct {
	_        gap
	arrivals atomic.Uint64
	flags    [3]atomic.Uint64
	_        gap
}

func (e *endpoint) countIn(flags uint64) uint64 {
	c, goal := e.counter, e.barriers*uint64(len(e.ranks))
	combined := &c.flags[e.barriers%3]
	if flags != 0 {
		combined.Or(flags)
	}
	if c.arrivals.Add(1) != goal {
		e.await(forBarrier, func() bool { return c.arrivals.Load() >= goal })
		return combined.Load()
	}
	// Everyone has read the last barrier's flags.
	if last := &c.flags[(e.barriers+2)%3]; last.Load() != 0 {
		last.Store(0)
	}
	flags = combined.Load()
	for _, peer := range e.ranks {
		e.roused = peer.rouse(forBarrier) || e.roused
	}
	return flags
}

// A round is where one rank signals another in a dissemination barrier. Odd and even barriers have a place each,
// since the signaller may be one barrier ahead.
type round struct {
	signals [2]struct {
		barrier atomic.Uint64
		flags   uint64
	}
	_ [len(gap{}) - 32]byte
}

func newRounds(p int) []round { return make([]round, bits.Len(uint(p-1))) }

// disseminate takes log p transfers of a cache line, and so suits ranks that each have a core.
func (e *endpoint) disseminate(flags uint64) uint64 {
	for k := range e.rounds {
		to := e.Rank() + 1<<k
		if to >= len(e.ranks) {
			to -= len(e.ranks)
		}
		peer := e.ranks[to]
		out, in := &peer.rounds[k].signals[e.barriers%2], &e.rounds[k].signals[e.barriers%2]
		out.flags = flags
		out.barrier.Store(e.barriers)
		e.roused = peer.rouse(forBarrier) || e.roused
		e.await(forBarrier, func() bool { return in.barrier.Load() == e.barriers })
		flags |= in.flags
	}
	return flags
}

// A meeting is a barrier with one counter and one list of sleepers. Each rank parks only once, which suits ranks that
// share cores.
type meeting struct {
	// passage has the meeting as its lock. Its Wait joins the list and then calls Unlock, which is where a rank arrives:
	// so none can miss the last one's Broadcast, and no mutex is needed.
	passage         sync.Cond
	ranks           uint64
	arrivals, flags atomic.Uint64
	passed          atomic.Uint64
	combined        uint64
	// broken is set once a rank is interrupted, and so will never arrive.
	broken atomic.Bool
}

func newMeeting(ranks int) *meeting {
	m := &meeting{ranks: uint64(ranks)}
	m.passage.L = m
	return m
}

func (*meeting) Lock() {}

func (m *meeting) Unlock() {
	if m.arrivals.Add(1) == m.ranks {
		m.arrivals.Store(0)
		m.combined = m.flags.Swap(0)
		m.passed.Add(1)
		m.passage.Broadcast()
	} else if m.broken.Load() {
		m.passage.Broadcast()
	}
}

func (m *meeting) interrupt() {
	m.broken.Store(true)
	m.passage.Broadcast()
}
