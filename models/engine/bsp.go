package engine

import (
	"cmp"

	"github.com/gongbench/gong/models"
)

// bsp is the BSP model. A superstep costs w + h·g + l, and delivers its messages when it ends: at a barrier, or when
// every rank waits.
//
// With early delivery, a rank that does not wait for the barrier gets each message as a superstep of its own would
// deliver it: every word takes g at the source and g at the destination, the two overlapping, and the message arrives
// l later.
type bsp struct {
	*world
	// levels has the parameters between nodes and within one.
	levels   [2]*models.BSP
	l, start Time
	early    bool

	// ports has an entry for each processor. A rank's traffic is in that of its first.
	ports  []port
	active []*port
	// undelivered has the superstep's messages, unless they are delivered early.
	undelivered []*message
	// cardWords has the words that leave and that enter each node.
	cardWords [][2]float64

	// totals covers the timed region, which so many ranks have left. It means nothing once a rank has taken a message
	// early.
	totals     Supersteps
	stopped    int
	takenEarly bool
	// regionStart is the latest start of the region, and workEnd the time by which shared cores have done its work.
	regionStart, workEnd Time
}

// A port is what one processor has done in the superstep.
type port struct {
	processor      *processor
	sent, received [2]relation
	work           Time
	// regionWork and operations count only what was done in the timed region.
	regionWork Time
	operations float64
	// sending and receiving are the times until which early messages keep the port busy.
	sending, receiving Time
	outsideRegion      bool
}

// A relation is the traffic of one rank in one direction, at one level.
type relation struct{ words, requests float64 }

func newBSP(w *world) *bsp {
	parameters := w.machine.BSP
	return &bsp{
		world: w, levels: [2]*models.BSP{parameters, cmp.Or(parameters.Node, parameters)},
		l: w.scale.Ticks(parameters.On(w.ranks).L), ports: make([]port, len(w.processors)),
		cardWords: make([][2]float64, len(w.cards.nodes)),
	}
}

// port returns a processor's port, and notes that it has taken part in the superstep.
func (b *bsp) port(p *processor) *port {
	port := &b.ports[p.index]
	if port.processor == nil {
		port.processor, b.active = p, append(b.active, port)
	}
	return port
}

func (b *bsp) worked(p *processor, duration Time, operations float64) {
	port := b.port(p)
	if port.work = port.work.after(duration); !port.outsideRegion {
		port.regionWork, port.operations = port.regionWork.after(duration), port.operations+operations
	}
}

func (b *bsp) mark(p *processor, kind OpKind) {
	port := b.port(p)
	if port.outsideRegion {
		b.stopped--
	}
	if port.outsideRegion = kind == RegionStop; port.outsideRegion {
		b.stopped++
		return
	}
	port.regionWork, port.operations = 0, 0
	b.totals, b.takenEarly, b.regionStart, b.workEnd = Supersteps{}, false, p.clock, 0
}

func (b *bsp) level(m *message) int {
	if b.cards.within(m) {
		return 1
	}
	return 0
}

func (b *bsp) send(source *processor, m *message, load models.Load) {
	if m.source != m.to {
		b.count(m, load)
	}
	switch {
	case load.Kind == models.Reply:
		// The superstep of the request has paid for it.
		b.land(m, b.start)
	case m.source == m.to || load.Kind == models.Bookkeeping:
		b.land(m, source.clock)
	case !b.early:
		b.port(source)
		b.undelivered = append(b.undelivered, m)
	default:
		port, level := b.port(source), b.level(m)
		m.cost = b.scale.Ticks(b.levels[level].Transfer(m.words(), float64(max(1, load.Requests))))
		m.start = max(port.sending, source.clock)
		port.sending = m.start.after(m.cost)
		m.arrival, m.early = port.sending, true
		var occupancy Time
		if b.cards.ranksPerNode > 0 && level == 0 {
			occupancy = b.scale.Ticks(m.words() * b.levels[0].Card)
		}
		b.depart(m, occupancy)
	}
}

// count adds a message to the h-relation. Fetched words flow the other way, and take their share of the requests.
func (b *bsp) count(m *message, load models.Load) {
	words, fetch := 0.0, float64(load.Fetch)
	if load.Kind == models.Payload {
		words = m.words()
	}
	if words+fetch == 0 {
		return
	}
	requestsPerWord, level := float64(max(1, load.Requests))/(words+fetch), b.level(m)
	add := func(words float64, source, destination *port) {
		for _, h := range [...]*relation{&source.sent[level], &destination.received[level]} {
			h.words, h.requests = h.words+words, h.requests+words*requestsPerWord
		}
	}
	source, destination := b.port(b.processor(m.source, 0)), b.port(b.processor(m.to, 0))
	add(words, source, destination)
	add(fetch, destination, source)
}

