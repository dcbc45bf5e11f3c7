package interp

import (
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
)

func realBinary[T float](c *Compiler, e *ir.Binary) func(Frame) T {
	x, line := value[T](c, e.X), c.line
	if e.Op == ir.Pow && !e.Y.Type().IsReal() {
		n := value[int64](c, e.Y)
		return func(f Frame) T {
			base, exponent := x.get(f), n.get(f)
			if exponent < 0 {
				return 1 / power(base, uint64(-exponent))
			}
			return power(base, uint64(exponent))
		}
	}
	if e.X.Type() != e.Y.Type() {
		panic(c.malformed("operands of types %v and %v", e.X.Type(), e.Y.Type()))
	}
	y := value[T](c, e.Y)
	switch e.Op {
	case ir.Add:
		return func(f Frame) T { return x.get(f) + y.get(f) }
	case ir.Sub:
		return func(f Frame) T { return x.get(f) - y.get(f) }
	case ir.Mul:
		return func(f Frame) T { return x.get(f) * y.get(f) }
	case ir.Div:
		if !c.Program.Checked {
			return func(f Frame) T { return x.get(f) / y.get(f) }
		}
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			if b == 0 {
				panic(fault(line, "division by zero"))
			}
			return a / b
		}
	case ir.Min:
		return func(f Frame) T { return min(x.get(f), y.get(f)) }
	case ir.Max:
		return func(f Frame) T { return max(x.get(f), y.get(f)) }
	}
	function := map[ir.Op]func(a, b float64) float64{
		ir.Mod: math.Mod, ir.Pow: math.Pow, ir.Sign: math.Copysign, ir.Atan2: math.Atan2,
	}[e.Op]
	if function == nil {
		panic(c.malformed("real operator %d", e.Op))
	}
	return func(f Frame) T { return T(function(float64(x.get(f)), float64(y.get(f)))) }
}

var realFunctions = map[ir.Op]struct {
	name  string
	apply func(float64) float64
}{
	ir.Sqrt: {"square root", math.Sqrt}, ir.Exp: {"exponential", math.Exp},
	ir.Log: {"logarithm", math.Log}, ir.Log10: {"logarithm", math.Log10},
	ir.Sin: {"sine", math.Sin}, ir.Cos: {"cosine", math.Cos}, ir.Tan: {"tangent", math.Tan},
	ir.Asin: {"arc sine", math.Asin}, ir.Acos: {"arc cosine", math.Acos}, ir.Atan: {"arc tangent", math.Atan},
	ir.Sinh: {"sinh", math.Sinh}, ir.Cosh: {"cosh", math.Cosh}, ir.Tanh: {"tanh", math.Tanh},
	ir.Trunc: {"whole part", math.Trunc}, ir.Round: {"nearest integer", math.Round},
	ir.RoundToEven: {"nearest integer", math.RoundToEven},
}

func realUnary[T float](c *Compiler, e *ir.Unary) func(Frame) T {
	x, line, checked := value[T](c, e.X), c.line, c.Program.Checked
	switch e.Op {
	case ir.Neg:
		return func(f Frame) T { return -x.get(f) }
	case ir.Abs:
		return func(f Frame) T { return T(math.Abs(float64(x.get(f)))) }
	case ir.Square:
		return func(f Frame) T { a := x.get(f); return a * a }
	}
	function, known := realFunctions[e.Op]
	if !known {
		panic(c.malformed("real function %d", e.Op))
	}
	return func(f Frame) T {
		a := float64(x.get(f))
		result := T(function.apply(a))
		if checked && !isFinite(result) {
			Fail(line, "the %s of %g is not a finite real number", function.name, a)
		}
		return result
	}
}

func isFinite[T number](x T) bool { return x*0 == 0 }
