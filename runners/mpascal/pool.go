package mpascal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// maxUsedChannels is the most of a pool's channels that one rank of a multicomputer may ever use.
const maxUsedChannels = 1 << 22

// A Number names one of a Pool's channels or spinlocks on all ranks. Those of one Make have consecutive numbers.
type Number int64

// A Pool has channels and spinlocks that are made while the program runs, such as a procedure's local ones.
// All the items of one channel have one length, which is not 0.
//
// On distributed memory a channel that is nobody's port may be read by the process that made it, or by main.
type Pool struct {
	program *Program
	// movable is the channels that a PORT may name. The others are housed with their maker from the start.
	fixed, movable *array
	// The first numbers are the global ones, and each rank has a share of the rest.
	global, share, made int
	// makers has, in order, the first number that each process made after another had.
	makers []maker
}

type maker struct {
	first   int
	process processID
}

// movableBit marks the Number of a movable channel.
const movableBit Number = 1 << 62

// mostNumbers leaves room below that bit for an interpreter to scale a Number.
const mostNumbers = 1 << 56

// GlobalNumber returns the Number of a pool's global channel or spinlock i. A movable channel may become a port.
func GlobalNumber(i int, movable bool) Number {
	if movable {
		return Number(i) | movableBit
	}
	return Number(i)
}

// NewPool declares a pool, after Share, with so many global channels and spinlocks.
func NewPool(m *Program, name string, global int) *Pool {
	pool := &Pool{program: m, global: global, share: (math.MaxInt32 - global) / m.size}
	if m.isShared() {
		pool.share = (mostNumbers - global) / m.size
	}
	for _, a := range []**array{&pool.fixed, &pool.movable} {
		*a = &array{name: name, length: math.MaxInt32, indexed: true, pool: pool, nearby: map[int][]placement{}}
		declareChannels[byte](m, *a)
	}
	return pool
}

// Make returns the first of n new channels or spinlocks.
func (pool *Pool) Make(p *Process, n int, movable bool) Number {
	if n > pool.share-pool.made {
		p.Abort(fmt.Errorf("too many channels: one processor may make %d local ones in a run", pool.share))
	}
	first := pool.global + p.Self()*pool.share + pool.made
	pool.made += n
	if last := len(pool.makers) - 1; !pool.program.isShared() && (last < 0 || pool.makers[last].process != p.id) {
		pool.makers = append(pool.makers, maker{first, p.id})
	}
	return GlobalNumber(first, movable)
}

// Ports names n movable channels in a PORT declaration.
func (pool *Pool) Ports(first Number, n int) Ports {
	s := pool.span(first)
	return Channels[byte]{int32(s.array), int32(s.first), int32(n)}
}

func (pool *Pool) span(number Number) span {
	// NewPool declared the two arrays one after the other.
	fixed := slices.Index(pool.program.arrays, pool.fixed) + 1
	return span{array: fixed + int(number/movableBit), first: int(number % movableBit), count: 1}
}

func (pool *Pool) channel(p *Process, number Number) *channel {
	a := pool.fixed
	if number >= movableBit {
		a = pool.movable
	}
	if len(a.used) > maxUsedChannels {
		p.Abort(fmt.Errorf("too many channels: one processor may use %d in a run", maxUsedChannels))
	}
	return a.channel(int(number % movableBit))
}

// home returns the rank that made a channel.
func (pool *Pool) home(index int) int { return max(0, index-pool.global) / max(1, pool.share) }

// adopt completes a channel that this rank uses for the first time.
func (pool *Pool) adopt(c *channel) {
	if c.array == pool.fixed {
		c.house = house{rank: pool.home(c.index), clock: 1, claimed: true}
	} else if near := latest(c.array.nearby[c.index/nearbyChannels], c.index); near.clock > c.clock {
		c.house = near
	}
}

func (pool *Pool) isMaker(p *Process, index int) bool {
	if index < pool.global || pool.home(index) != p.Self() {
		return index < pool.global && p.isMain
	}
	at, found := slices.BinarySearchFunc(pool.makers, index,
		func(m maker, i int) int { return cmp.Compare(m.first, i) })
	if !found {
		at--
	}
	return pool.makers[at].process == p.id || p.isMain
}

