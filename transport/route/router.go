package route

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/internal/mail"
)

// A kind says what a packet is. All but data go straight to or from the root, with no delay.
type kind uint32

const (
	data kind = iota
	// arrived says that a rank has entered the barrier, and delivered that one more message has reached it since.
	arrived
	delivered
	released
	ended
	stop
)

// A header starts every packet.
type header struct {
	kind     kind
	from, to uint32
	// A data packet is the index-th of count that carry a pair's serial-th message, of length bytes.
	serial, index, count, length uint32
	// direct means that the packet skips the network.
	direct uint32
	// late is how long the last node held the packet beyond its time. The next one holds it so much less.
	late engine.Time
	// balance is the messages that a rank has sent, less those that it has been delivered, since its last report.
	balance int64
	flags   uint64
}

const (
	headerBytes = int(unsafe.Sizeof(header{}))
	// undelayedPacket is the bytes in a packet when links have no delay to model.
	undelayedPacket = 32 << 10
	nanoseconds     = engine.Scale(1e9)
	// ringLate outlasts the rounding of a clock in seconds, so that a step is due when its alarm rings.
	ringLate = 200
)

func headerOf(packet []byte) *header { return &transport.Values[header](packet[:headerBytes])[0] }

// span returns the part of its message that a packet carries.
func (h *header) span() (start, end int) {
	at := func(index uint32) int { return int(uint64(h.length) * uint64(index) / uint64(h.count)) }
	return at(h.index), at(h.index + 1)
}

// A router moves one rank's packets.
type router struct {
	carrier  transport.Carrier
	ep       *Endpoint
	topology models.Topology
	// half is D/2: a packet's time on a link, and its time at a node.
	half       engine.Time
	congestion bool
	// now is the clock as last read, and alarm the time for which the timer was last set.
	now, alarm engine.Time
	// free is when this node can take another packet, under congestion.
	free engine.Time

	// held has the steps that are waiting for their time.
	held     engine.Queue[func(now engine.Time)]
	holds    uint64
	orders   []order
	packets  [][]byte
	peers    map[int]*peer
	barrier  barrier
	finished bool
}

// A peer is what a router knows of its traffic with another rank.
type peer struct {
	sent, delivered uint32
	// incoming has the messages that are incomplete, or wait for an earlier one.
	incoming map[uint32]*assembly
}

type assembly struct {
	bytes   []byte
	missing uint32
}

func newRouter(e *Endpoint, options Options) *router {
	return &router{
		carrier: e.carrier, ep: e, topology: options.Topology, congestion: options.Congestion,
		half: engine.Time(options.Delay.Nanoseconds()+1) / 2, peers: map[int]*peer{},
	}
}

func (r *router) run() {
	defer close(r.ep.stopped)
	defer timer.cancel(r.carrier)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case transport.Interrupted, *transport.Failure:
			r.ep.fail(cause)
		default:
			r.ep.fail(transport.NewFailure(r.ep.Rank(), fmt.Errorf("routing: %v", cause)))
		}
	}()
	for r.takeOrders(); !r.finished; r.takeOrders() {
		r.runDue()
		r.receive()
	}
}

// receive waits for a packet, and takes those that have come with it, so that their delays start together.
func (r *router) receive() {
	const batch = 256
	m := r.carrier.Receive()
	packets := r.packets[:0]
	for ok := true; ok; m, ok = r.carrier.Poll() {
		if m.From != transport.Nobody {
			packets = append(packets, m.Bytes)
		}
		if len(packets) == batch {
			break
		}
	}
	r.readClock()
	for _, packet := range packets {
		r.handle(packet)
	}
	r.packets = packets
}

func (r *router) takeOrders() {
	r.ep.mutex.Lock()
	r.orders, r.ep.orders = r.ep.orders, r.orders[:0]
	failure := r.ep.failure
	r.ep.mutex.Unlock()
	if failure != nil {
		panic(failure)
	}
	for _, o := range r.orders {
		if o.kind == data {
			r.launch(o)
		} else {
			r.report(o.kind, o.flags)
		}
	}
	clear(r.orders)
}

func (r *router) readClock() { r.now = nanoseconds.Ticks(r.carrier.Now()) }

// hold takes a step at a time, which it is given. Steps that follow from it thus gather no error.
func (r *router) hold(until engine.Time, step func(engine.Time)) {
	r.holds++
	r.held.Push(engine.Event[func(engine.Time)]{At: until, Order: r.holds, What: step})
}

