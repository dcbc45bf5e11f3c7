package gcode

import (
	"math"
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/core"
)

// The orders of two integers. A CompareConst has the set of those that make its condition true in place of an Op.
const (
	Below = 1 << iota
	Same
	Above
)

var orders = map[core.Op]core.Op{
	core.Equal: Same, core.Unequal: Below | Above, core.Less: Below, core.AtMost: Below | Same,
	core.Greater: Above, core.AtLeast: Same | Above,
}

// fuse returns the code with a superinstruction at the start of each common sequence. The rest of the sequence stays
// in place, so that the machine can run the plain code whenever an operand is not an evaluated integer.
func (p *Program) fuse() []Instruction {
	fused := slices.Clone(p.Code)
	for i := range fused {
		if in, ok := p.superinstruction(p.Code[i:]); ok {
			fused[i] = in
		}
	}
	return fused
}

func (p *Program) superinstruction(code []Instruction) (_ Instruction, ok bool) {
	switch {
	case startsWith(code, Push, Eval, Const, Op, Cond):
		constant, small := p.smallInteger(code[2])
		order := orders[code[3].Op]
		return Instruction{CompareConst, order, code[0].A, constant}, small && order != 0
	case startsWith(code, Push, Const, MkOp):
		addend, ok := p.addend(code[1], code[2])
		return Instruction{Opcode: PushSum, A: code[0].A, B: addend}, ok
	case startsWith(code, Const, Op):
		addend, ok := p.addend(code[0], code[1])
		return Instruction{Opcode: AddConst, B: addend}, ok
	case startsWith(code, Const, Return):
		return Instruction{Opcode: ReturnConst, A: code[0].A}, true
	}
	return Instruction{}, false
}

// startsWith takes a Move for a Push: an integer that stays in a dead slot keeps nothing else alive.
func startsWith(code []Instruction, opcodes ...Opcode) bool {
	return slices.EqualFunc(code[:min(len(code), len(opcodes))], opcodes, func(in Instruction, opcode Opcode) bool {
		return in.Opcode == opcode || in.Opcode == Move && opcode == Push
	})
}

func (p *Program) smallInteger(in Instruction) (value int32, ok bool) {
	c := p.Constants[in.A]
	return int32(c.Bits), c.Type == core.Int && c.Bits <= math.MaxInt32
}

// addend returns what a constant and the operation after it add to the other operand.
func (p *Program) addend(constant, operation Instruction) (addend int32, ok bool) {
	if addend, ok = p.smallInteger(constant); operation.Op == core.Subtract {
		return -addend, ok
	}
	return addend, ok && operation.Op == core.Add
}
