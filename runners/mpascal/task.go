package mpascal

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A Task is a Procedure for an interpreter, which lays the arguments out itself, and says what of them is payload.
type Task struct{ number uint16 }

// NewTask declares a task. Its body owns the arguments, which are aligned to 8 bytes.
func NewTask(m *Program, name string, body func(p *Process, arguments []byte)) Task {
	m.declare(checkDeclarations(len(m.procedures)))
	m.procedures = append(m.procedures, procedure{name, func(encoded []byte, _ int) func(*Process) {
		arguments := transport.Bytes(slices.Clone(transport.Values[uint64](encoded)))
		return func(p *Process) { body(p, arguments) }
	}})
	return Task{uint16(len(m.procedures) - 1)}
}

// A Child is a process that is about to be created.
type Child struct {
	// Rank comes from Place or NextRank.
	Rank  int
	Ports []Ports
	// Arguments is whole words, of which so many are payload.
	Arguments []byte
	Words     int
	// Work is what making the arguments took. It is charged just before the creation.
	Work models.Work
}

// NextRank places a child that has no @: on shared memory on the lowest of the ranks with the fewest processes,
// and otherwise the k-th on rank (%SELF + k) mod p.
func (p *Process) NextRank() int {
	m := p.program
	if p.created++; m.isShared() {
		return m.common.occupyLeastLoaded()
	}
	return (m.rank + p.created) % m.size
}

// Place places a child with the operator @.
func (p *Process) Place(rank int) int {
	m := p.program
	if rank < 0 || rank >= m.size {
		p.Abort(fmt.Errorf("@%d is out of range: the processors are 0 to %d", rank, m.size-1))
	}
	if p.created++; m.isShared() {
		m.common.occupy(rank)
	}
	return rank
}

// Fork creates a process, which the parent may Join.
func (t Task) Fork(parent *Process, c Child) {
	parent.forked++
	t.create(parent, byFork, []Child{c})
}

// Forall creates some of the processes of a FORALL, which TryEndForall ends. All ranks are told of ports, once
// for each call.
func (t Task) Forall(parent *Process, children ...Child) {
	parent.looping += len(children)
	t.create(parent, inForall, children)
}

// TryEndForall reports whether the processes that Task.Forall created have ended. Otherwise the process must Wait or
// Park.
func (p *Process) TryEndForall() bool {
	if p.looping > 0 {
		p.waitsFor = child
	}
	return p.looping == 0
}

// HasChildren reports whether any child is not yet known to have ended.
func (p *Process) HasChildren() bool { return p.looping > 0 || p.forked > p.ended }

// Store writes a remote VAR that an interpreter keeps itself. The data passes up through the process's ancestors to the
// first on the rank, where Program.Stored is called.
func (p *Process) Store(rank int, address int64, data []byte) {
	p.storeAt(target{variable: rank, offset: int(address)}, data)
}

func (t Task) create(parent *Process, origin uint32, children []Child) {
	m := parent.program
	first := processID(m.rank)<<32 | processID(m.serial+1)
	m.serial += uint32(len(children))
	if !m.isShared() {
		var placements []placement
		for i, c := range children {
			for _, port := range c.Ports {
				placements = addPlacement(placements, port.span(), first+processID(i), c.Rank)
			}
		}
		m.announce(placements, parent.Line)
	}
	for i, c := range children {
		if c.Work.Operations > 0 {
			m.ep.Charge(c.Work)
		}
		h := header{kind: creating, number: t.number, process: first + processID(i), rank: uint32(parent.Line)}
		message := m.newMessage(h, plain.Size[lineage]()+len(c.Arguments))
		*plain.At[lineage](message[headerSize:]) = lineage{parent.id, m.rank, origin}
		copy(message[headerSize+plain.Size[lineage]():], c.Arguments)
		m.ep.Send(c.Rank, message, transport.Load{Kind: transport.Creation, Words: c.Words})
	}
}
