package goroutine

import (
	"math/bits"
	"sync/atomic"
)

func (e *endpoint) Barrier(flags uint64) uint64 {
	e.barriers++
	if e.meeting != nil {
		return e.meet(flags)
	}
	return e.disseminate(flags)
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
	e.checkInterrupt()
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

// A meeting is a barrier with one counter. Each rank parks only once, which suits ranks that share cores.
type meeting struct {
	arrivals, flags atomic.Uint64
	_               gap
	passed          atomic.Uint64
	combined        uint64
}

func (e *endpoint) meet(flags uint64) uint64 {
	m := e.meeting
	if flags != 0 {
		m.flags.Or(flags)
	}
	if m.arrivals.Add(1) == e.barriers*uint64(len(e.ranks)) {
		m.combined = m.flags.Swap(0)
		m.passed.Store(e.barriers)
		for _, peer := range e.ranks {
			peer.rouse(forBarrier)
		}
	}
	e.await(forBarrier, func() bool { return m.passed.Load() == e.barriers })
	return m.combined
}
