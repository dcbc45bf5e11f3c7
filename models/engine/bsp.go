package engine

import "github.com/gongbench/gong/models"

// bsp is the BSP model. A barrier ends a superstep at w + h·g + l.
//
// A rank that does not wait for the barrier gets each message as a superstep of its own would deliver it: every word
// takes g at the source and g at the destination, the two overlapping, and the message arrives l later.
type bsp struct {
	*world
	parameters *models.BSP
	l, start   Time
	ports      []bspPort
}

type bspPort struct {
	sent, received relation
	// computedBefore is the rank's computation before the superstep.
	computedBefore     Time
	sending, receiving Time
}

// A relation is the traffic of one rank in one direction.
type relation struct{ words, requests float64 }

func newBSP(w *world) *bsp {
	return &bsp{world: w, parameters: w.machine.BSP, l: w.scale.Ticks(w.machine.BSP.L), ports: make([]bspPort, len(w.ranks))}
}

// cost returns h·g, with g at the mean size of the requests.
func (b *bsp) cost(h relation) Time {
	g := b.parameters.G
	if len(b.parameters.Block) > 0 && h.words > 0 {
		g = b.parameters.Block.At(h.words / h.requests)
	}
	return b.scale.Ticks(h.words * g)
}

func (b *bsp) send(source *Rank, m *message) {
	m.departure = source.clock
	if m.From != m.to {
		b.count(m)
	}
	if m.load.Kind == models.Reply {
		// The superstep of the request has paid for it.
		b.land(m, b.start)
		return
	}
	if m.From == m.to || m.load.Kind == models.Bookkeeping {
		b.land(m, source.clock)
		return
	}
	port := &b.ports[m.From]
	port.sending = min(Horizon+1, max(port.sending, source.clock)+b.transfer(m))
	b.schedule(port.sending, m, packet{})
}

func (b *bsp) transfer(m *message) Time {
	return b.cost(relation{float64(m.load.Words), float64(max(1, m.load.Requests))})
}

// count adds a message to the h-relation. Fetched words flow the other way, and take their share of the requests.
func (b *bsp) count(m *message) {
	words, fetch := 0.0, float64(m.load.Fetch)
	if m.load.Kind == models.Payload {
		words = float64(m.load.Words)
	}
	if words+fetch == 0 {
		return
	}
	requestsPerWord := float64(max(1, m.load.Requests)) / (words + fetch)
	add := func(words float64, source, destination *bspPort) {
		for _, h := range [...]*relation{&source.sent, &destination.received} {
			h.words, h.requests = h.words+words, h.requests+words*requestsPerWord
		}
	}
	add(words, &b.ports[m.From], &b.ports[m.to])
	add(fetch, &b.ports[m.to], &b.ports[m.From])
}

func (b *bsp) move(at Time, m *message, _ packet) {
	port := &b.ports[m.to]
	port.receiving = min(Horizon+1, max(port.receiving+b.transfer(m), at))
	b.land(m, port.receiving+b.l)
}

func (b *bsp) barrier(lastArrival Time) (leave, communication Time) {
	var w, hg Time
	for id, r := range b.ranks {
		port := &b.ports[id]
		w = max(w, r.spent.computation-port.computedBefore)
		hg = max(hg, b.cost(port.sent), b.cost(port.received))
	}
	communication = max(0, b.start+w+hg-lastArrival)
	b.start = lastArrival + communication + b.l
	for id, r := range b.ranks {
		b.ports[id] = bspPort{computedBefore: r.spent.computation}
	}
	return b.start, communication
}
