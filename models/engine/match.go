package engine

// An address is what a message's envelope says, or what a receive asks for.
type address struct {
	source, communicator int32
	tag                  int64
}

// A pattern says which parts of an address are wildcards.
type pattern uint8

const (
	anySource pattern = 1
	anyTag    pattern = 2
	patterns  pattern = 4
)

func (a address) pattern() (p pattern) {
	if a.source == Any {
		p |= anySource
	}
	if a.tag == Any {
		p |= anyTag
	}
	return p
}

// as returns the address with a pattern's wildcards.
func (a address) as(p pattern) address {
	if p&anySource != 0 {
		a.source = Any
	}
	if p&anyTag != 0 {
		a.tag = Any
	}
	return a
}

// accepts reports whether a receive with this address can take a message with the other.
func (a address) accepts(envelope address) bool {
	return (a.source == envelope.source || a.source == Any) && (a.tag == envelope.tag || a.tag == Any) &&
		a.communicator == envelope.communicator
}

// A mailbox holds a rank's unmatched messages and receives, oldest first. They are searched in turn, until a search
// is long; then they move to an index, until none is left.
type mailbox struct {
	messages fifo[*message]
	receives fifo[*request]
	index    *mailIndex
}

const mostSearched = 32

// match gives a message to the oldest receive that accepts it, or else leaves it in its destination's mailbox.
func (w *world) match(m *message) {
	b := &w.mailboxes[m.to]
	q := b.takeReceive(m.address)
	if q != nil && q.kind == Probe {
		// A rank posts nothing after a probe that is still waiting.
		m.probe, q = q, nil
	}
	if q == nil {
		b.addMessage(m)
	} else {
		m.receive, q.message = q, m
	}
	w.advance(m)
}

// post gives a receive or a probe the oldest message that it accepts, or else leaves it in its rank's mailbox.
func (w *world) post(q *request) {
	b := &w.mailboxes[q.rank]
	m := b.findMessage(q.address, q.kind == Receive)
	switch {
	case m == nil:
		b.addReceive(q)
		return
	case q.kind == Probe:
		m.probe = q
	default:
		m.receive, q.message = q, m
	}
	w.advance(m)
}

func (b *mailbox) takeReceive(envelope address) *request {
	for i, q := range b.receives.all() {
		if q.accepts(envelope) {
			return b.receives.remove(i)
		}
		if i == mostSearched {
			b.makeIndex()
			break
		}
	}
	if b.index == nil {
		return nil
	}
	defer b.dropEmptyIndex()
	return b.index.takeReceive(envelope)
}

func (b *mailbox) findMessage(wanted address, take bool) *message {
	for i, m := range b.messages.all() {
		if wanted.accepts(m.address) {
			if take {
				b.messages.remove(i)
			}
			return m
		}
		if i == mostSearched {
			b.makeIndex()
			break
		}
	}
	if b.index == nil {
		return nil
	}
	defer b.dropEmptyIndex()
	return b.index.findMessage(wanted, take)
}

func (b *mailbox) addMessage(m *message) {
	if b.index != nil {
		b.index.addMessage(m)
	} else {
		b.messages.push(m)
	}
}

func (b *mailbox) addReceive(q *request) {
	if b.index != nil {
		b.index.addReceive(q)
	} else {
		b.receives.push(q)
	}
}

func (b *mailbox) makeIndex() { *b = mailbox{index: newMailIndex(b.messages.all(), b.receives.all())} }

func (b *mailbox) dropEmptyIndex() {
	if b.index.unmatched == 0 && len(b.index.receives) == 0 {
		b.index = nil
	}
}

// unmatched returns all that the mailbox holds, in no particular order.
func (b *mailbox) unmatched() ([]*message, []*request) {
	if b.index == nil {
		return b.messages.all(), b.receives.all()
	}
	var receives []*request
	for _, queue := range b.index.receives {
		for entry := queue.first; entry != nil; entry = entry.next {
			receives = append(receives, entry.item.request)
		}
	}
	b.index.rebuild()
	messages := make([]*message, len(b.index.all))
	for i, slot := range b.index.all {
		messages[i] = *slot
	}
	return messages, receives
}
