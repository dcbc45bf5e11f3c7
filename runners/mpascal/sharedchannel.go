package mpascal

import (
	"errors"

	"github.com/gongbench/gong/runners/internal/fifo"
)

// A waiter is a process that another rank may have to wake. That takes a message, so a trace shows who waited for whom.
type waiter struct {
	process processID
	rank    int
}

func (m *Program) rouse(w waiter, happened event) {
	if w.rank == m.rank {
		m.alive[w.process].wake(happened)
	} else {
		m.send(w.rank, header{kind: waking, process: w.process, index: uint32(happened)}, nil, bookkeeping)
	}
}

// A sharedChannel has its items end to end: first in the full chunks, and then in the last. So many bytes of the
// first of them have been read.
type sharedChannel struct {
	full    fifo.Queue[[]byte]
	last    []byte
	read    int
	items   int
	readers fifo.Queue[waiter]
}

func (c *sharedChannel) push(item []byte) {
	const chunk = 1 << 16
	if len(c.last) >= chunk {
		c.full.Push(c.last)
		c.last = make([]byte, 0, len(c.last))
	}
	c.last, c.items = append(c.last, item...), c.items+1
}

func (c *sharedChannel) pop(into []byte) {
	if c.items--; c.full.Len() == 0 {
		if c.read += copy(into, c.last[c.read:]); c.items == 0 {
			c.last, c.read = c.last[:0], 0
		}
	} else if c.read += copy(into, (*c.full.Front())[c.read:]); c.read == len(*c.full.Front()) {
		c.full.Pop()
		c.read = 0
	}
}

func (c *common) channel(number Number) *sharedChannel {
	channel := c.channels[number]
	if channel == nil {
		if last := len(c.spare) - 1; last >= 0 {
			channel, c.spare = c.spare[last], c.spare[:last]
		} else {
			channel = new(sharedChannel)
		}
		c.channels[number] = channel
	}
	return channel
}

func (c *common) write(p *Process, number Number, item []byte) {
	c.mutex.Lock()
	channel := c.channel(number)
	channel.push(item)
	c.unread += len(item)
	full, waiting := c.unread > p.program.Limits.Unread, channel.items
	var reader waiter
	if channel.readers.Len() > 0 {
		reader = channel.readers.Pop()
	}
	c.mutex.Unlock()
	if full {
		p.Abort(p.program.tooManyUnread(waiting))
	}
	if reader.process != 0 {
		p.program.rouse(reader, value)
	}
}

// tryRead takes the first item, or else lists the process among the channel's readers.
func (c *common) tryRead(p *Process, number Number, into []byte) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	channel := c.channel(number)
	if channel.items == 0 {
		channel.readers.Push(waiter{p.id, p.Self()})
		p.waitsFor = value
		return false
	}
	channel.pop(into)
	c.unread -= len(into)
	if channel.items == 0 && channel.readers.Len() == 0 {
		const mostSpare = 64
		if delete(c.channels, number); len(c.spare) < mostSpare {
			c.spare = append(c.spare, channel)
		}
	}
	return true
}

func (c *common) hasItem(number Number) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	channel := c.channels[number]
	return channel != nil && channel.items > 0
}

// A sharedLock is a closed spinlock.
type sharedLock struct{ waiters fifo.Queue[waiter] }

// TryLock closes a spinlock that is open. Otherwise the process must Wait or Park, after which it has the lock.
// Those that wait get it in turn, and leave their ranks to other processes meanwhile.
func (pool *Pool) TryLock(p *Process, number Number) bool {
	c := pool.sharedMemory(p)
	c.mutex.Lock()
	closed, waited := c.locks[number]
	if waited && closed == nil {
		closed = new(sharedLock)
	}
	if c.locks[number] = closed; waited {
		closed.waiters.Push(waiter{p.id, p.Self()})
		p.waitsFor = lock
	}
	c.mutex.Unlock()
	return !waited
}

// Unlock opens a spinlock, whoever closed it.
func (pool *Pool) Unlock(p *Process, number Number) {
	c := pool.sharedMemory(p)
	c.mutex.Lock()
	var next waiter
	if closed := c.locks[number]; closed != nil && closed.waiters.Len() > 0 {
		next = closed.waiters.Pop()
	} else {
		delete(c.locks, number)
	}
	c.mutex.Unlock()
	if next.process != 0 {
		p.program.rouse(next, lock)
	}
}

func (pool *Pool) sharedMemory(p *Process) *common {
	if !pool.program.isShared() {
		p.Abort(errors.New("a spinlock on a multicomputer: locks need ARCHITECTURE SHARED; use a channel"))
	}
	return pool.program.common
}
