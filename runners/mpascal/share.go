package mpascal

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// A Memory says what the processes of different ranks may have in common.
type Memory uint8

// The kinds of memory.
const (
	// Distributed is a multicomputer: ranks only exchange messages.
	Distributed Memory = iota
	// Shared needs all ranks in one operating-system process. A Pool then has spinlocks, any process may read any of
	// its channels, and NextRank chooses by load.
	Shared
)

// common is what the ranks of one operating-system process have in common.
type common struct {
	memory    Memory
	processes atomic.Int64

	mutex sync.Mutex
	// loads has the processes on each rank. None has fewer than least, and those before next have more.
	loads       []int
	least, next int
	// channels has those with items or waiting readers, and locks the closed ones.
	channels map[Number]*sharedChannel
	locks    map[Number]*sharedLock
	spare    []*sharedChannel
	unread   int
}

type offer[T any] struct {
	common *common
	value  *T
}

// offers has, for as long as Share runs, rank 0's offer under a random number.
var offers sync.Map

// Share is called by all ranks before Run. The ranks that are in one operating-system process with rank 0 all get the
// value that newValue made there, and are together. Each of the others gets one of its own.
// Limits.Processes then counts all the ranks that have one value.
func Share[T any](m *Program, memory Memory, newValue func() *T) (value *T, together bool) {
	var key uint64
	newOffer := func() offer[T] {
		c := &common{memory: memory}
		if memory == Shared {
			c.loads, c.channels, c.locks = make([]int, m.size), map[Number]*sharedChannel{}, map[Number]*sharedLock{}
		}
		return offer[T]{c, newValue()}
	}
	if m.rank == 0 {
		key = rand.Uint64()
		offers.Store(key, newOffer())
		defer offers.Delete(key)
	}
	found, together := offers.Load(m.ep.Barrier(key))
	m.ep.Barrier(0)
	if !together && memory == Shared {
		m.ep.Abort(errors.New("shared memory needs all ranks in one process: use the transport sim or goroutine"))
	}
	if !together {
		found = newOffer()
	}
	m.common = found.(offer[T]).common
	return found.(offer[T]).value, together
}

func (m *Program) isShared() bool { return m.common != nil && m.common.memory == Shared }

// Alive returns the number of processes on the ranks that Share has put together with this one.
func (p *Process) Alive() int { return int(p.program.common.processes.Load()) }

// enter counts a new process.
func (c *common) enter(p *Process) {
	if limit := p.program.Limits.Processes; c.processes.Add(1) > int64(limit) {
		p.Abort(fmt.Errorf("too many processes: more than %d are alive; use GROUPING, or end the recursion", limit))
	}
	if p.isMain && c.memory == Shared {
		c.occupy(0)
	}
}

// leave counts a process out.
func (c *common) leave(p *Process) {
	if c.processes.Add(-1); c.memory != Shared {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	rank := p.Self()
	if c.loads[rank]--; c.loads[rank] < c.least || c.loads[rank] == c.least && rank < c.next {
		c.least, c.next = c.loads[rank], rank
	}
}

func (c *common) occupy(rank int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.loads[rank]++
}

// occupyLeastLoaded takes the lowest of the ranks with the fewest processes.
func (c *common) occupyLeastLoaded() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.loads[c.next] > c.least {
		if c.next++; c.next == len(c.loads) {
			c.least, c.next = c.least+1, 0
		}
	}
	c.loads[c.next]++
	return c.next
}
