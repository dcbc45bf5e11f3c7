package goal

// none is the ID of no operation.
const none ID = -1

// An address is what a receive asks for. Its source and tag may be Any.
type address struct {
	rank, source int32
	tag          int64
}

// A matcher pairs messages with receives, oldest first, in constant time however many are waiting.
type matcher struct {
	// patterns has the combinations of wildcards that the schedule's receives use.
	patterns []pattern
	// A receive waits at its own address; a message waits at every address that it fits.
	receives, messages map[address]chain
	links              []link
	spare              int32
	age                uint64
	// waiting marks the operations that are still unmatched.
	waiting []bool
}

type pattern struct{ anySource, anyTag bool }

// A chain is a queue of links. Link 0 is not used, so that the zero chain is empty.
type chain struct{ first, last int32 }

type link struct {
	id   ID
	next int32
	age  uint64
}

func newMatcher(operations int) *matcher {
	return &matcher{
		receives: map[address]chain{}, messages: map[address]chain{},
		links: make([]link, 1), waiting: make([]bool, operations),
	}
}

func (p pattern) address(send *operation) address {
	a := address{send.Peer, send.Rank, send.Tag}
	if p.anySource {
		a.source = Any
	}
	if p.anyTag {
		a.tag = Any
	}
	return a
}

// receive returns the send whose message a receive takes, or else queues the receive and returns none.
func (m *matcher) receive(id ID, o *operation) (send ID) {
	a := address{o.Rank, o.Peer, o.Tag}
	for c := m.messages[a]; c.first != 0; {
		// The message may have been taken at another of its addresses.
		if send, c = m.pop(m.messages, a, c); m.waiting[send] {
			m.waiting[send] = false
			return send
		}
	}
	m.waiting[id] = true
	m.push(m.receives, a, id)
	return none
}

// arrive returns the receive that takes a send's message, or else queues the message and returns none.
func (m *matcher) arrive(id ID, o *operation) (receive ID) {
	var (
		oldest chain
		at     address
	)
	for _, p := range m.patterns {
		a := p.address(o)
		if c := m.receives[a]; c.first != 0 && (oldest.first == 0 || m.links[c.first].age < m.links[oldest.first].age) {
			oldest, at = c, a
		}
	}
	if oldest.first != 0 {
		receive, _ = m.pop(m.receives, at, oldest)
		m.waiting[receive] = false
		return receive
	}
	m.waiting[id] = true
	for _, p := range m.patterns {
		m.push(m.messages, p.address(o), id)
	}
	return none
}

func (m *matcher) push(chains map[address]chain, a address, id ID) {
	if m.spare == 0 {
		m.spare, m.links = int32(len(m.links)), append(m.links, link{})
	}
	added := m.spare
	m.spare = m.links[added].next
	m.age++
	m.links[added] = link{id: id, age: m.age}
	c := chains[a]
	if c.first == 0 {
		c.first = added
	} else {
		m.links[c.last].next = added
	}
	chains[a] = chain{c.first, added}
}

// pop removes the first of the chain at an address, and returns it with the rest.
func (m *matcher) pop(chains map[address]chain, a address, c chain) (ID, chain) {
	first := &m.links[c.first]
	c.first, first.next, m.spare = first.next, m.spare, c.first
	if c.first == 0 {
		delete(chains, a)
	} else {
		chains[a] = c
	}
	return first.id, c
}
