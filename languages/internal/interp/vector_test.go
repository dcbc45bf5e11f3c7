package interp

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gongbench/gong/languages/internal/ir"
)

const testLength = 1300

// A loopMaker makes a random loop over a few arrays and scalars of one type.
type loopMaker struct {
	*rand.Rand
	of              ir.Type
	counter         *ir.Var
	arrays, scalars []*ir.Var
}

func choose[T any](m *loopMaker, options ...T) T { return options[m.IntN(len(options))] }

func (m *loopMaker) element() ir.Place {
	narrow := func(value int64) ir.Expr { return &ir.Const{Of: ir.Int32, Int: value} }
	scaled := ir.NewBinary(ir.Mul, m.counter, narrow(choose[int64](m, 1, 1, 1, 1, 1, 1, 2, 2, -1, 0)))
	index := choose[ir.Expr](m, scaled, scaled, scaled, scaled, narrow(3))
	index = ir.NewBinary(ir.Add, index, narrow(choose[int64](m, 0, 0, 0, 0, 1, -1, 2, 300, -300, 700)))
	return &ir.Element{
		Name: "a", Of: m.of, Base: &ir.AddressOf{Place: choose(m, m.arrays...)},
		Subscripts: []ir.Subscript{{
			Index: index, Low: ir.Int(-400), High: ir.Int(testLength - 401), Stride: ir.Int(m.of.Size()),
		}},
	}
}

func (m *loopMaker) expr(depth int) ir.Expr {
	switch pick := m.IntN(12); {
	case depth > 0 && pick < 8:
		op := choose(m, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Sub, ir.Mul, ir.Mul, ir.Div, ir.Min, ir.Max, ir.Mod, ir.Sign)
		return ir.NewBinary(op, m.expr(depth-1), m.expr(depth-1))
	case depth > 0 && pick < 10:
		return &ir.Unary{Op: choose(m, ir.Neg, ir.Abs, ir.Square), X: m.expr(depth - 1)}
	case pick == 0:
		return ir.To(m.of, m.counter)
	case pick == 1:
		return choose(m, m.scalars...)
	case pick == 2:
		return &ir.Const{Of: m.of, Int: 4, Real: choose(m, 4, 0.3)}
	}
	return m.element()
}

func (m *loopMaker) statement(line int, outermost bool) ir.Stmt {
	at, scalar := ir.At{Line: line, Cost: line}, choose(m, m.scalars...)
	switch pick := m.IntN(8); {
	case pick == 0:
		return &ir.Assign{At: at, To: scalar, Value: m.expr(2)}
	case pick == 1:
		op := choose(m, ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max)
		return &ir.Assign{At: at, To: scalar, Value: ir.NewBinary(op, scalar, m.expr(1))}
	case pick == 2 && outermost:
		return &ir.If{
			At: at, Cond: &ir.Compare{Op: ir.Equal + ir.Op(m.IntN(6)), X: m.expr(1), Y: m.expr(0)},
			Then: []ir.Stmt{m.statement(line+10, false)}, Else: []ir.Stmt{m.statement(line+20, false)}[:m.IntN(2)],
		}
	}
	return &ir.Assign{At: at, To: m.element(), Value: m.expr(2)}
}

func randomLoop(seed uint64) (*ir.Program, ir.Type) {
	m := &loopMaker{Rand: rand.New(rand.NewPCG(seed, 0))}
	program := &ir.Program{Checked: m.IntN(2) == 0}
	main := program.NewRoutine("main", nil)
	m.of, m.counter = choose(m, ir.Int32, ir.Int64, ir.Real32, ir.Real64), main.Local("i", ir.Int32)
	for range 4 {
		m.arrays = append(m.arrays, program.StaticBlock("a", testLength*m.of.Size()))
		m.scalars = append(m.scalars, program.Static("s", m.of))
	}
	ends := choose(m, [3]int64{1, 20, 1}, [3]int64{1, 400, 1}, [3]int64{390, 1, -1}, [3]int64{1, 590, 2})
	bound := func(i int) ir.Expr { return &ir.Const{Of: ir.Int32, Int: ends[i]} }
	loop := &ir.For{At: ir.At{Line: 1}, Var: m.counter, From: bound(0), To: bound(1), Step: bound(2), TurnCost: 1}
	for line := range 1 + m.IntN(3) {
		loop.Body = append(loop.Body, m.statement(line+2, true))
	}
	main.Body = []ir.Stmt{loop}
	return program, m.of
}

type idleHost struct{}

func (idleHost) Refuel(t *Thread) { t.Settle(1000) }

// An outcome is all that a run leaves behind.
type outcome struct {
	memory []byte
	lines  []int64
	fault  Fault
}

func runLoop[T number](program *ir.Program, options Options) (o outcome) {
	in := Compile(program, options)
	all, random := values[T](in.static.Start(), program.StaticBytes/sizeOf[T]()), rand.New(rand.NewPCG(1, 1))
	for i := range all {
		all[i] = T(random.NormFloat64() * 300)
	}
	t := in.NewThread(idleHost{})
	defer func() {
		if cause := recover(); cause != nil {
			o.fault = *cause.(*Fault)
		}
		for i, x := range all {
			if math.IsNaN(float64(x)) {
				all[i] = 1 // NaNs may differ in their bits
			}
		}
		o.memory, o.lines = slices.Clone(Bytes(in.static.Start(), program.StaticBytes)), t.Lines
	}()
	t.Run(program.Routines[0], 0, nil, nil)
	return o
}

func TestVectorLoopsEqualScalarLoops(t *testing.T) {
	t.Run("with the processor's vector code", compareLoops)
	all := wide
	defer func() { wide = all }()
	wide.operations, wide.triads, wide.skips = nil, nil, nil
	t.Run("in Go", compareLoops)
}

func compareLoops(t *testing.T) {
	const loops = 2000
	var vectorised, interrupted int
	for seed := range uint64(loops) {
		program, of := randomLoop(seed)
		run := map[ir.Type]func(*ir.Program, Options) outcome{
			ir.Int32: runLoop[int32], ir.Int64: runLoop[int64], ir.Real32: runLoop[float32],
			ir.Real64: runLoop[float64],
		}[of]
		var done int64
		counting := func(c *Compiler, loop *ir.For) Batch {
			batch := Vectorise(c, loop)
			if batch == nil {
				return nil
			}
			return func(f Frame, first, step, count int64) int64 { done = batch(f, first, step, count); return done }
		}
		want, got := run(program, Options{Profile: true}), run(program, Options{Profile: true, Vectorise: counting})
		if got.fault != want.fault || !bytes.Equal(got.memory, want.memory) || !slices.Equal(got.lines, want.lines) {
			t.Fatalf("loop %d: the fault is %v and the charges are %v, want %v and %v; equal memory: %v",
				seed, got.fault, got.lines, want.fault, want.lines, bytes.Equal(got.memory, want.memory))
		}
		if done > 0 {
			if vectorised++; got.fault.Message != "" {
				interrupted++
			}
		}
	}
	if vectorised < loops/5 || interrupted == 0 {
		t.Errorf("only %d of %d loops were vectorised, of which %d failed in a later strip", vectorised, loops,
			interrupted)
	}
}
