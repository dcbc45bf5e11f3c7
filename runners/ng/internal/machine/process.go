package machine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/gcode"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// The limits on one process. Go cannot recover from running out of stack or memory, so the machine stops first.
const (
	maxDepth = 2_000_000
	maxNodes = 16_000_000
)

// A process that has spent longValue reductions on a value that nobody has asked for takes only one turn in
// speculativeShare. Otherwise a few that never end would slow the needed ones, and the refusal of those that loop.
const longValue, speculativeShare = 1 << 20, 32

// rootID is the identity of the process that evaluates the main expression.
const rootID = 0

// An address says where to send a process's messages.
type address struct {
	id   int64
	rank int
}

type phase uint8

const (
	// An expected process is known only from messages that have overtaken its creation.
	expected phase = iota
	reducing
	// An awaiting process has a request outstanding.
	awaiting
	// An ended process only serves its buffer.
	ended
)

// A process is a G-machine with an identity, children, an output buffer and a queue of requests.
type process struct {
	id int64
	// site is the index in Program.Processes of the annotation that created it.
	site     int32
	children int
	phase    phase
	// queued says that it is in the ready queue. It may be there only to be collected, or to be removed.
	queued, probed, unwanted bool

	graph
	stack          []ref
	dump           []frame
	pc, base       int32
	limit, nursery int
	deferred       []creation
	// awaited is the node at which evaluation has stopped.
	awaited ref
	// idle counts the reductions since its last value, and made the nodes that it has built or copied since then.
	idle, made int64
	// passes counts the turns that it has left to others.
	passes int

	output
}

func (m *Machine) name(p *process) string {
	if p.id == rootID {
		return "the root process"
	}
	site := m.program.Processes[p.site]
	return fmt.Sprintf("process %d (%s at %v)", p.id, site.Name, site.Pos)
}

// begin sets a process to evaluate the stream at root, in the graph that it has been given.
func (m *Machine) begin(p *process, root ref) {
	p.stack, p.pc, p.phase = append(p.stack, root), m.program.Functions[gcode.Driver].Entry, reducing
	m.running++
	m.resize(p, len(p.nodes))
	m.schedule(p)
}

// run gives a process its turn.
func (m *Machine) run(p *process) {
	if p.unwanted {
		m.remove(p)
		return
	}
	if p.probed && p.phase != ended {
		p.probed = false
		m.collect(p)
	}
	if p.idle > longValue && len(p.requests) == 0 && p.id != rootID && p.phase == reducing && m.head < len(m.ready) {
		if p.passes++; p.passes%speculativeShare != 0 {
			m.schedule(p)
			return
		}
	}
	for p.phase == reducing && !m.stopped && !p.unwanted {
		if p.needsCollection() {
			m.collect(p)
			if len(p.nodes) > maxNodes {
				m.fail(p, "out of memory: more than %d nodes are in use (is a stream kept while it is read far ahead?)",
					maxNodes)
				return
			}
		}
		fuel, nodes := m.fuel, len(p.nodes)
		trapped := m.reduce(p)
		p.idle, p.made = p.idle+int64(fuel-m.fuel), p.made+int64(len(p.nodes)-nodes)
		switch {
		case trapped && !m.trap(p):
			return
		case len(p.dump) > maxDepth || len(p.stack) > maxNodes:
			m.fail(p, "runaway recursion: the stack is more than %d calls or %d slots deep", maxDepth, maxNodes)
		case p.idle > m.config.MaxReductions, p.made > m.config.MaxMade:
			m.fail(p, "runaway recursion or loop: no value after %d reductions (--max-reductions raises the limit)",
				min(p.idle, m.config.MaxReductions))
		case m.fuel <= 0 && !trapped, m.fuel <= -quantum:
			// A process whose time is up may first finish the value at hand, since someone may be waiting for it.
			m.schedule(p)
			return
		}
	}
}

// trap executes an instruction that reduce has left, and reports whether the process can go on.
func (m *Machine) trap(p *process) bool {
	in := &m.program.Code[p.pc]
	switch in.Opcode {
	case gcode.Eval, gcode.Zip, gcode.Filter, gcode.Sift:
		return m.await(p)
	case gcode.Wait:
		if p.id != rootID && p.produced()-p.delivered >= m.lead(p) {
			return false
		}
	case gcode.End:
		m.end(p)
		return false
	case gcode.Send:
		if m.send(p) {
			p.pc = in.A - 1
		}
	case gcode.Input:
		p.push(p.hostInput(m.config.Inputs[in.A]))
	case gcode.Prim:
		p.push(m.primitive(p, in, p.pop(int(m.program.Functions[in.A].Arity))))
	case gcode.Create:
		m.create(p, in)
	case gcode.Family:
		p.push(m.family(p, in, p.pop(4)))
	case gcode.Member:
		p.push(m.member(p, p.pop(3)))
	case gcode.Start:
		m.start(p, len(p.dump))
	}
	p.pc++
	return true
}

func (p *process) push(r ref) { p.stack = append(p.stack, r) }

// pop returns the top of the stack, which is valid until the next push.
func (p *process) pop(n int) []ref {
	rest := len(p.stack) - n
	top := p.stack[rest:]
	p.stack = p.stack[:rest]
	return top
}

// place returns the innermost place in the source at which the process is at work.
func (m *Machine) place(p *process) syntax.Pos {
	pos := m.program.Positions[p.pc]
	for _, caller := range slices.Backward(p.dump) {
		if pos.Line != 0 {
			break
		}
		pos = m.program.Positions[caller.pc]
	}
	if pos.Line == 0 && p.id != rootID {
		return m.program.Processes[p.site].Pos
	}
	return pos
}

// fail ends a process that cannot finish its present element. A process computes in order, so no later one comes.
func (m *Machine) fail(p *process, format string, args ...any) {
	cause, detail, _ := strings.Cut(fmt.Sprintf(format, args...), ": ")
	fault := faultValue(m.place(p), fmt.Sprintf("%s in %s: %s", cause, m.name(p), detail))
	m.produce(p, fault, true)
	m.end(p)
}

// end gives up all of a process but its buffer.
func (m *Machine) end(p *process) {
	if p.phase == reducing || p.phase == awaiting {
		m.closeInputs(p)
		m.empty(&p.graph)
		p.stack, p.dump, p.deferred, p.phase = p.stack[:0], p.dump[:0], p.deferred[:0], ended
		m.running--
	}
}

// remove ends a process that nobody can read any more. A family's member stays known, to refuse any further reader.
func (m *Machine) remove(p *process) {
	m.end(p)
	m.discard(p, p.produced())
	if p.readers == 0 {
		delete(m.processes, p.id)
		m.recycle(p)
	}
}

func (m *Machine) recycle(p *process) {
	*p = process{
		graph: p.graph, stack: p.stack[:0], dump: p.dump[:0], deferred: p.deferred[:0],
		output: output{values: p.values[:0], claims: p.claims[:0], requests: p.requests[:0]},
	}
	m.freeProcesses.put(p)
}

// process returns the process that a message names, which may not have been created yet.
func (m *Machine) process(id int64) *process {
	p := m.processes[id]
	if p == nil {
		p = m.freeProcesses.get()
		p.id, m.processes[id] = id, p
	}
	return p
}