// checkOwners refuses a placement, made on a line, that takes a port from one of this rank's processes.
func (pool *Pool) checkOwners(p placement, line int) {
	m := pool.program
	for _, c := range pool.movable.usedWithin(p) {
		owner := m.alive[c.reader]
		switch to := p.houseOf(c.index); {
		case owner == nil || c.claimed || to.reader == c.reader:
		case to.claimed:
			m.ep.Abort(fmt.Errorf("%sa process on processor %d reads a channel that is not its port, but that of %v",
				m.at(line), to.rank, owner))
		default:
			m.ep.Abort(fmt.Errorf("%sa second owner of a port: a channel in this PORT is still the port of %v",
				m.at(line), owner))
		}
	}
}

// Write appends an item to a channel.
func (pool *Pool) Write(p *Process, number Number, item []byte) {
	m := pool.program
	if m.isShared() {
		m.common.write(p, number, item)
		return
	}
	c, s := pool.channel(p, number), pool.span(number)
	h := header{kind: writing, number: uint16(s.array - 1), index: uint32(s.first), rank: uint32(p.Line)}
	write := m.newMessage(h, len(item))
	if copy(write[headerSize:], item); c.clock == 0 {
		m.poll()
	}
	if c.clock == 0 {
		m.hold(c, write)
	} else {
		m.forward(c, write)
	}
}

// TryRead removes a channel's first item, if there is one. Otherwise the process must Wait or Park.
func (pool *Pool) TryRead(p *Process, number Number, into []byte) bool {
	m := pool.program
	if m.isShared() {
		return m.common.tryRead(p, number, into)
	}
	c := pool.port(p, number)
	if c.values.Len() == 0 {
		c.waiting, p.channel, p.waitsFor = p, c, value
		return false
	}
	copy(into, p.front(c))
	m.ep.Release(m.remove(c))
	return true
}

// Ready reports whether an item has arrived.
func (pool *Pool) Ready(p *Process, number Number) bool {
	if m := pool.program; m.isShared() {
		return m.common.hasItem(number)
	}
	c := pool.port(p, number)
	if c.values.Len() == 0 {
		pool.program.poll()
	}
	return c.values.Len() > 0
}

// port returns a channel that the process may read.
func (pool *Pool) port(p *Process, number Number) *channel {
	c := pool.channel(p, number)
	if c.reader != p.id {
		pool.claim(p, c, number)
	}
	return c
}

func (pool *Pool) claim(p *Process, c *channel, number Number) {
	m := pool.program
	if c.array == pool.movable && pool.wasPort(p, c) {
		p.Abort(fmt.Errorf("a second owner of a port: %s is its port, "+
			"but has since been made that of another process, on processor %d", p.subject(c), c.rank))
	}
	if !pool.isMaker(p, c.index) || m.alive[c.reader] != nil {
		p.Abort(fmt.Errorf("it reads the channel %s, which is not its port: "+
			"name it in the PORT that creates the process", p.subject(c)))
	}
	if c.array == pool.fixed {
		c.reader = p.id
		return
	}
	m.announce([]placement{{span: pool.span(number), house: house{p.id, m.rank, 0, true}, perReader: 1}}, p.Line)
	// Each rank answers after it has sent the writes that it held, so that Ready then sees them.
	for to := range m.size {
		if to != m.rank {
			p.ask(to, nil)
		}
	}
	p.awaitAnswers()
}

// wasPort reports whether a PORT once gave the channel to the process.
func (pool *Pool) wasPort(p *Process, c *channel) bool {
	gave := func(at placement) bool {
		return at.covers(c.index) && !at.claimed && at.houseOf(c.index).reader == p.id
	}
	return slices.ContainsFunc(c.array.nearby[c.index/nearbyChannels], gave) ||
		slices.ContainsFunc(c.array.placements, gave)
}

func (m *Program) tooManyUnread(items int) error {
	return fmt.Errorf("too many unread items: they take more than %d MiB, with %d in one channel; "+
		"its writer is far ahead of its reader", m.Limits.Unread>>20, items)
}
