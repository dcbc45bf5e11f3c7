package check

import (
	"math"
	"math/big"

	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// fold returns the value of a checked expression, or nil if it is not constant. One that would overflow or divide by
// zero is left to fail when it runs.
func (c *checker) fold(e syntax.Expr) *Constant {
	t := c.Types[e]
	switch e := e.(type) {
	case *syntax.Integer:
		return &Constant{Type: t, Int: e.Value}
	case *syntax.Real:
		return &Constant{Type: t, Real: e.Value}
	case *syntax.Text:
		if t == charType {
			return &Constant{Type: t, Int: int64(e.Value[0])}
		}
		return &Constant{Type: t, Text: e.Value}
	case *syntax.Name:
		k, _ := c.Objects[e].(*Constant)
		return k
	case *syntax.Paren:
		return c.Constants[e.X]
	case *syntax.Unary:
		return foldUnary(e.Op, c.Constants[e.X])
	case *syntax.Binary:
		switch x, y := c.Constants[e.X], c.Constants[e.Y]; {
		case x == nil || y == nil || IsComparison(e.Op):
		case t == realType:
			return foldReals(e.Op, x.real(), y.real())
		default:
			return foldIntegers(e.Op, t, x.Int, y.Int)
		}
	}
	return nil
}

func (k *Constant) real() float64 {
	if k.Type == integerType {
		return float64(k.Int)
	}
	return k.Real
}

func foldUnary(op string, x *Constant) *Constant {
	switch {
	case x == nil || op == "+":
		return x
	case op == "NOT" && x.Type == booleanType:
		return &Constant{Type: x.Type, Int: x.Int ^ 1}
	case op == "NOT":
		return &Constant{Type: x.Type, Int: ^x.Int}
	case x.Type == realType:
		return &Constant{Type: x.Type, Real: -x.Real}
	}
	return foldIntegers("-", x.Type, 0, x.Int)
}

func foldReals(op string, x, y float64) *Constant {
	value := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[op]
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	return &Constant{Type: realType, Real: value}
}

var exactOperators = map[string]func(z, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "DIV": (*big.Int).Quo, "MOD": (*big.Int).Rem,
	"AND": (*big.Int).And, "OR": (*big.Int).Or, "XOR": (*big.Int).Xor,
}

func foldIntegers(op string, t *Type, x, y int64) *Constant {
	switch {
	case op == "SHL":
		return &Constant{Type: t, Int: x << uint64(y)}
	case op == "SHR":
		return &Constant{Type: t, Int: int64(uint64(x) >> uint64(y))}
	case y == 0 && (op == "DIV" || op == "MOD"):
		return nil
	}
	if exact := exactOperators[op](new(big.Int), big.NewInt(x), big.NewInt(y)); exact.IsInt64() {
		return &Constant{Type: t, Int: exact.Int64()}
	}
	return nil
}
