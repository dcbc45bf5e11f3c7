package machine

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// minProcessesPerRank is what a rank may host however small its share of MaxProcesses is.
const minProcessesPerRank = 2000

// A birth describes a new process, or a family of them. It travels with a copy of the graph.
type birth struct {
	site, id, parent int64
	// rows and columns are 1 for a lone process. Member [i, j] has the (i·columns + j)-th identity from id.
	rows, columns int64
	// readers is 0 for a lone process, whose first reader is the parent's claim.
	readers, claim int64
	// firstClaim starts the identities of the claims for the INPUT nodes in the graph, member by member.
	firstClaim int64
}

// A creation is a birth whose graph has not been copied out yet.
type creation struct {
	birth
	rank int
	// root is the subgraph, and result the node that stands for it in the creator.
	root, result ref
	// depth is that of the creator's dump.
	depth int
}

// An idSource hands out identities that no other rank does: those equal to its rank modulo the number of ranks.
type idSource struct{ next, stride int64 }

func (s *idSource) take(n int64) int64 {
	first := s.next
	s.next += n * s.stride
	return first
}

func (m *Machine) rankOf(placement int64) int {
	return int((placement%m.ranks + m.ranks) % m.ranks)
}

// create is CREATE. By default a process's k-th child goes k ranks further on.
func (m *Machine) create(p *process, in *gcode.Instruction) {
	p.children++
	placement := int64(m.rank + p.children)
	if in.B&gcode.Placed != 0 {
		rank := p.pop(1)[0]
		if p.nodes[rank].kind != intNode {
			p.stack[len(p.stack)-1] = rank
			return
		}
		placement = p.intAt(rank)
	}
	c := creation{rank: m.rankOf(placement), root: p.pop(1)[0], depth: -1}
	c.birth = birth{site: int64(in.A), id: m.processIDs.take(1), parent: p.id, rows: 1, columns: 1,
		claim: m.claimIDs.take(1)}
	c.result = p.addInput(input{producer: address{c.id, c.rank}, claim: c.claim, state: claimed})
	if in.B&gcode.Deferred != 0 {
		c.depth = len(p.dump)
	}
	p.stack, p.deferred = append(p.stack, c.result), append(p.deferred, c)
	m.start(p, -1)
}

// start carries out the creations that were deferred at the depth. A graph that is under evaluation cannot be
// copied, so if one of them reaches such a node they all stay in the creator, which gives the same values.
func (m *Machine) start(p *process, depth int) {
	first := len(p.deferred)
	for first > 0 && p.deferred[first-1].depth == depth {
		first--
	}
	group := p.deferred[first:]
	p.deferred = p.deferred[:first]
	copyable := !slices.ContainsFunc(group, func(c creation) bool { return m.pack(p, c.root).metHole })
	for _, c := range group {
		switch {
		case !copyable:
			m.keep(p, c)
		case len(group) > 1:
			m.dispatch(c, &m.pack(p, c.root).to)
		default:
			m.dispatch(c, &m.copier.to)
		}
	}
}

// packedRoot is where a packed graph has its root.
const packedRoot = firstFree

func (m *Machine) pack(p *process, root ref) *copier {
	c := m.beginCopy(&p.graph)
	if c.copy(root) != packedRoot {
		c.to.add(p.nodes[root])
	}
	c.finish()
	m.fuel -= len(c.to.nodes)
	return c
}

func (m *Machine) keep(p *process, c creation) {
	m.report.Kept++
	if n := p.nodes[c.result]; n.kind == inputNode {
		p.inputs[n.x].state = closed
		p.nodes[c.result] = node{kind: applyNode + gcode.Identity, x: c.root}
	} else {
		n.kind, n.x = tableNode, p.tabulate(c.root, c.rows, c.columns)
		p.nodes[c.result] = n
	}
}

// dispatch sends a packed graph to the ranks that will host it. First it tells the producers of the graph's INPUT
// nodes: coming from the creator, that news cannot be overtaken by the release of the creator's own claim.
func (m *Machine) dispatch(c creation, g *graph) {
	c.firstClaim = m.claimIDs.take(c.rows * c.columns * int64(len(g.inputs)))
	for i, in := range g.inputs {
		for k := int64(0); in.state >= claimed && k < c.rows*c.columns; k++ {
			consumer := address{c.id + k*m.ranks, m.rankOf(int64(c.rank) + k%c.columns)}
			m.signal(in.producer.rank,
				notice{copyNotice, in.producer.id, consumer, m.claimOf(c.birth, k, i, g), in.next})
		}
	}
	for column := range min(c.columns, m.ranks) {
		if rank := m.rankOf(int64(c.rank) + column); rank == m.rank {
			m.host(c.birth, m.rank, g)
		} else {
			m.writeBirth(rank, c.birth, g)
		}
	}
}

func (m *Machine) claimOf(b birth, member int64, input int, g *graph) int64 {
	return b.firstClaim + (member*int64(len(g.inputs))+int64(input))*m.ranks
}

