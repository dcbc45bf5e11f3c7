package interp

import (
	"bytes"
	"cmp"
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
)

type (
	integer interface{ uint8 | int32 | int64 }
	float   interface{ float32 | float64 }
	// A number is the Go type of a value. That of a Bool is int32.
	number interface{ integer | float }
)

// A slot is a place that needs no computing: at an offset in the frame if mask is all ones, and else at an address.
type slot struct{ mask, offset int64 }

func (s *slot) address(f Frame) int64 { return int64(f)&s.mask + s.offset }

// An operand is a slot, which its user reads without a call, or else a closure.
type operand[T number] struct {
	compute func(Frame) T
	slot
}

func (o *operand[T]) get(f Frame) T {
	if o.compute != nil {
		return invoke(o.compute, f)
	}
	return *At[T](int64(f)&o.mask + o.offset)
}

// invoke lets get be inlined: the compiler rates the call of a parameter as cheap.
func invoke[T number](compute func(Frame) T, f Frame) T { return compute(f) }

func (o *operand[T]) closure() func(Frame) T {
	if o.compute != nil {
		return o.compute
	}
	return func(f Frame) T { return *At[T](o.address(f)) }
}

func computed[T number](compute func(Frame) T) *operand[T] { return &operand[T]{compute: compute} }

func constant[T number](c *Compiler, value T) *operand[T] {
	address := c.reserve(8)
	*At[T](address) = value
	return &operand[T]{slot: slot{offset: address}}
}

// Int compiles an expression, and converts its value to an integer.
func (c *Compiler) Int(e ir.Expr) func(Frame) int64 { return value[int64](c, e).closure() }

// Real compiles an expression, and converts its value to a real.
func (c *Compiler) Real(e ir.Expr) func(Frame) float64 { return value[float64](c, e).closure() }

// value compiles an expression of any type, and converts it to T.
func value[T number](c *Compiler, e ir.Expr) *operand[T] {
	defer c.nest()()
	if k, ok := e.(*ir.Const); ok {
		switch k.Of {
		case ir.Real32:
			return constant(c, T(float32(k.Real)))
		case ir.Real64:
			return constant(c, T(k.Real))
		}
		return constant(c, T(k.Int))
	}
	switch e.Type() {
	case ir.Byte:
		return convert[T](integerValue[uint8](c, e))
	case ir.Bool, ir.Int32:
		return convert[T](integerValue[int32](c, e))
	case ir.Int64:
		return convert[T](integerValue[int64](c, e))
	case ir.Real32:
		return convert[T](realValue[float32](c, e))
	case ir.Real64:
		return convert[T](realValue[float64](c, e))
	}
	panic(c.malformed("a %T has no value", e))
}

//go:noinline
func convert[To, From number](x *operand[From]) *operand[To] {
	if same, ok := any(x).(*operand[To]); ok {
		return same
	}
	return computed(func(f Frame) To { return To(x.get(f)) })
}

func integerValue[T integer](c *Compiler, e ir.Expr) *operand[T] {
	switch e := e.(type) {
	case *ir.Binary:
		return computed(integerBinary[T](c, e))
	case *ir.Unary:
		return computed(integerUnary[T](c, e))
	case *ir.Compare:
		test := c.Test(e)
		return computed(func(f Frame) T {
			if test(f) {
				return 1
			}
			return 0
		})
	case *ir.Convert:
		if e.To == ir.Bool {
			return integerValue[T](c, &ir.Compare{Op: ir.NotEqual, X: e.X, Y: &ir.Const{Of: e.X.Type()}})
		}
		if e.X.Type().IsReal() {
			return computed(truncation[T](c, e))
		}
	case *ir.AddressOf:
		return convert[T](c.address(e.Place))
	case *ir.Literal:
		address := c.reserve(len(e.Bytes))
		copy(Bytes(address, len(e.Bytes)), e.Bytes)
		return constant(c, T(address))
	case *ir.FrameOf:
		return convert[T](computed(c.frameOf(e.Routine)))
	case *ir.RoutineValue:
		return constant(c, T(e.Routine.Number+1))
	case *ir.CompareText:
		x, y := c.Text(e.X), c.Text(e.Y)
		return computed(func(f Frame) T { return T(compareText(x(f), y(f))) })
	case IntExpr:
		c.effects++
		return convert[T](computed(e.CompileInt(c)))
	}
	return anyValue[T](c, e)
}

