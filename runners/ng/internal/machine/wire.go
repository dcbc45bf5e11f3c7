package machine

import (
	"github.com/gongbench/gong/runners/ng/internal/syntax"
	"github.com/gongbench/gong/transport"
)

// An outbox gathers the messages for one rank into one of the transport's, until the sender next looks up from its
// reductions. A message is a sequence of 8-byte words, the first of which is its kind.
type outbox struct {
	rank  int
	bytes []byte
	load  transport.Load
}

func (m *Machine) outboxFor(rank int) *outbox {
	const scanned = 8
	for i := range min(scanned, len(m.outboxes)) {
		if m.outboxes[i].rank == rank {
			return &m.outboxes[i]
		}
	}
	if len(m.outboxes) >= scanned {
		if i, open := m.outboxIndex[rank]; open {
			return &m.outboxes[i]
		}
		m.outboxIndex[rank] = len(m.outboxes)
	}
	const usualBytes = 256
	m.outboxes = append(m.outboxes, outbox{rank, m.ep.Allocate(usualBytes)[:0], transport.Load{Kind: transport.Signal}})
	m.fuel -= protocolCost
	return &m.outboxes[len(m.outboxes)-1]
}

// flush charges the reductions so far, and sends what they have written.
func (m *Machine) flush() {
	m.charge()
	paid := false
	for _, o := range m.outboxes {
		m.ep.Send(o.rank, o.bytes, o.load)
		paid = paid || o.load.Kind == transport.Payload
	}
	m.outboxes = m.outboxes[:0]
	clear(m.outboxIndex)
	if paid && m.config.Sent != nil {
		m.config.Sent()
	}
}

func (m *Machine) extend(o *outbox, bytes int) []byte {
	before := len(o.bytes)
	o.bytes = transport.Grow(m.ep, o.bytes, 8*transport.Words(bytes))
	return o.bytes[before:]
}

func (m *Machine) writeWords(o *outbox, words ...int64) {
	copy(transport.Values[int64](m.extend(o, 8*len(words))), words)
}

func (m *Machine) writeBytes(o *outbox, bytes []byte) {
	m.writeWords(o, int64(len(bytes)))
	copy(m.extend(o, len(bytes)), bytes)
}

func (m *Machine) writeValue(o *outbox, v Value) {
	m.writeWords(o, int64(v.kind), int64(v.bits))
	switch v.kind {
	case blockNode:
		m.writeBytes(o, v.box.bytes)
	case faultNode:
		m.writeWords(o, int64(v.box.fault.Pos.Line), int64(v.box.fault.Pos.Column))
		m.writeBytes(o, []byte(v.box.fault.Message))
	}
}

func (m *Machine) writeNotice(rank int, n notice) {
	m.writeWords(m.outboxFor(rank), int64(n.kind), n.process, n.consumer.id, int64(n.consumer.rank), n.claim, n.next)
}

func (m *Machine) writeReply(to address, values []Value, final bool, words int) {
	if m.outboxFor(to.rank).load.Words > maxReplyWords {
		m.flush()
	}
	o := m.outboxFor(to.rank)
	// Room for all of it at once, so that no block is copied twice.
	o.bytes = transport.Grow(m.ep, o.bytes, 8*(4+3*len(values)+words))[:len(o.bytes)]
	m.writeWords(o, int64(replyMessage), to.id, int64(len(values)), BoolValue(final).Int())
	for _, value := range values {
		m.writeValue(o, value)
	}
	if o.load.Words += words; words > 0 {
		o.load.Kind = transport.Payload
	}
}

func (m *Machine) writeBirth(rank int, b birth, g *graph) {
	o := m.outboxFor(rank)
	m.writeWords(o, int64(birthMessage), b.site, b.id, b.parent, b.rows, b.columns, b.readers, b.claim, b.firstClaim,
		int64(len(g.boxes)))
	m.writeBytes(o, transport.Bytes(g.nodes))
	m.writeBytes(o, transport.Bytes(g.inputs))
	for _, contents := range g.boxes {
		if contents.fault != nil {
			m.writeValue(o, Value{kind: faultNode, box: contents})
		} else {
			m.writeValue(o, Value{kind: blockNode, box: contents})
		}
	}
	if o.load.Kind == transport.Signal {
		o.load.Kind = transport.Creation
	}
}

// A reader takes a transport's message apart. Its blocks stay where they are, as parts of whole.
type reader struct {
	m     *Machine
	whole *box
	rest  []byte
}

func (r *reader) words(n int) []int64 {
	words := transport.Values[int64](r.rest[:8*n])
	r.rest = r.rest[8*n:]
	return words
}

func (r *reader) bytes() []byte {
	n := int(r.words(1)[0])
	return transport.Bytes(r.words(transport.Words(n)))[:n:n]
}

// value returns a value with one use.
func (r *reader) value() Value {
	w := r.words(2)
	v := Value{kind: kind(w[0]), bits: uint64(w[1])}
	switch v.kind {
	case blockNode:
		v.box = r.m.newBox(box{bytes: r.bytes(), parent: r.whole})
	case faultNode:
		pos := r.words(2)
		v.box = r.m.newBox(box{fault: &Fault{syntax.Pos{Line: int(pos[0]), Column: int(pos[1])}, string(r.bytes())}})
	}
	return v
}

func (r *reader) reply() {
	w, values := r.words(3), r.m.values[:0]
	for range w[1] {
		values = append(values, r.value())
	}
	r.m.accept(w[0], values, w[2] != 0)
	r.m.releaseValues(values)
	r.m.values = values
}

func (r *reader) birth(from int) {
	w := r.words(9)
	g := graph{nodes: transport.Values[node](r.bytes())}
	g.inputs = transport.Values[input](r.bytes())
	for range w[8] {
		g.boxes = append(g.boxes, r.value().box)
	}
	r.m.host(birth{w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]}, from, &g)
	r.m.empty(&g)
}

// receive handles the messages in one of the transport's, in order.
func (m *Machine) receive(message transport.Message) {
	if message.From == transport.Nobody {
		return
	}
	r := reader{m, m.newBox(box{bytes: message.Bytes, owned: true}), message.Bytes}
	for len(r.rest) > 0 {
		switch k := noticeKind(r.words(1)[0]); k {
		case replyMessage:
			r.reply()
		case birthMessage:
			r.birth(message.From)
		case haltMessage:
			m.halt(r.value().box.fault)
		case stopMessage:
			m.stopped = true
		default:
			w := r.words(5)
			m.handleNotice(notice{k, w[0], address{w[1], int(w[2])}, w[3], w[4]})
		}
	}
	m.release(r.whole)
}
