package mpascal

import (
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

func (p *Process) lookUp(s span) *channel {
	return p.program.arrays[p.checked(s).array-1].channel(s.first)
}

func (p *Process) write(s span, data []byte) {
	m, c := p.program, p.lookUp(s)
	if headerSize+len(data) > transport.MaxMessage {
		p.Abort(fmt.Errorf("one write to %v is over %d MiB: write it in parts", c, transport.MaxMessage>>20))
	}
	h := header{kind: writing, number: uint16(s.array - 1), index: uint32(s.first), process: p.id, rank: uint32(m.rank)}
	if len(data) >= transport.LongBody && c.clock != 0 && c.rank != m.rank && !c.array.synchronous {
		m.long, m.long.clock = h, c.clock
		transport.SendFrom(m.ep, c.rank, transport.Bytes(plain.One(&m.long)), plain.Long(data),
			transport.Load{Words: transport.Words(len(data))})
		return
	}
	write := m.newMessage(h, len(data))
	copy(write[headerSize:], data)
	// A rank's writes to itself pile up in the transport, out of sight of the limit, unless it looks now and then.
	const pollEvery = 1 << 20
	if c.rank == m.rank {
		m.unpolled += footprint(write)
	}
	if c.clock == 0 || m.unpolled > pollEvery {
		m.unpolled = 0
		m.poll()
	}
	if c.clock == 0 {
		m.hold(c, write)
	} else {
		m.forward(c, write)
	}
	if c.array.synchronous {
		p.channel = c
		p.wait(reader)
	}
}

func (m *Program) arrive(message transport.Message) {
	h := plain.At[header](message.Bytes)
	c := declaredAt(m, m.arrays, h.number).channel(int(h.index))
	if h.clock < c.clock && c.rank != m.rank {
		m.forward(c, message.Bytes)
		return
	}
	m.hold(c, message.Bytes)
	if c.waiting != nil {
		c.waiting.wake(value)
		c.waiting = nil
	}
}

// footprint is the memory that a waiting write takes, with its place in the queue.
func footprint(write []byte) int { return cap(write) + plain.Size[[]byte]() }

func (m *Program) hold(c *channel, write []byte) {
	c.values.Push(write)
	if m.unread += footprint(write); m.unread > m.Limits.Unread {
		if h := plain.At[header](write); c.array.pool != nil {
			m.ep.Abort(fmt.Errorf("%sprocessor %d: %w", m.at(int(h.rank)), m.rank, m.tooManyUnread(c.values.Len())))
		}
		m.ep.Abort(fmt.Errorf("unread values pass the limit of %d MiB for a rank, with %d writes in %v: "+
			"a writer is far ahead of its reader; use a synchronous channel, or raise Limits.Unread",
			m.Limits.Unread>>20, c.values.Len(), c))
	}
}

// port returns a channel that the process may read, and ends the loan of the last Take.
func (p *Process) port(s span) *channel {
	c := p.lookUp(s)
	if c.reader != p.id {
		p.claim(c, s)
	}
	if c.lent != nil {
		p.program.ep.Release(c.lent)
		c.lent = nil
	}
	return c
}

func (p *Process) claim(c *channel, s span) {
	switch {
	case c.clock != 0:
		p.Abort(fmt.Errorf("it reads %v, which is the port of another process, on rank %d", c, c.rank))
	case !p.isMain:
		p.Abort(fmt.Errorf("it reads %v, which is not its port: create it with Port", c))
	}
	p.program.announce(addPlacement(nil, s, p.id, p.Self()), 0)
}

// front waits for a write, and returns what is unread of it.
func (p *Process) front(c *channel) []byte {
	for c.values.Len() == 0 {
		c.waiting, p.channel = p, c
		p.wait(value)
	}
	return (*c.values.Front())[headerSize+c.consumed:]
}

// remove takes the first write out of the channel, and lets a synchronous writer go on.
func (m *Program) remove(c *channel) []byte {
	write := c.values.Pop()
	m.unread -= footprint(write)
	c.consumed = 0
	if h := plain.At[header](write); c.array.synchronous {
		m.send(int(h.rank), header{kind: acknowledging, process: h.process}, nil,
			transport.Load{Kind: transport.Signal})
	}
	return write
}

func (p *Process) read(s span, into []byte) {
	c := p.port(s)
	if len(into) > 0 && !c.array.synchronous && p.catch(c, s, into) {
		return
	}
	for len(into) > 0 {
		unread := p.front(c)
		copied := copy(into, unread)
		into, c.consumed = into[copied:], c.consumed+copied
		if copied == len(unread) {
			p.program.ep.Release(p.program.remove(c))
		}
	}
}

// catch waits while the rank is idle, and reports whether a write of just the right length came. That one skips the
// channel's queue, and a long one the transport's buffer too.
func (p *Process) catch(c *channel, s span, into []byte) (caught bool) {
	m := p.program
	p.channel, p.waitsFor = c, value
	for !caught && c.values.Len() == 0 && m.ready.Len() == 0 && len(m.sleepers.queue) == 0 {
		var message transport.Message
		if len(into) < transport.LongBody {
			message = m.ep.Receive()
		} else if message, caught = m.land(s, into); caught {
			break
		}
		h, body := plain.At[header](message.Bytes), message.Bytes[headerSize:]
		if caught = h.kind == writing && int(h.number) == s.array-1 && int(h.index) == s.first &&
			len(body) == len(into); caught {
			copy(into, body)
			m.ep.Release(message.Bytes)
		} else {
			m.dispatch(message)
		}
	}
	p.waitsFor = nothing
	return caught
}

func (m *Program) land(s span, into []byte) (transport.Message, bool) {
	m.long = header{kind: writing, number: uint16(s.array - 1), index: uint32(s.first)}
	m.landing = transport.Landing{Prefix: transport.Bytes(plain.One(&m.long))[:addressSize], Head: headerSize,
		Body: plain.Long(into)}
	return transport.ReceiveInto(m.ep, &m.landing)
}

func (p *Process) take(s span) []byte {
	c := p.port(s)
	unread := p.front(c)
	c.lent = p.program.remove(c)
	return unread
}

// isReady gives way when the answer is no, so that a loop around it cannot starve the writer.
func (p *Process) isReady(s span) bool {
	c := p.port(s)
	if c.values.Len() == 0 {
		p.program.poll()
	}
	if c.values.Len() == 0 {
		p.program.ready.Push(p)
		p.giveWay()
	}
	return c.values.Len() > 0
}