// runDue takes the steps whose time has come, and has the carrier woken for the next.
func (r *router) runDue() {
	for r.held.Len() > 0 {
		r.readClock()
		if at := r.held.First().At; at > r.now {
			if at != r.alarm {
				r.alarm = at
				timer.set(r.carrier, nanoseconds.Units(at+ringLate))
			}
			return
		}
		event := r.held.Pop()
		event.What(event.At)
	}
}

func (r *router) peer(rank int) *peer {
	if r.peers[rank] == nil {
		r.peers[rank] = &peer{incoming: map[uint32]*assembly{}}
	}
	return r.peers[rank]
}

// launch cuts a message into packets, which leave D/2 apart.
func (r *router) launch(o order) {
	destination := r.peer(o.to)
	h := header{from: uint32(r.ep.Rank()), to: uint32(o.to), serial: destination.sent, length: uint32(len(o.bytes))}
	destination.sent++
	r.barrier.unreported++

	h.count = uint32(max(1, math.Ceil(float64(len(o.bytes))/undelayedPacket)))
	start, gap := nanoseconds.Ticks(o.at), engine.Time(0)
	if o.load.Kind == transport.Bookkeeping || r.topology == models.Shared {
		h.direct = 1
	} else if r.half > 0 {
		h.count, gap = uint32(new(models.Link).Packets(float64(o.load.Words))), r.half
		if r.congestion {
			start = max(start, r.free)
			r.free = start + engine.Time(h.count)*gap
		}
	}
	var emit func(engine.Time)
	emit = func(at engine.Time) {
		first, end := h.span()
		r.forward(r.packet(h, o.bytes[first:end]), at)
		if h.index++; h.index < h.count {
			r.hold(at+gap, emit)
			return
		}
		r.carrier.Release(o.bytes)
		r.ep.mutex.Lock()
		r.ep.unsent -= mail.Weight(len(o.bytes))
		r.ep.mutex.Unlock()
	}
	r.hold(start, emit)
}

func (r *router) packet(h header, body []byte) []byte {
	packet := r.carrier.Allocate(headerBytes + len(body))
	*headerOf(packet) = h
	copy(packet[headerBytes:], body)
	return packet
}

// forward sends on a packet that was due to leave at a time.
func (r *router) forward(packet []byte, due engine.Time) {
	h := headerOf(packet)
	h.late = r.now - due
	next := int(h.to)
	if h.direct == 0 {
		next = r.topology.Next(r.ep.Size(), r.ep.Rank(), next)
	}
	r.carrier.Send(next, packet, transport.Load{})
}

// handle takes a packet from the carrier. A link's delay is served here, at its far end, by this node's own clock:
// so hosts need not agree on the time, and what the real hop costs comes on top.
func (r *router) handle(packet []byte) {
	h := headerOf(packet)
	if h.kind != data {
		r.control(*h)
		r.carrier.Release(packet)
		return
	}
	pass := func(at engine.Time) {
		if int(h.to) == r.ep.Rank() {
			r.assemble(packet)
		} else {
			r.forward(packet, at)
		}
	}
	switch {
	case r.half == 0 || h.direct != 0:
		pass(r.now)
	case r.congestion:
		r.hold(r.now-h.late+r.half, func(at engine.Time) {
			r.free = max(at, r.free) + r.half
			r.hold(r.free, pass)
		})
	default:
		r.hold(r.now-h.late+2*r.half, pass)
	}
}

// assemble adds a packet to its message, and delivers the pair's messages that are then complete, in order.
func (r *router) assemble(packet []byte) {
	h := *headerOf(packet)
	source := r.peer(int(h.from))
	message := source.incoming[h.serial]
	if message == nil {
		message = &assembly{bytes: r.carrier.Allocate(int(h.length)), missing: h.count}
		source.incoming[h.serial] = message
	}
	start, _ := h.span()
	copy(message.bytes[start:], packet[headerBytes:])
	message.missing--
	r.carrier.Release(packet)

	for next := source.incoming[source.delivered]; next != nil && next.missing == 0; next = source.incoming[source.delivered] {
		delete(source.incoming, source.delivered)
		source.delivered++
		r.ep.deliver(transport.Message{From: int(h.from), Bytes: next.bytes})
		if r.barrier.unreported--; r.barrier.waiting {
			r.report(delivered, 0)
		}
	}
}