func (b *bsp) travel(m *message) { b.schedule(m.arrival, m) }

func (b *bsp) move(event Event[action]) {
	m := event.What.message
	port := b.port(b.processor(m.to, 0))
	port.receiving = max(port.receiving.after(m.cost), event.At)
	b.land(m, port.receiving.after(b.l))
}

func (b *bsp) receive(m *message) Time {
	if m.early && m.superstep == b.superstep && !b.ports[m.to].outsideRegion {
		b.takenEarly = true
	}
	return 0
}

// shared returns the time of work of which the busiest processor has so much, and all have so much together.
func (b *bsp) shared(most Time, total float64) Time {
	if b.machine.Sharing(b.ranks) == 1 {
		return most
	}
	return max(most, Scale(1).Ticks(total/float64(b.machine.Cores)))
}

// hRelation returns the superstep's h and its time.
func (b *bsp) hRelation() (h float64, time Time) {
	cost := func(traffic [2]relation) float64 {
		h = max(h, traffic[0].words+traffic[1].words)
		return b.levels[0].Transfer(traffic[0].words, traffic[0].requests) +
			b.levels[1].Transfer(traffic[1].words, traffic[1].requests)
	}
	var most, total float64
	for _, port := range b.active {
		sending := cost(port.sent)
		most, total = max(most, sending, cost(port.received)), total+sending
	}
	hg := b.machine.SharedTransfer(b.ranks, most, total)
	if b.levels[0].Card > 0 && b.cards.ranksPerNode > 0 {
		hg = max(hg, b.mostCardWords()*b.levels[0].Card)
	}
	return h, b.scale.Ticks(hg)
}

func (b *bsp) mostCardWords() (most float64) {
	card := func(p *port) *[2]float64 { return &b.cardWords[int(p.processor.index)/b.cpus/b.cards.ranksPerNode] }
	for _, port := range b.active {
		words := card(port)
		words[0], words[1] = words[0]+port.sent[0].words, words[1]+port.received[0].words
		most = max(most, words[0], words[1])
	}
	for _, port := range b.active {
		*card(port) = [2]float64{}
	}
	return most
}

// addRegionWork adds the superstep's work to the totals.
func (b *bsp) addRegionWork() {
	var (
		operations, total float64
		most              Time
	)
	for _, port := range b.active {
		operations, most = max(operations, port.operations), max(most, port.regionWork)
		total += float64(port.regionWork)
	}
	work := b.shared(most, total)
	b.totals.W, b.totals.WorkTime = b.totals.W+operations, b.totals.WorkTime+b.scale.Units(work)
	if work > most {
		b.workEnd = max(b.start, b.regionStart).after(work)
	}
}

func (b *bsp) barrier(last *processor) (Time, cause) {
	var (
		most  Time
		total float64
	)
	for _, port := range b.active {
		most, total = max(most, port.work), total+float64(port.work)
	}
	worked := b.start.after(b.shared(most, total))
	h, hg := b.hRelation()
	if b.addRegionWork(); b.stopped < b.ranks {
		b.totals.H, b.totals.S = b.totals.H+h, b.totals.S+1
	}
	why := cause{departure: max(last.clock, worked), sync: b.l, trail: last.trail}
	b.start = max(last.clock, worked.after(hg)).after(b.l)
	for _, port := range b.active {
		port.reset()
	}
	b.active = b.active[:0]
	for _, m := range b.undelivered {
		m.departure, m.trail = why.departure, why.trail
		b.land(m, b.start)
	}
	b.undelivered = b.undelivered[:0]
	return b.start, why
}

func (p *port) reset() { *p = port{outsideRegion: p.outsideRegion} }

// deliverAll ends a superstep in which every rank waits, and reports whether it had any message to deliver.
func (b *bsp) deliverAll() bool {
	if len(b.undelivered) == 0 {
		return false
	}
	last := b.active[0].processor
	for _, port := range b.active {
		if port.processor.clock > last.clock {
			last = port.processor
		}
	}
	b.barrier(last)
	return true
}
