package mpascal

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/internal/fifo"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// Ports is what a PORT declaration names: a Channel, or Channels.
type Ports interface{ span() span }

// A span is consecutive channels of one array. The arrays are numbered from 1, so that a zero Channel is refused.
type span struct{ array, first, count int }

// An array is one rank's knowledge of declared channels. A channel takes memory only once it is used.
type array struct {
	name        string
	length      int
	indexed     bool
	synchronous bool
	used        map[int]*channel
	// recent spares most reads and writes a search of used.
	recent [8]*channel
	// placements is in the order of their clocks.
	placements []placement
	// pool is set if the array is a Pool's. Its short placements, which may be very many, are then in nearby instead,
	// under each group of nearbyChannels that they touch.
	pool   *Pool
	nearby map[int][]placement
}

const nearbyChannels = 64

type channel struct {
	array *array
	index int
	house
	// values holds the writes that wait for the reader, or for the house to become known.
	values fifo.Queue[[]byte]
	// consumed is the bytes already read of the first write, and lent is the write that Take last returned.
	consumed int
	lent     []byte
	waiting  *Process

	_ [24]byte // makes it three whole cache lines, so that it shares none with another rank's channel
}

// A house is where a channel's writes go. Its clock is 0 until a PORT declaration is known.
type house struct {
	reader processID
	rank   int
	clock  uint32
	// claimed says that the reader has no PORT declaration for the channel, and gives way to one.
	claimed bool
}

func (c *channel) String() string {
	if !c.array.indexed {
		return c.array.name
	}
	return fmt.Sprintf("%s[%d]", c.array.name, c.index)
}

// A placement gives each of several consecutive processes, on evenly spaced ranks, its run of channels.
// Every rank must learn of every port, and in this form a whole Forall is usually one placement.
type placement struct {
	span
	house
	perReader, rankStep int
}

func (p placement) houseOf(index int) house {
	k := (index - p.first) / p.perReader
	return house{p.reader + processID(k), p.rank + k*p.rankStep, p.clock, p.claimed}
}

func (p placement) covers(index int) bool { return index >= p.first && index < p.first+p.count }

func addPlacement(placements []placement, ports span, reader processID, rank int) []placement {
	// A process may have ports in a few arrays, each with a placement of its own to extend.
	const lookBack = 8
	for i := len(placements) - 1; i >= max(0, len(placements)-lookBack); i-- {
		p := &placements[i]
		readers := p.count / p.perReader
		if p.array == ports.array && p.perReader == ports.count && p.first+p.count == ports.first &&
			p.reader+processID(readers) == reader && (readers == 1 || p.rank+readers*p.rankStep == rank) {
			p.count, p.rankStep = p.count+ports.count, (rank-p.rank)/readers
			return placements
		}
	}
	if ports.count == 0 {
		return placements
	}
	return append(placements, placement{span: ports, house: house{reader: reader, rank: rank}, perReader: ports.count})
}

// Port makes channels the ports of a running process. Main also gets any channel that it reads and nobody has.
func (p *Process) Port(ports ...Ports) {
	var placements []placement
	for _, port := range ports {
		placements = addPlacement(placements, p.checked(port.span()), p.id, p.Self())
	}
	p.program.announce(placements, p.Line)
}

func (p *Process) checked(s span) span {
	if s.array < 1 || s.array > len(p.program.arrays) {
		p.Abort(fmt.Errorf("a channel that was not declared: make it with NewChannel or NewChannels"))
	}
	return s
}

func (m *Program) announce(placements []placement, line int) {
	if len(placements) == 0 {
		return
	}
	for i := range placements {
		m.clock++
		placements[i].clock = m.clock
	}
	for to := range m.size {
		if to != m.rank {
			m.send(to, header{kind: placing, rank: uint32(line)}, transport.Bytes(placements), bookkeeping)
		}
	}
	m.place(placements, line)
}

var bookkeeping = transport.Load{Kind: transport.Bookkeeping}

func (m *Program) place(placements []placement, line int) {
	for _, p := range placements {
		m.clock = max(m.clock, p.clock)
		a := declaredAt(m, m.arrays, uint16(p.array-1))
		if a.pool == nil || p.count > nearbyChannels {
			a.placements = inOrder(a.placements, p)
		} else {
			for group := p.first / nearbyChannels; group <= (p.first+p.count-1)/nearbyChannels; group++ {
				a.nearby[group] = inOrder(a.nearby[group], p)
			}
		}
		if a.pool != nil {
			a.pool.checkOwners(p, line)
		}
		for _, c := range a.usedWithin(p) {
			m.move(c, p.houseOf(c.index))
		}
	}
}

func inOrder(placements []placement, p placement) []placement {
	at := len(placements)
	for at > 0 && placements[at-1].clock > p.clock {
		at--
	}
	return slices.Insert(placements, at, p)
}

// usedWithin returns the placement's channels that this rank has used, in order.
func (a *array) usedWithin(p placement) (channels []*channel) {
	if p.count <= len(a.used) {
		for index := p.first; index < p.first+p.count; index++ {
			if c := a.used[index]; c != nil {
				channels = append(channels, c)
			}
		}
		return channels
	}
	for index, c := range a.used {
		if p.covers(index) {
			channels = append(channels, c)
		}
	}
	slices.SortFunc(channels, func(x, y *channel) int { return x.index - y.index })
	return channels
}

// move gives a channel a new reader, and sends it the writes that were waiting.
func (m *Program) move(c *channel, to house) {
	if owner := m.alive[c.reader]; owner != nil && c.reader != to.reader && !c.claimed {
		m.ep.Abort(fmt.Errorf("%v is declared the port of a second process, but is still that of %v", c, owner))
	}
	if to.clock < c.clock {
		return
	}
	if c.house = to; c.rank == m.rank {
		return
	}
	for c.values.Len() > 0 {
		write := c.values.Pop()
		m.unread -= footprint(write)
		write = write[:headerSize+copy(write[headerSize:], write[headerSize+c.consumed:])]
		c.consumed = 0
		m.forward(c, write)
	}
}

func (m *Program) forward(c *channel, write []byte) {
	plain.At[header](write).clock = c.clock
	m.ep.Send(c.rank, write, transport.Load{Words: transport.Words(len(write) - headerSize)})
}

func (a *array) channel(index int) *channel {
	recent := &a.recent[uint(index)%uint(len(a.recent))]
	if *recent == nil || (*recent).index != index {
		*recent = a.find(index)
	}
	return *recent
}

func (a *array) find(index int) *channel {
	c := a.used[index]
	if c == nil {
		c = &channel{array: a, index: index}
		if c.house = latest(a.placements, index); a.pool != nil {
			a.pool.adopt(c)
		}
		a.used[index] = c
	}
	return c
}

// latest returns the channel's house by the last placement that covers it.
func latest(placements []placement, index int) house {
	for _, p := range slices.Backward(placements) {
		if p.covers(index) {
			return p.houseOf(index)
		}
	}
	return house{}
}

func (a *array) reset(ep transport.Endpoint) {
	for _, c := range a.used {
		ep.Release(c.lent)
		for c.values.Len() > 0 {
			ep.Release(c.values.Pop())
		}
		*c = channel{array: a, index: c.index, values: c.values}
	}
	if a.placements = a.placements[:0]; a.pool != nil {
		clear(a.used)
		clear(a.recent[:])
		clear(a.nearby)
	}
}
