package machine

import (
	"fmt"
	"math"
	"slices"
)

// The protocol in this file and in consume.go is the one that testdata/protocol.pml models.

// A notice is a message without values.
type notice struct {
	kind noticeKind
	// process is the addressee, and consumer holds the claim on it, which stands at element next.
	process     int64
	consumer    address
	claim, next int64
}

type noticeKind int64

const (
	// A requestNotice asks for the values from next on. A subscribeNotice is a first request to a family's member.
	requestNotice noticeKind = iota
	subscribeNotice
	// A copyNotice says that an INPUT node has been made for the consumer.
	copyNotice
	// A releaseNotice says that the node is unreachable. A cancelNotice says so after a request.
	releaseNotice
	cancelNotice
	// A probeNotice asks a consumer that has fallen behind to collect its garbage.
	probeNotice
	// The other messages.
	replyMessage
	birthMessage
	haltMessage
	stopMessage
)

// A claim is a producer's record of one INPUT node. Its copyNotice comes from another process than its requests and
// its release do, so in any order with them, and it is forgotten only when both ends have been heard.
type claim struct {
	id, next            int64
	producer            *process
	consumer            address
	announced, released bool
	// index is its place in the producer's claims.
	index int
}

const (
	anyReaders = math.MaxInt64
	// sharedLead is divided among a rank's processes when no buffer size is set. A long pipeline thus runs only a
	// little ahead at each stage: the work that its buffers hold grows with the square of its length.
	sharedLead = 1024
	// firstProbe is the backlog at which a producer first asks whether its slow consumers are still there.
	firstProbe = 2 * sharedLead
	// maxReplyWords keeps a reply well within a transport's limit, unless one block is larger.
	maxReplyWords = 8 << 20
)

// An output is a process's buffer, and its queue of requests.
type output struct {
	// values[i] is element offset+i. Those before kept have been freed.
	values       []Value
	offset, kept int64
	// final says that the last value repeats for ever.
	final bool
	// delivered is the position of the fastest consumer.
	delivered int64
	claims    []*claim
	requests  []*claim
	// A family's member keeps every value until it has as many subscribers as it was declared to have readers.
	readers, subscribers int64
	probes               int
}

func (o *output) produced() int64 { return o.offset + int64(len(o.values)) }

// lead returns the number of values by which a producer may be ahead of its fastest consumer.
// It is one until somebody has read one: often nobody wants more.
func (m *Machine) lead(p *process) int64 {
	switch {
	case p.delivered == 0:
		return 1
	case m.config.Buffer > 0:
		return int64(m.config.Buffer)
	}
	return int64(max(1, sharedLead/max(1, m.running)))
}

// send is SEND. It reports whether the process has no more to compute.
func (m *Machine) send(p *process) bool {
	stream, value := p.stack[0], p.value(p.pop(1)[0])
	final := p.nodes[stream].kind != consNode && p.id != rootID
	_, p.stack[0] = p.split(stream)
	p.idle, p.made = 0, 0
	m.produce(p, value, final)
	return final
}

func (m *Machine) produce(p *process, value Value, final bool) {
	if p.id == rootID {
		m.output(value)
		return
	}
	backlog := p.produced() - p.kept
	if backlog > maxNodes && !final {
		message := fmt.Sprintf("out of memory in %s: it keeps more than %d values for a reader that is far behind",
			m.name(p), maxNodes)
		value, final = faultValue(m.program.Processes[p.site].Pos, message), true
		defer m.end(p)
	}
	value.box.retain()
	p.values, p.final = append(p.values, value), final
	if len(p.requests) > 0 {
		for _, c := range p.requests {
			m.serve(p, c)
		}
		p.requests = p.requests[:0]
		m.trim(p)
	}
	if backlog >= firstProbe<<p.probes {
		p.probes++
		for _, c := range p.claims {
			m.signal(c.consumer.rank, notice{kind: probeNotice, process: c.consumer.id})
		}
	}
}

// serve answers a request with all the values that are available.
func (m *Machine) serve(p *process, c *claim) {
	values, words := p.values[c.next-p.offset:], 0
	for i, value := range values {
		if words > maxReplyWords {
			values = values[:i]
			break
		}
		words += value.words()
	}
	c.next += int64(len(values))
	// A process that reads its own stream would otherwise drive itself on for ever.
	if c.consumer.id != p.id {
		p.delivered = max(p.delivered, c.next)
	}
	final := p.final && c.next == p.produced()
	if m.config.Record {
		m.flows[[2]int64{p.id, c.consumer.id}] += int64(len(values))
	}
	m.reply(c.consumer, values, final, words)
	if final {
		m.drop(c)
	}
}

