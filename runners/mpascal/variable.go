package mpascal

import (
	"errors"
	"fmt"

	"github.com/gongbench/gong/runners/internal/plain"
	"github.com/gongbench/gong/transport"
)

// A Var is a remote VAR parameter: memory of one process that its descendants may write, but not read.
// The owner may read it once the child through which it was written has ended.
type Var[T any] struct {
	target
	length int
}

// A target is a place, in bytes, in one of a process's variables. It heads the data of a store.
// Without an owner it is a rank and an address, for Store.
type target struct {
	owner            processID
	variable, offset int
}

// NewVar makes a VAR parameter of the process's memory.
func NewVar[T any](owner *Process, memory []T) Var[T] {
	owner.check(plain.Check[T]())
	owner.variables = append(owner.variables, transport.Bytes(memory))
	return Var[T]{target{owner: owner.id, variable: len(owner.variables) - 1}, len(memory)}
}

// Len returns the number of values.
func (v Var[T]) Len() int { return v.length }

// Slice returns the values from i up to, but not including, j.
func (v Var[T]) Slice(i, j int) Var[T] {
	if i < 0 || j < i || j > v.length {
		panic(fmt.Sprintf("values %d up to %d of a VAR parameter of %d", i, j, v.length))
	}
	v.offset, v.length = v.offset+i*plain.Size[T](), j-i
	return v
}

// At returns value i alone.
func (v Var[T]) At(i int) Var[T] { return v.Slice(i, i+1) }

// Write stores the values from the start of the parameter, with one message.
func (v Var[T]) Write(p *Process, values ...T) {
	if len(values) > v.length {
		p.Abort(fmt.Errorf("it writes %d values to a VAR parameter of %d", len(values), v.length))
	}
	p.storeAt(v.target, transport.Bytes(values))
}

func (p *Process) store(body []byte) { p.storeAt(*plain.At[target](body), body[plain.Size[target]():]) }

// storeAt passes a store up through the parents, so that it cannot be overtaken by the news of their end.
func (p *Process) storeAt(t target, data []byte) {
	switch m := p.program; {
	case t.owner == p.id:
		copy(p.variables[t.variable][t.offset:], data)
	case t.owner == 0 && t.variable == m.rank && m.Stored != nil:
		m.Stored(int64(t.offset), data)
	case p.isMain:
		p.Abort(errors.New("a VAR parameter was written by a process that does not descend from its owner"))
	default:
		message := m.newMessage(header{kind: storing, process: p.parent}, plain.Size[target]()+len(data))
		*plain.At[target](message[headerSize:]) = t
		copy(message[headerSize+plain.Size[target]():], data)
		m.ep.Send(p.parentRank, message, transport.Load{Words: transport.Words(len(data))})
	}
}