// host creates this rank's share of a birth.
func (m *Machine) host(b birth, parentRank int, g *graph) {
	if b.readers == 0 {
		if p := m.instantiate(b, 0, g); p != nil {
			m.handleNotice(notice{copyNotice, b.id, address{b.parent, parentRank}, b.claim, 0})
		}
		return
	}
	for row := int64(0); row < b.rows && !m.halted; row++ {
		for column := int64(m.rank); column < b.columns; column += m.ranks {
			if p := m.instantiate(b, row*b.columns+column, g); p != nil {
				i, j := p.integer(row), p.integer(column)
				p.nodes[packedRoot].x, p.nodes[packedRoot].y = i, j
			}
		}
	}
}

func (m *Machine) instantiate(b birth, member int64, g *graph) *process {
	limit := max(m.config.MaxProcesses/m.ranks, min(m.config.MaxProcesses, minProcessesPerRank))
	if int64(len(m.processes)) > limit {
		site := m.program.Processes[b.site]
		m.halt(&Fault{site.Pos, fmt.Sprintf("runaway process creation: "+
			"%s would put more than %d processes on rank %d (--max-processes raises the limit)", site.Name, limit,
			m.rank)})
		return nil
	}
	p := m.process(b.id + member*m.ranks)
	p.site, p.readers = int32(b.site), b.readers
	p.claims = slices.Grow(p.claims, m.program.Processes[b.site].Consumers)
	m.assign(&p.graph, g)
	for i := range p.inputs {
		in := &p.inputs[i]
		in.claim, in.state = m.claimOf(b, member, i, g), min(in.state, claimed)
	}
	m.begin(p, packedRoot)
	m.report.Created++
	if m.config.Record {
		m.report.Processes = append(m.report.Processes, Process{p.id, b.parent, m.rank, int(b.site)})
	}
	return p
}

// family is FAMILY. Its args are the rows, the columns, the readers and the call that is member [0, 0].
func (m *Machine) family(p *process, in *gcode.Instruction, args []ref) ref {
	for _, size := range args[:3] {
		if p.nodes[size].kind != intNode {
			return size
		}
	}
	rows, columns, readers := p.intAt(args[0]), p.intAt(args[1]), p.intAt(args[2])
	if most := m.config.MaxProcesses; min(rows, columns) < 0 || columns > 0 && rows > most/columns {
		return p.fault(m.program.Positions[p.pc],
			fmt.Sprintf("a family must have from 0 to %d members (--max-processes raises the limit)", most))
	}
	if in.A < 0 {
		return p.add(node{kind: tableNode, x: p.tabulate(args[3], rows, columns), y: args[0], z: args[1]})
	}
	if readers <= 0 {
		readers = anyReaders
	}
	c := creation{root: args[3], depth: len(p.dump)}
	c.birth = birth{site: int64(in.A), id: m.processIDs.take(rows * columns), parent: p.id, rows: rows,
		columns: columns, readers: readers}
	c.result = p.add(node{kind: groupNode, x: p.integer(c.id), y: args[0], z: args[1]})
	p.deferred = append(p.deferred, c)
	return c.result
}

// tabulate returns the members of a local family as a balanced tree of conses, so that each is evaluated once.
func (g *graph) tabulate(first ref, rows, columns int64) ref {
	var tree func(from, n int64) ref
	tree = func(from, n int64) ref {
		if n > 1 {
			return g.cons(tree(from, n/2), tree(from+n/2, n-n/2))
		}
		member := g.nodes[first]
		member.x, member.y = g.integer(from/max(1, columns)), g.integer(from%max(1, columns))
		return g.add(member)
	}
	return tree(0, rows*columns)
}

// member is MEMBER. Its args are the family, the row and the column.
func (m *Machine) member(p *process, args []ref) ref {
	for _, arg := range args {
		if absorbs(p.nodes[arg].kind) {
			return arg
		}
	}
	family := p.nodes[args[0]]
	row, column, rows, columns := p.intAt(args[1]), p.intAt(args[2]), p.intAt(family.y), p.intAt(family.z)
	for _, index := range [][2]int64{{row, rows}, {column, columns}} {
		if index[0] < 0 || index[0] >= index[1] {
			return p.fault(m.program.Positions[p.pc],
				fmt.Sprintf("the index is %d, but must be at least 0 and less than %d", index[0], index[1]))
		}
	}
	k := row*columns + column
	if family.kind == groupNode {
		producer := address{p.intAt(family.x) + k*m.ranks, m.rankOf(column)}
		return p.addInput(input{producer: producer, claim: m.claimIDs.take(1), state: unclaimed})
	}
	tree := family.x
	for n := rows * columns; n > 1; {
		if half := n / 2; k < half {
			tree, n = p.nodes[tree].x, half
		} else {
			tree, k, n = p.nodes[tree].y, k-half, n-half
		}
	}
	return tree
}
