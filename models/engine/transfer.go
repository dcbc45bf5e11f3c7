package engine

import "github.com/gongbench/gong/models"

// maySend comes before a send.
func (r *Rank) maySend(to int32, load models.Load) bool {
	g := r.group
	if n := g.logGP; n != nil {
		// The processor takes arrivals in while it waits for the card.
		free := n.card(r.id, 0).Transmit
		if free <= r.clock || to == r.id || load.Kind == models.Bookkeeping || g.isNext(free, phaseRun|uint64(r.id)) {
			return r.catchUp(phaseRun)
		}
		r.cause = cause{}
		r.setAlarm(free, phaseRun)
		return false
	}
	crowded := g.members[to].backlog > backlogBytes || g.messages.inUse > 2*g.ranks+surplusUnread
	return !crowded || r.catchUp(phaseRun)
}

func (r *Rank) newMessage(to, communicator int32, tag, size int64) *message {
	r.sent++
	m := r.group.messages.get()
	m.address, m.to, m.size, m.order = address{r.id, communicator, tag}, to, size, uint64(r.id)<<sentBits|r.sent
	return m
}

// send returns a request if the send is not yet done.
func (r *Rank) send(m *message, load models.Load) *request {
	g := r.group
	g.members[m.to].backlog += len(m.contents) + messageBytes
	if !g.byArrival {
		g.match(m)
	}
	return g.send(r.processor, m, load)
}

// post starts a receive or a probe.
func (r *Rank) post(kind OpKind, wanted address) *request {
	q := r.group.newRequest(kind, r.id, wanted, r.processor, r.clock)
	r.group.post(q)
	return q
}

// await waits until a request is done. The rank must then finish it.
func (r *Rank) await(q *request) bool {
	g := r.group
	r.awaited = q
	if g.cores == nil && g.logGP == nil && len(r.background) == 0 {
		// Nothing else can happen to the rank meanwhile, so the order of events does not matter.
		if r.parked = !q.done; r.parked {
			return false
		}
		g.idle(r.processor, r.due(q), q.cause)
		return true
	}
	for r.mayYield() && (g.cores != nil || r.catchUp(phaseRun)) {
		if r.advanceBackground() {
			continue
		}
		if r.due(q) <= r.clock {
			return true
		}
		if !r.sleep(r.nextNews(q)) {
			break
		}
	}
	return false
}

// due returns the time from which a request can be finished.
func (r *Rank) due(q *request) Time {
	switch {
	case !q.done:
		return never
	case q.message != nil && q.message.superstep < r.group.superstep:
		return r.clock
	}
	return q.at
}

// nextNews returns the first known time at which a rank that awaits a request has something to do.
func (r *Rank) nextNews(awaited *request) (Time, cause) {
	at, why := never, noMessage
	consider := func(q *request) {
		if due := r.due(q); due < at {
			at, why = due, q.cause
		}
	}
	consider(awaited)
	for _, c := range r.background {
		consider(c.pending[c.finished])
	}
	return at, why
}

// finish frees a request that is done, and takes its message if it has one.
func (r *Rank) finish(q *request) (delivery Delivery) {
	if q.message != nil {
		delivery = r.take(q.message)
	}
	if r.awaited == q {
		r.awaited = nil
	}
	r.group.requests.put(q)
	return delivery
}

func (r *Rank) take(m *message) Delivery {
	g, delivery := r.group, Delivery{From: int(m.source), Bytes: m.contents}
	r.backlog -= len(m.contents) + messageBytes
	g.spend(r.processor, communication, g.network.receive(m))
	g.messages.put(m)
	return delivery
}
