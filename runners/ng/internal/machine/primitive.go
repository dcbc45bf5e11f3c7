package machine

import (
	"fmt"
	"unsafe"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// A Primitive is a function on elements that the host supplies.
type Primitive struct {
	Do func(*Call) Value
	// Quick spares the rank from sending before the call and looking for requests after it.
	Quick bool
}

// A Call is one application of a primitive. It and its blocks are valid until the primitive returns.
type Call struct {
	m    *Machine
	args []Value
	made []*box
}

// Arg returns argument i, from 0.
func (c *Call) Arg(i int) Value { return c.args[i] }

// Int returns argument i, which is an integer.
func (c *Call) Int(i int) int { return int(c.args[i].Int()) }

// Charge makes a Call the meter of the steps that its primitive runs.
func (c *Call) Charge(work models.Work) { c.m.ep.Charge(work) }

// Contents returns the memory of argument i, which is a block.
func Contents(c *Call, i int) []byte { return c.args[i].box.bytes }

// Allocate returns memory that lasts as long as the call, or as any block made of it.
func Allocate(c *Call, bytes int) []byte {
	b := c.m.newBox(box{bytes: c.m.ep.Allocate(bytes), owned: true})
	c.made = append(c.made, b)
	return b.bytes
}

// MakeBlock returns a block of the memory, without copying it.
func MakeBlock(c *Call, bytes []byte) Value {
	block := box{bytes: bytes}
	for _, arg := range c.args {
		if arg.kind == blockNode && arg.box.holds(bytes) {
			block.parent = arg.box.parent
		}
	}
	for _, b := range c.made {
		if b.owned && b.holds(bytes) {
			block.parent = b
		}
	}
	c.made = append(c.made, c.m.newBox(block))
	return Value{kind: blockNode, box: c.made[len(c.made)-1]}
}

func (b *box) holds(part []byte) bool {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(b.bytes)))
	return offset < uintptr(len(b.bytes))
}

// primitive applies a primitive to evaluated streams, element by element.
func (m *Machine) primitive(p *process, in *gcode.Instruction, args []ref) ref {
	ended, scalars := false, true
	for _, arg := range args {
		k := p.nodes[arg].kind
		if k == faultNode {
			return arg
		}
		ended, scalars = ended || k == eodNode, scalars && k <= lastScalar
	}
	switch {
	case ended:
		return eodRef
	case scalars:
		return m.perform(p, in.B, args)
	}
	elements := m.refs[:0]
	for i, arg := range args {
		element, rest := p.split(arg)
		elements, args[i] = append(elements, element), rest
	}
	m.refs = elements
	return p.cons(p.apply(in.A, elements), p.apply(in.A, args))
}

func (m *Machine) perform(p *process, index int32, args []ref) ref {
	primitive, call := &m.config.Primitives[index], &m.call
	call.args, call.made = call.args[:0], call.made[:0]
	for _, arg := range args {
		call.args = append(call.args, p.value(arg))
	}
	if !primitive.Quick {
		m.flush()
		m.fuel, m.charged = 0, 0
	}
	result := primitive.Do(call)
	if declared := m.program.Host.Primitives[index]; result.kind != eodNode &&
		declared.Result&(core.Int<<result.kind) == 0 {
		m.ep.Abort(fmt.Errorf("the primitive %s returned %v, but is declared to return %v", declared.Name, result,
			declared.Result))
	}
	r := p.addValue(result)
	for _, b := range call.made {
		m.release(b)
	}
	return r
}

// An Input is a stream that the host supplies: its values and then eod, or one value for ever.
type Input struct {
	Values   []Value
	Constant bool
}

// TypeOf returns the type of a value: any type for eod.
func TypeOf(v Value) core.Type {
	if v.kind == eodNode {
		return core.Any
	}
	return core.Int << v.kind
}

func (g *graph) hostInput(input Input) ref {
	if input.Constant {
		return g.addValue(input.Values[0])
	}
	list := eodRef
	for i := len(input.Values) - 1; i >= 0; i-- {
		list = g.cons(g.addValue(input.Values[i]), list)
	}
	return list
}
