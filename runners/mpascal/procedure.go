package mpascal

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

type procedure struct {
	name string
	// bind copies the arguments of so many calls out of a creation message, and returns the process's body.
	bind func(arguments []byte, calls int) func(*Process)
}

// A Procedure is code from which processes are created. A is its value parameters, which are copied to the new
// process: numbers, strings, channels and Vars, and slices, arrays and structs of them.
type Procedure[A any] struct{ number uint16 }

// NewProcedure declares a procedure. Its body sees the variables of the rank on which it runs.
func NewProcedure[A any](m *Program, name string, body func(*Process, A)) Procedure[A] {
	m.declare(plain.CheckDeep[A]())
	m.declare(checkDeclarations(len(m.procedures)))
	m.procedures = append(m.procedures, procedure{name, func(encoded []byte, calls int) func(*Process) {
		arguments := make([]A, calls)
		for i := range arguments {
			arguments[i], encoded = plain.Take[A](encoded)
		}
		return func(p *Process) {
			for _, argument := range arguments {
				body(p, argument)
			}
		}
	}})
	return Procedure[A]{uint16(len(m.procedures) - 1)}
}

func checkDeclarations(count int) error {
	if count > math.MaxUint16 {
		return fmt.Errorf("more than %d declarations of one kind: use an array of channels", math.MaxUint16+1)
	}
	return nil
}

// A Place says where a new process runs, and which channels it alone reads. The zero value has no ports, and puts
// a process's k-th child on rank (%SELF + k) mod p.
type Place struct {
	rank   int
	placed bool
	ports  []Ports
}

// At is the operator @.
func At(rank int) Place { return Place{rank: rank, placed: true} }

// Port is the declaration PORT, with the default placement.
func Port(ports ...Ports) Place { return Place{ports: ports} }

// Port adds a PORT declaration to the placement.
func (place Place) Port(ports ...Ports) Place {
	place.ports = append(place.ports[:len(place.ports):len(place.ports)], ports...)
	return place
}

// Fork creates a process that runs the procedure. The parent goes on, and may Join it later.
func (proc Procedure[A]) Fork(parent *Process, arguments A, place Place) {
	var b brood
	b.add(parent, proc.number, byFork, place)
	b.call(plain.Append(nil, &arguments), place.ports)
	parent.forked++
	b.send(parent.program)
}

// Forall creates a process for each i from first to last, with the arguments and place that each gives,
// and waits for them all.
func (proc Procedure[A]) Forall(parent *Process, first, last int, each func(i int) (A, Place)) {
	proc.ForallGrouping(parent, first, last, 1, each)
}

// ForallGrouping is Forall with one process for each run of grouping values of i, which it takes in order.
// The first of them places the process, and it has the ports of all.
func (proc Procedure[A]) ForallGrouping(parent *Process, first, last, grouping int, each func(i int) (A, Place)) {
	if grouping < 1 {
		parent.Abort(fmt.Errorf("the grouping is %d: it must be at least 1", grouping))
	}
	var b brood
	for i := first; i <= last; i++ {
		arguments, place := each(i)
		if (i-first)%grouping == 0 {
			b.add(parent, proc.number, inForall, place)
		}
		b.call(plain.Append(nil, &arguments), place.ports)
	}
	parent.looping = len(b.children)
	b.send(parent.program)
	for parent.looping > 0 {
		parent.wait(child)
	}
}

// A brood is the children of one Fork or Forall.
type brood struct {
	parent     *Process
	children   []creation
	placements []placement
}

type creation struct {
	rank   int
	header header
	body   []byte
}

func (b *brood) add(parent *Process, procedure uint16, origin uint32, place Place) {
	m := parent.program
	parent.created++
	if !place.placed {
		place.rank = (m.rank + parent.created) % m.size
	}
	if place.rank < 0 || place.rank >= m.size {
		parent.Abort(fmt.Errorf("the placement @%d is out of range: the ranks are 0 to %d", place.rank, m.size-1))
	}
	if len(b.children) >= m.Limits.Processes*m.size {
		parent.Abort(fmt.Errorf("a Forall of more than %d processes a rank: use a grouping", m.Limits.Processes))
	}
	b.parent = parent
	b.children = append(b.children, creation{
		rank:   place.rank,
		header: header{kind: creating, number: procedure, process: m.newID()},
		body:   plain.Append(nil, &lineage{parent.id, m.rank, origin}),
	})
}

// call gives the newest child one more call to make.
func (b *brood) call(arguments []byte, ports []Ports) {
	newest := &b.children[len(b.children)-1]
	newest.header.index++
	newest.body = append(newest.body, arguments...)
	for _, port := range ports {
		b.placements = addPlacement(b.placements, b.parent.checked(port.span()), newest.header.process, newest.rank)
	}
}

// send announces the ports first, so that each rank knows them before it starts a child.
func (b *brood) send(m *Program) {
	m.announce(b.placements, 0)
	for _, c := range b.children {
		words := transport.Words(len(c.body) - plain.Size[lineage]())
		m.send(c.rank, c.header, c.body, transport.Load{Kind: transport.Creation, Words: words})
	}
}

func (m *Program) create(h *header, body []byte) {
	procedure := declaredAt(m, m.procedures, h.number)
	p := &Process{id: h.process, name: procedure.name, Line: int(h.rank)}
	p.lineage, body = *plain.At[lineage](body), body[plain.Size[lineage]():]
	m.start(p, procedure.bind(body, int(h.index)))
}
