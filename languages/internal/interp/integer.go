package interp

import (
	"github.com/gongbench/gong/languages/internal/ir"
)

func integerBinary[T integer](c *Compiler, e *ir.Binary) func(Frame) T {
	if e.X.Type() != e.Y.Type() && e.Op != ir.Pow && e.Op != ir.ShiftLeft && e.Op != ir.ShiftRight {
		panic(c.malformed("operands of types %v and %v", e.X.Type(), e.Y.Type()))
	}
	x, y, line := value[T](c, e.X), value[T](c, e.Y), c.line
	if c.Program.Checked {
		if checked := checkedBinary(e.Op, x, y, line); checked != nil {
			return checked
		}
	}
	width := uint64(8 * e.Of.Size())
	switch e.Op {
	case ir.Add:
		return func(f Frame) T { return x.get(f) + y.get(f) }
	case ir.Sub:
		return func(f Frame) T { return x.get(f) - y.get(f) }
	case ir.Mul:
		return func(f Frame) T { return x.get(f) * y.get(f) }
	case ir.Div, ir.Mod:
		return division(e.Op, x, y, line, c.Program.Checked)
	case ir.Min:
		return func(f Frame) T { return min(x.get(f), y.get(f)) }
	case ir.Max:
		return func(f Frame) T { return max(x.get(f), y.get(f)) }
	case ir.Pow:
		return func(f Frame) T { return integerPower(x.get(f), y.get(f), line) }
	case ir.Sign:
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			if (a < 0) != (b < 0) {
				return -a
			}
			return a
		}
	case ir.And:
		return func(f Frame) T { return x.get(f) & y.get(f) }
	case ir.Or:
		return func(f Frame) T { return x.get(f) | y.get(f) }
	case ir.Xor:
		return func(f Frame) T { return x.get(f) ^ y.get(f) }
	case ir.ShiftLeft:
		return func(f Frame) T { return x.get(f) << uint64(y.get(f)) }
	case ir.ShiftRight:
		mask := ^uint64(0) >> (64 - width)
		return func(f Frame) T { return T(uint64(x.get(f)) & mask >> uint64(y.get(f))) }
	}
	panic(c.malformed("integer operator %d", e.Op))
}

// checkedBinary returns nil for an operator that cannot overflow. It and division are never inlined, since Go does not
// inline the calls within a closure that it has copied so.
//
//go:noinline
func checkedBinary[T integer](op ir.Op, x, y *operand[T], line int) func(Frame) T {
	switch op {
	case ir.Add:
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			if sum := a + b; (a^sum)&(b^sum) >= 0 {
				return sum
			}
			panic(overflow(line, int64(a), "+", int64(b)))
		}
	case ir.Sub:
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			if difference := a - b; (a^b)&(a^difference) >= 0 {
				return difference
			}
			panic(overflow(line, int64(a), "-", int64(b)))
		}
	case ir.Mul:
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			if product := int64(a) * int64(b); isSmall(a) && isSmall(b) && int64(T(product)) == product {
				return T(product)
			}
			return longProduct(a, b, line)
		}
	}
	return nil
}

func isSmall[T integer](a T) bool { return int64(int32(a)) == int64(a) }

func isLowest[T integer](a T) bool { return a < 0 && -a < 0 }

func longProduct[T integer](a, b T, line int) T {
	product := a * b
	if a != 0 && (product/a != b || int64(a) == -1 && isLowest(b)) {
		panic(overflow(line, int64(a), "*", int64(b)))
	}
	return product
}

func overflow(line int, a int64, op string, b int64) *Fault {
	return fault(line, "overflow: %d %s %d does not fit an integer", a, op, b)
}

// division uses the processor's short division where it can, which on some is several times faster.
//
//go:noinline
func division[T integer](op ir.Op, x, y *operand[T], line int, checked bool) func(Frame) T {
	if op == ir.Mod {
		return func(f Frame) T {
			a, b := x.get(f), y.get(f)
			switch {
			case b == 0:
				panic(fault(line, "division by zero"))
			case uint64(a|b)>>32 == 0:
				return T(uint32(a) % uint32(b))
			}
			return a % b
		}
	}
	return func(f Frame) T {
		a, b := x.get(f), y.get(f)
		switch {
		case b == 0:
			panic(fault(line, "division by zero"))
		case uint64(a|b)>>32 == 0:
			return T(uint32(a) / uint32(b))
		case checked && int64(b) == -1 && isLowest(a):
			panic(overflow(line, int64(a), "divided by", -1))
		}
		return a / b
	}
}

func integerPower[T integer](base, exponent T, line int) T {
	if exponent < 0 {
		switch int64(base) {
		case 0:
			panic(fault(line, "division by zero: 0 to a negative power"))
		case 1, -1:
			exponent &= 1
		default:
			return 0
		}
	}
	return power(base, uint64(exponent))
}

func power[T number](base T, exponent uint64) T {
	result := T(1)
	for ; exponent != 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result *= base
		}
		base *= base
	}
	return result
}

func integerUnary[T integer](c *Compiler, e *ir.Unary) func(Frame) T {
	x, line, checked := value[T](c, e.X), c.line, c.Program.Checked
	switch e.Op {
	case ir.Not:
		if e.Type() == ir.Bool {
			return func(f Frame) T { return x.get(f) ^ 1 }
		}
		return func(f Frame) T { return ^x.get(f) }
	case ir.Neg, ir.Abs:
		always := e.Op == ir.Neg
		return func(f Frame) T {
			a := x.get(f)
			if checked && isLowest(a) {
				panic(overflow(line, 0, "-", int64(a)))
			}
			if always {
				return -a
			}
			return max(a, -a)
		}
	case ir.Square:
		return func(f Frame) T {
			a := x.get(f)
			if square := int64(a) * int64(a); !checked || isSmall(a) && int64(T(square)) == square {
				return T(square)
			}
			return longProduct(a, a, line)
		}
	}
	panic(c.malformed("integer function %d", e.Op))
}
