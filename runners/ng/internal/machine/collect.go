package machine

// A copier copies what is reachable in one graph to another, by Cheney's method. It leaves the original as it was,
// so it serves CREATE as well as the garbage collector.
type copier struct {
	from *graph
	to   graph
	// forward maps the nodes of from to their copies, and origins maps those back.
	forward, origins []ref
	// metHole says that a node under evaluation was reached.
	metHole bool
}

func (m *Machine) beginCopy(from *graph) *copier {
	c := &m.copier
	m.empty(&c.to)
	for _, origin := range c.origins {
		c.forward[origin] = null
	}
	if len(c.forward) < len(from.nodes) {
		c.forward = make([]ref, cap(from.nodes))
	}
	c.from, c.origins, c.metHole = from, c.origins[:0], false
	c.to.nodes = append(c.to.nodes, commonNodes[:]...)
	return c
}

func (c *copier) copy(r ref) ref {
	if r < firstFree {
		return r
	}
	if c.forward[r] == null {
		c.forward[r], c.origins = c.to.add(c.from.nodes[r]), append(c.origins, r)
	}
	return c.forward[r]
}

// finish copies all that the copied nodes lead to.
func (c *copier) finish() {
	for i := int(firstFree); i < len(c.to.nodes); i++ {
		switch n := c.to.nodes[i]; n.kind {
		case intNode, realNode, boolNode, eodNode:
		case blockNode, faultNode:
			c.to.nodes[i].x = ref(len(c.to.boxes))
			c.to.boxes = append(c.to.boxes, c.from.boxes[n.x].retain())
		case inputNode:
			c.to.nodes[i].x = ref(len(c.to.inputs))
			c.to.inputs = append(c.to.inputs, c.from.inputs[n.x])
			c.to.inputs[len(c.to.inputs)-1].origin = n.x
		case holeNode:
			c.metHole = true
		default:
			n.x, n.y, n.z = c.copy(n.x), c.copy(n.y), c.copy(n.z)
			c.to.nodes[i] = n
		}
	}
}

const (
	// A rank's processes share nurseryNodes between them, so that their garbage stays in the cache.
	nurseryNodes              = 1 << 14
	minNursery, maxNursery    = 64, 1 << 12
	maxBoxedBytes, nodeBytes  = 128 << 10, 16
	largeGraph, smallHeadroom = 1 << 20, 3
	// spareNodes is all the room that a new process gets, since most end before they need more.
	spareNodes = 24
)

// collect is one process's garbage collector. It tells the producers whose INPUT nodes have become unreachable.
func (m *Machine) collect(p *process) {
	c := m.beginCopy(&p.graph)
	// Growing step by step would touch several times as much fresh memory.
	if cap(c.to.nodes) < len(p.nodes) {
		c.to.nodes = append(make([]node, 0, 2*len(p.nodes)), c.to.nodes...)
		c.origins = make([]ref, 0, 2*len(p.nodes))
	}
	p.awaited = c.copy(p.awaited)
	for i, r := range p.stack {
		p.stack[i] = c.copy(r)
	}
	for i := range p.dump {
		p.dump[i].update = c.copy(p.dump[i].update)
	}
	for i := range p.deferred {
		d := &p.deferred[i]
		d.root, d.result = c.copy(d.root), c.copy(d.result)
	}
	c.finish()
	for _, kept := range c.to.inputs {
		p.inputs[kept.origin].state = closed
	}
	m.closeInputs(p)
	m.resize(p, len(c.to.nodes))
	if room := p.limit + spareNodes; cap(p.nodes) < room {
		p.nodes = make([]node, 0, room+room/8)
	}
	m.assign(&p.graph, &c.to)
	p.made += int64(len(p.nodes))
	m.empty(&c.to)
}

// resize sets the size at which the graph is next collected.
func (m *Machine) resize(p *process, live int) {
	headroom := live + len(p.stack)
	if headroom < largeGraph {
		headroom *= smallHeadroom
	}
	p.nursery = min(max(minNursery, 2*p.nursery), max(minNursery, nurseryNodes/max(1, m.running)), maxNursery)
	// A graph that is about to pass the limit is not given room to double first.
	headroom = max(min(headroom, maxNodes+maxNodes/8-live), p.nursery)
	p.limit = live + headroom
}

// needsCollection counts blocks too, since a few nodes may hold on to much memory.
func (p *process) needsCollection() bool {
	return len(p.nodes) > p.limit || p.boxedBytes > maxBoxedBytes+nodeBytes*len(p.nodes)
}
