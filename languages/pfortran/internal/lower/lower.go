// Package lower turns a checked PFortran program into the intermediate form.
//
// Variables and temporaries are static, since Fortran 77 has no recursion. An argument is passed as its address; then,
// for an array, the address at which the caller's array ends; then, for characters, their number.
package lower

import (
	"encoding/binary"
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

type lowerer struct {
	*execute.Program
	routines map[*typed.Unit]*ir.Routine
	commons  map[*typed.Common]*ir.Var
	storage  map[*typed.Symbol]*storage

	// line is that of the current statement, and out gets the statements that are emitted.
	line int
	out  *[]ir.Stmt
	// labels and loops are those of the current unit.
	labels map[int]*ir.Label
	loops  []*loop
	// terms has the values of the terms with @ and {}, and known those of the operands of an operation on arrays.
	terms map[typed.Expr]execute.Temporary
	known map[typed.Expr]ir.Expr
	// myProc is what that word stands for.
	myProc *ir.Var
}

// A storage says where a variable is.
type storage struct {
	// scalar is nil for arrays and characters.
	scalar ir.Place
	// limit is the address at which an array's memory ends, and size is the bytes in one value.
	address, limit, size ir.Expr
	// passed is the length of the characters that the caller gave.
	passed ir.Expr
	// dims have no Index.
	dims []ir.Subscript
	// block holds a static variable.
	block *ir.Var
}

// Program lowers a program.
func Program(program *typed.Program) *execute.Program {
	l := &lowerer{
		Program:  &execute.Program{Program: new(ir.Program), File: program.File},
		routines: map[*typed.Unit]*ir.Routine{}, commons: map[*typed.Common]*ir.Var{},
		storage: map[*typed.Symbol]*storage{}, terms: map[typed.Expr]execute.Temporary{},
		known: map[typed.Expr]ir.Expr{},
	}
	l.MyProc, l.NProc, l.NProc0, l.CubeDim = l.temp(ir.Int32), l.temp(ir.Int32), l.temp(ir.Int32), l.temp(ir.Int32)
	l.myProc = l.MyProc
	for _, unit := range program.Units {
		l.declare(unit)
	}
	for _, unit := range program.Units {
		l.line, l.labels = unit.Pos.Line, map[int]*ir.Label{}
		l.routines[unit].Body = l.collect(func() {
			l.enter(unit)
			l.block(unit.Body)
		})
	}
	l.Main = l.routines[program.Main]
	return l.Program
}

var irTypes = [...]ir.Type{
	typed.Integer: ir.Int32, typed.Long: ir.Int64, typed.Real: ir.Real32, typed.Double: ir.Real64,
	typed.Logical: ir.Bool, typed.Character: ir.Byte,
}

// declare lays a unit's variables out.
func (l *lowerer) declare(unit *typed.Unit) {
	routine := l.NewRoutine(unit.Name, nil)
	if l.routines[unit] = routine; unit.Name == "" {
		routine.Name = "MAIN"
	}
	for _, param := range unit.Params {
		l.storage[param] = dummy(routine, param)
	}
	if result := unit.Result; result != nil && result.Kind == typed.Character {
		routine.Result = routine.Local(result.Name, ir.Address)
	} else if result != nil {
		routine.Result = routine.Local(result.Name, irTypes[result.Kind])
		l.storage[result] = &storage{scalar: routine.Result}
	}
	for _, symbol := range unit.Symbols {
		if symbol.Class == typed.Variable && l.storage[symbol] == nil {
			l.storage[symbol] = l.static(symbol)
		}
	}
	for _, run := range unit.Initials {
		value := constantBytes(run.Value)
		at := l.storage[run.Variable].block.Part(run.Variable.Name, ir.Block, run.First*len(value))
		l.Initials = append(l.Initials, execute.Initial{At: at, Value: value, Count: run.Count})
	}
}

func dummy(routine *ir.Routine, param *typed.Symbol) *storage {
	s := &storage{address: routine.Param(param.Name, ir.Address), size: ir.Int(param.Bytes())}
	if param.Dims != nil {
		s.limit = routine.Param(param.Name, ir.Address)
	}
	switch {
	case param.Class == typed.Routine:
	case param.Kind == typed.Character:
		s.passed = routine.Param(param.Name, ir.Int64)
		if param.Len == typed.Varying {
			s.size = s.passed
		}
	case param.Dims == nil:
		s.scalar = &ir.Element{Name: param.Name, Of: irTypes[param.Kind], Base: s.address}
	}
	return s
}

func (l *lowerer) static(symbol *typed.Symbol) *storage {
	bytes := symbol.Count() * symbol.Bytes()
	s := &storage{size: ir.Int(symbol.Bytes())}
	if common := symbol.Common; common != nil {
		if l.commons[common] == nil {
			l.commons[common] = l.StaticBlock(common.Name, common.Bytes)
		}
		s.block = l.commons[common].Part(symbol.Name, ir.Block, symbol.Offset)
		s.block.Bytes = bytes
	} else if s.block = l.StaticBlock(symbol.Name, bytes); symbol.Kind == typed.Character {
		l.Initials = append(l.Initials, execute.Initial{At: s.block, Value: []byte{' '}, Count: bytes})
	}
	s.address, s.limit = &ir.AddressOf{Place: s.block}, &ir.AddressOf{Place: s.block.Part(symbol.Name, ir.Block, bytes)}
	if symbol.Dims == nil && symbol.Kind != typed.Character {
		s.scalar = s.block.Part(symbol.Name, irTypes[symbol.Kind], 0)
	}
	return s
}

// enter emits what a call does first: it fixes the arrays' bounds, and checks the lengths of characters.
func (l *lowerer) enter(unit *typed.Unit) {
	for _, symbol := range unit.Symbols {
		s := l.storage[symbol]
		if s == nil {
			continue
		}
		stride := s.size
		for i, dim := range symbol.Dims {
			bounds := ir.Subscript{Low: l.saved(wide(l.expr(dim.Low))), Stride: stride}
			if dim.High != nil {
				bounds.High = l.saved(wide(l.expr(dim.High)))
			}
			if s.dims = append(s.dims, bounds); i+1 < len(symbol.Dims) {
				stride = l.saved(arithmetic(ir.Mul, stride, lengthOf(bounds.Low, bounds.High)))
			}
		}
		if s.passed != nil && symbol.Dims == nil && symbol.Len != typed.Varying {
			l.require(compare(ir.GreaterEqual, s.passed, s.size),
				symbol.Name+" has %d characters, but the argument for it has only %d", s.size, s.passed)
		}
	}
	if result := l.routines[unit].Result; result != nil && unit.Result.Kind == typed.Character {
		l.assign(result, l.storage[unit.Result].address)
	}
}

func constantBytes(c *typed.Const) []byte {
	bits := uint64(c.Int)
	switch c.Kind {
	case typed.Character:
		return []byte(c.Text)
	case typed.Real:
		bits = uint64(math.Float32bits(float32(c.Real)))
	case typed.Double:
		bits = math.Float64bits(c.Real)
	}
	if c.Bytes() == 4 {
		return binary.NativeEndian.AppendUint32(nil, uint32(bits))
	}
	return binary.NativeEndian.AppendUint64(nil, bits)
}
