package goal

import "slices"

// none is the ID of no operation.
const none ID = -1

// A matcher pairs messages with receives, oldest first, in constant time however many are waiting.
//
// There is a box for each source and tag, wildcards included, that a rank's receives ask for. A receive waits in its
// own box, and a message in every box that it fits.
type matcher struct {
	boxes []box
	// fitting has width boxes for each operation, one for each pattern. Box 0 stands for none.
	fitting []int32
	width   int
	// links are in the order of their making. Link 0 is not used, so that the zero chain is empty.
	links []link
	// waiting marks the operations that are still unmatched.
	waiting []bool
}

type box struct{ receives, messages chain }

// A chain is a queue of links.
type chain struct{ first, last int32 }

type link struct {
	id   ID
	next int32
}

// An address is what a receive asks for, and its pattern says which parts of it are wildcards.
type (
	address struct{ source, tag int64 }
	pattern struct{ anySource, anyTag bool }
)

func (p pattern) address(send *operation) address {
	a := address{int64(send.Rank), send.Tag}
	if p.anySource {
		a.source = Any
	}
	if p.anyTag {
		a.tag = Any
	}
	return a
}

func newMatcher(s *Schedule) *matcher {
	// Each rank's receives, and the sends to it, are listed through previous.
	var patterns []pattern
	last := slices.Repeat([][Calc]ID{{none, none}}, s.ranks)
	previous, receives := make([]ID, s.operations.len), 0
	for id := range ID(s.operations.len) {
		switch o := s.operation(id); o.Kind {
		case Send:
			previous[id], last[o.Peer][Send] = last[o.Peer][Send], id
		case Receive:
			previous[id], last[o.Rank][Receive] = last[o.Rank][Receive], id
			if p := (pattern{o.Peer == Any, o.Tag == Any}); !slices.Contains(patterns, p) {
				patterns = append(patterns, p)
			}
			receives++
		}
	}
	m := &matcher{width: len(patterns), links: make([]link, 1, receives+1), waiting: make([]bool, s.operations.len)}
	m.fitting = make([]int32, s.operations.len*m.width)
	d := directory{firsts: make([]entry, s.ranks+1)}
	for _, last := range last {
		d.nextRank()
		for id := last[Receive]; id != none; id = previous[id] {
			o := s.operation(id)
			m.fits(id)[0] = d.add(address{int64(o.Peer), o.Tag})
		}
		for id := last[Send]; id != none; id = previous[id] {
			for i, p := range patterns {
				m.fits(id)[i] = d.find(p.address(s.operation(id)))
			}
		}
	}
	m.boxes = make([]box, d.boxes+1)
	return m
}

func (m *matcher) fits(id ID) []int32 { return m.fitting[int(id)*m.width:][:m.width] }

// receive returns the send whose message a receive takes, or else queues the receive and returns none.
func (m *matcher) receive(id ID) (send ID) {
	b := &m.boxes[m.fits(id)[0]]
	for b.messages.first != 0 {
		// The message may have been taken from another of its boxes.
		if send = m.pop(&b.messages); m.waiting[send] {
			m.waiting[send] = false
			return send
		}
	}
	m.waiting[id] = true
	m.push(&b.receives, id)
	return none
}

// arrive returns the receive that takes a send's message, or else queues the message and returns none.
func (m *matcher) arrive(id ID) (receive ID) {
	var oldest *chain
	for _, b := range m.fits(id) {
		if c := &m.boxes[b].receives; c.first != 0 && (oldest == nil || c.first < oldest.first) {
			oldest = c
		}
	}
	if oldest != nil {
		receive = m.pop(oldest)
		m.waiting[receive] = false
		return receive
	}
	m.waiting[id] = true
	for _, b := range m.fits(id) {
		if b != 0 {
			m.push(&m.boxes[b].messages, id)
		}
	}
	return none
}

func (m *matcher) push(c *chain, id ID) {
	added := int32(len(m.links))
	m.links = append(m.links, link{id: id})
	if c.first == 0 {
		c.first = added
	} else {
		m.links[c.last].next = added
	}
	c.last = added
}

func (m *matcher) pop(c *chain) ID {
	first := m.links[c.first]
	c.first = first.next
	return first.id
}