func (m *Machine) reply(to address, values []Value, final bool, words int) {
	if to.rank == m.rank {
		m.accept(to.id, values, final)
	} else {
		m.writeReply(to, values, final, words)
	}
}

// trim frees the values that no INPUT node can reach, and gives up a process that has no consumer left.
func (m *Machine) trim(p *process) {
	if p.phase == expected || p.subscribers < p.readers {
		return
	}
	if len(p.claims) == 0 {
		p.unwanted = true
		m.schedule(p)
		return
	}
	slowest := p.produced()
	for _, c := range p.claims {
		slowest = min(slowest, c.next)
	}
	m.discard(p, slowest)
}

// discard frees the values before element end.
func (m *Machine) discard(p *process, end int64) {
	m.releaseValues(p.values[p.kept-p.offset : end-p.offset])
	p.kept = end
	if freed := int(end - p.offset); 2*freed >= len(p.values) {
		p.values, p.offset = p.values[:copy(p.values, p.values[freed:])], end
	}
}

// signal delivers a notice: at once within the rank, where no other process is running.
func (m *Machine) signal(rank int, n notice) {
	if rank == m.rank {
		m.handleNotice(n)
	} else {
		m.writeNotice(rank, n)
	}
}

func (m *Machine) handleNotice(n notice) {
	m.fuel -= protocolCost
	c := m.claims[n.claim]
	switch n.kind {
	case probeNotice:
		if p := m.processes[n.process]; p != nil && p.phase != expected {
			p.probed = true
			m.schedule(p)
		}
	case subscribeNotice:
		m.subscribe(m.process(n.process), n)
	case requestNotice:
		if c == nil {
			c = m.addClaim(n)
		}
		m.request(c)
	case copyNotice:
		if c == nil {
			c = m.addClaim(n)
		}
		c.announced = true
		m.forget(c)
	case releaseNotice, cancelNotice:
		m.releaseClaim(c, n)
	}
}

func (m *Machine) addClaim(n notice) *claim {
	p, c := m.process(n.process), m.freeClaims.get()
	*c = claim{id: n.claim, next: n.next, producer: p, consumer: n.consumer, index: len(p.claims)}
	p.claims, m.claims[c.id] = append(p.claims, c), c
	return c
}

func (m *Machine) subscribe(p *process, n notice) {
	if p.phase != expected && p.subscribers >= p.readers {
		message := fmt.Sprintf("%s has more readers than the %d that its \"for\" declares", m.name(p), p.readers)
		m.reply(n.consumer, []Value{faultValue(m.program.Processes[p.site].Pos, message)}, true, 0)
		return
	}
	p.subscribers++
	c := m.addClaim(n)
	c.announced = true
	m.request(c)
}

// request serves a consumer or queues it, and lets a producer go on that was waiting for room.
func (m *Machine) request(c *claim) {
	p := c.producer
	if c.next == p.produced() {
		p.requests = append(p.requests, c)
		return
	}
	m.serve(p, c)
	m.trim(p)
	if p.phase == reducing && p != m.current {
		m.schedule(p)
	}
}

func (m *Machine) releaseClaim(c *claim, n notice) {
	switch {
	case c == nil && n.kind == releaseNotice:
		c = m.freeClaims.get()
		*c, m.claims[n.claim] = claim{id: n.claim, released: true}, c
	case c != nil && !c.released:
		// Otherwise the notice has crossed a final reply, which ended the claim.
		p := c.producer
		if i := slices.Index(p.requests, c); i >= 0 {
			p.requests = slices.Delete(p.requests, i, i+1)
		}
		m.drop(c)
		m.trim(p)
	}
}

// drop takes a claim from its producer.
func (m *Machine) drop(c *claim) {
	p := c.producer
	last := p.claims[len(p.claims)-1]
	p.claims[c.index], last.index = last, c.index
	p.claims, c.released = p.claims[:len(p.claims)-1], true
	m.forget(c)
}

func (m *Machine) forget(c *claim) {
	if c.announced && c.released {
		delete(m.claims, c.id)
		m.freeClaims.put(c)
	}
}