func realValue[T float](c *Compiler, e ir.Expr) *operand[T] {
	switch e := e.(type) {
	case *ir.Binary:
		return computed(realBinary[T](c, e))
	case *ir.Unary:
		return computed(realUnary[T](c, e))
	case RealExpr:
		c.effects++
		return convert[T](computed(e.CompileReal(c)))
	}
	return anyValue[T](c, e)
}

// anyValue compiles the nodes that are the same for all types.
func anyValue[T number](c *Compiler, e ir.Expr) *operand[T] {
	switch e := e.(type) {
	case ir.Place:
		return load[T](c, e)
	case *ir.Convert:
		return value[T](c, e.X)
	case *ir.Call:
		return computed(function[T](c, e))
	case *ir.Sequence:
		first := c.Block(e.First)
		x := value[T](c, e.Value)
		return computed(func(f Frame) T { first(f); return x.get(f) })
	}
	panic(c.malformed("a %T of type %v", e, e.Type()))
}

// truncation gives a real that does not fit the lowest integer, as amd64 does, on every processor.
func truncation[T integer](c *Compiler, e *ir.Convert) func(Frame) T {
	x, line, checked := value[float64](c, e.X), c.line, c.Program.Checked
	lowest := int64(-1) << (8*e.To.Size() - 1)
	return func(f Frame) T {
		v := x.get(f)
		if math.Abs(v) < -float64(lowest) {
			return T(int64(v))
		}
		if checked && v != float64(lowest) {
			Fail(line, "overflow: %g does not fit an integer", v)
		}
		return T(lowest)
	}
}

// Text compiles a text. Its bytes are the program's own memory.
func (c *Compiler) Text(text ir.Text) func(Frame) []byte {
	address, length := value[int64](c, text.Address), value[int64](c, text.Length)
	return func(f Frame) []byte { return Bytes(address.get(f), int(length.get(f))) }
}

func compareText(x, y []byte) int {
	shared := min(len(x), len(y))
	if order := bytes.Compare(x[:shared], y[:shared]); order != 0 {
		return order
	}
	if rest := bytes.TrimLeft(x[shared:], " "); len(rest) > 0 {
		return cmp.Compare(rest[0], ' ')
	}
	if rest := bytes.TrimLeft(y[shared:], " "); len(rest) > 0 {
		return cmp.Compare(' ', rest[0])
	}
	return 0
}

// Test compiles a Bool.
func (c *Compiler) Test(e ir.Expr) func(Frame) bool {
	defer c.nest()()
	switch e := e.(type) {
	case *ir.Compare:
		switch e.X.Type() {
		case ir.Int32, ir.Bool:
			return comparison[int32](c, e)
		case ir.Real32:
			return comparison[float32](c, e)
		case ir.Real64:
			return comparison[float64](c, e)
		}
		return comparison[int64](c, e)
	case *ir.Unary:
		x := c.Test(e.X)
		return func(f Frame) bool { return !x(f) }
	case *ir.Binary:
		x, y := c.Test(e.X), c.Test(e.Y)
		switch e.Op {
		case ir.And:
			return func(f Frame) bool { a, b := x(f), y(f); return a && b }
		case ir.Or:
			return func(f Frame) bool { a, b := x(f), y(f); return a || b }
		}
		return func(f Frame) bool { return x(f) != y(f) }
	}
	x := value[int32](c, e)
	return func(f Frame) bool { return x.get(f) != 0 }
}

func comparison[T number](c *Compiler, e *ir.Compare) func(Frame) bool {
	x, y := value[T](c, e.X), value[T](c, e.Y)
	switch e.Op {
	case ir.Equal:
		return func(f Frame) bool { return x.get(f) == y.get(f) }
	case ir.NotEqual:
		return func(f Frame) bool { return x.get(f) != y.get(f) }
	case ir.Less:
		return func(f Frame) bool { return x.get(f) < y.get(f) }
	case ir.LessEqual:
		return func(f Frame) bool { return x.get(f) <= y.get(f) }
	case ir.Greater:
		return func(f Frame) bool { return x.get(f) > y.get(f) }
	case ir.GreaterEqual:
		return func(f Frame) bool { return x.get(f) >= y.get(f) }
	}
	panic(c.malformed("comparison %d", e.Op))
}
