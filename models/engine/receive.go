package engine

// anyone is the sender that Receive and Poll expect.
const anyone = -1

// A mailbox holds a rank's messages.
type mailbox struct {
	// delivered has those from before the last barrier, and inbox the rest by arrival, which may lie in the future.
	delivered fifo[*message]
	inbox     Queue[*message]
	// bySender has those that ReceiveFrom has taken out of both.
	bySender map[int]*fifo[*message]
	expected int
	backlog  int

	sent  uint64
	pairs map[int]*pair
}

// next returns the message to be taken next, or nil.
func (b *mailbox) next() *message {
	if b.expected != anyone {
		for m := b.first(); m != nil; m = b.first() {
			b.dropFirst()
			b.from(m.From).push(m)
		}
		if queue := b.from(b.expected); queue.len() > 0 {
			return queue.first()
		}
	}
	return b.first()
}

func (b *mailbox) first() *message {
	switch {
	case b.delivered.len() > 0:
		return b.delivered.first()
	case b.inbox.Len() > 0:
		return b.inbox.First().What
	}
	return nil
}

func (b *mailbox) dropFirst() {
	if b.delivered.len() > 0 {
		b.delivered.pop()
	} else {
		b.inbox.Pop()
	}
}

func (b *mailbox) from(sender int) *fifo[*message] {
	if b.bySender[sender] == nil {
		b.bySender[sender] = new(fifo[*message])
	}
	return b.bySender[sender]
}

// endSuperstep makes everything in the inbox precede whatever is sent later.
func (b *mailbox) endSuperstep() {
	for b.inbox.Len() > 0 {
		b.delivered.push(b.inbox.Pop().What)
	}
	clear(b.pairs)
}

func (r *Rank) deliver(m *message) {
	r.world.serial++
	r.inbox.Push(Event[*message]{At: m.arrival, Order: r.world.serial, What: m})
	if at := max(r.clock, m.arrival); r.listening && at < r.alarm && (r.expected == anyone || r.expected == m.From) {
		r.world.takeUp(r, at)
	}
}

// available returns the time from which the rank can take its next message.
func (r *Rank) available() Time {
	switch m := r.next(); {
	case m == nil:
		return never
	case m.superstep < r.world.superstep:
		return r.clock
	default:
		return max(r.clock, m.arrival)
	}
}

// Receive waits for the message that arrives first.
func (r *Rank) Receive() Delivery {
	r.keepStep()
	if r.world.cores != nil {
		r.catchUp(phaseWait | uint64(r.id))
	}
	r.wait(never)
	return r.take()
}

// ReceiveFrom waits for the next message from one rank. A program that uses it may not use Receive or Poll.
func (r *Rank) ReceiveFrom(sender int) Delivery {
	if r.bySender == nil {
		r.bySender = map[int]*fifo[*message]{}
	}
	r.expected = sender
	return r.Receive()
}

// Poll takes a message if one has arrived by the rank's clock.
func (r *Rank) Poll() (Delivery, bool) {
	r.keepStep()
	if r.delivered.len() > 0 {
		return r.take(), true
	}
	r.world.serial++
	r.catchUp(phasePoll | r.world.serial)
	if r.available() > r.clock {
		if pause := r.spin.polled(r.clock); pause > 0 {
			r.wait(r.clock + pause)
		}
		if r.available() > r.clock {
			return Delivery{}, false
		}
	}
	return r.take(), true
}

// wait moves the clock on to the next message or the deadline, whichever is first.
func (r *Rank) wait(deadline Time) {
	since, until := r.clock, min(deadline, r.available())
	idle := until > since
	if idle {
		r.releaseCore()
	}
	if order := phaseRun | uint64(r.id); until == never || !r.world.isNext(until, order) {
		if until != never {
			r.setAlarm(until, order)
		}
		r.state, r.listening = Receiving, true
		r.suspend()
		until = r.woken
	}
	// Of the wait, the part during which the message was on its way is communication.
	if m := r.next(); m != nil && until > r.clock {
		r.spent.communication += max(0, until-max(r.clock, m.departure))
	}
	r.advance(max(0, until-r.clock))
	if idle {
		r.acquireCore(true)
	}
}

func (r *Rank) take() Delivery {
	m := r.next()
	if r.expected == anyone {
		r.dropFirst()
	} else {
		r.from(r.expected).pop()
	}
	r.backlog -= len(m.Bytes) + messageBytes
	r.spin = spin{}
	r.communicate(m.overhead)
	delivery := m.Delivery
	*m = message{}
	r.world.spare = append(r.world.spare, m)
	return delivery
}
