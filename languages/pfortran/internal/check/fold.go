package check

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// fold returns the value of an operation on constants, which keeps the operation's cost. It leaves alone one that has
// no finite value, since the statement may never run.
func fold(e *typed.Operation) typed.Expr {
	var args []*typed.Const
	for _, arg := range e.Args {
		c, ok := arg.(*typed.Const)
		if !ok {
			return e
		}
		args = append(args, c)
	}
	x, y, result := args[0], args[len(args)-1], &typed.Const{Facts: e.Facts}
	result.Cost = typed.Cost(e)
	var done bool
	switch {
	case slices.Contains(comparisons, e.Op):
		result.Int, done = truth(holds(e.Op, compare(x, y))), true
	case x.Kind == typed.Character || e.Kind == typed.Character:
		done = foldText(e.Op, x, y, result)
	case x.Kind == typed.Logical:
		result.Int, done = foldLogical(e.Op, x.Int, y.Int), true
	default:
		done = foldNumber(e.Op, x, y, result)
	}
	if !done {
		return e
	}
	return result
}

var comparisons = []typed.Op{"==", "/=", "<", "<=", ">", ">="}

func compare(x, y *typed.Const) int {
	return cmp.Or(cmp.Compare(x.Int, y.Int)*int(truth(!x.Kind.IsReal())), cmp.Compare(x.Real, y.Real),
		cmp.Compare(padded(x.Text, y.Len), padded(y.Text, x.Len)))
}

func holds(op typed.Op, order int) bool {
	return []bool{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[slices.Index(comparisons, op)]
}

func foldLogical(op typed.Op, x, y int64) int64 {
	return map[typed.Op]int64{
		typed.Parentheses: x, ".NOT.": 1 - x, ".AND.": x & y, ".OR.": x | y, ".NEQV.": x ^ y, ".EQV.": 1 - (x ^ y),
	}[op]
}

func foldText(op typed.Op, x, y, result *typed.Const) bool {
	switch {
	case op == typed.Parentheses:
		result.Text = x.Text
	case op == "//" && x.Len+y.Len <= maxLength:
		result.Text = x.Text + y.Text
	case op == "CHAR":
		result.Text = string([]byte{byte(x.Int)})
	case op == "ICHAR" && x.Len > 0:
		result.Int = int64(x.Text[0])
	case op == "LEN":
		result.Int = int64(x.Len)
	case op == "INDEX":
		result.Int = int64(strings.Index(x.Text, y.Text) + 1)
	default:
		return false
	}
	return true
}

func foldNumber(op typed.Op, x, y, result *typed.Const) bool {
	var whole *big.Int
	switch {
	case x.Kind.IsInteger() && result.Kind == typed.Real:
		result.Real = float64(float32(x.Int))
		return true
	case x.Kind.IsInteger() && result.Kind == typed.Double:
		result.Real = float64(x.Int)
		return true
	case x.Kind.IsInteger():
		whole = foldInteger(op, x.Int, y.Int, 8*result.Kind.Bytes())
	default:
		second := y.Real
		if y.Kind.IsInteger() {
			second = float64(y.Int)
		}
		value := foldReal(op, x.Real, second)
		if result.Kind == typed.Real {
			value = float64(float32(value))
		}
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return false
		}
		if result.Kind.IsReal() {
			result.Real = value
			return true
		}
		whole, _ = big.NewFloat(value).Int(nil)
	}
	if whole == nil {
		return false
	}
	if result.Int = whole.Int64(); !whole.IsInt64() || result.Kind == typed.Integer &&
		int64(int32(result.Int)) != result.Int {
		fail(result.Pos, "this constant is too large for %v", result.Kind)
	}
	return true
}

// foldInteger returns nil for a division by zero.
func foldInteger(op typed.Op, x, y int64, bits int) *big.Int {
	a, b := big.NewInt(x), big.NewInt(y)
	switch op {
	case "+":
		return a.Add(a, b)
	case "-":
		return a.Sub(a, b)
	case "*":
		return a.Mul(a, b)
	case "/", "MOD":
		if y == 0 {
			return nil
		}
		if a.QuoRem(a, b, b); op == "MOD" {
			return b
		}
	case "**":
		if y < 0 && x == 0 {
			return nil
		}
		if y < 0 && (x > 1 || x < -1) {
			return new(big.Int)
		}
		return a.Exp(a, big.NewInt(min(max(y, -y), 64+y&1)), nil) // a higher power overflows too, or repeats
	case typed.Negate:
		return a.Neg(a)
	case "ABS", "SIGN":
		if a.Abs(a); op == "SIGN" && y < 0 {
			a.Neg(a)
		}
	case "DIM":
		return a.Sub(a, big.NewInt(min(x, y)))
	case "ISHFT":
		return big.NewInt(shift(x, y, bits))
	case "MAX", "MIN", "IAND", "IOR", "IEOR", "NOT":
		return big.NewInt(map[typed.Op]int64{
			"MAX": max(x, y), "MIN": min(x, y), "IAND": x & y, "IOR": x | y, "IEOR": x ^ y, "NOT": ^x,
		}[op])
	}
	return a
}

func shift(x, count int64, bits int) int64 {
	spare := 64 - bits
	pattern := uint64(x) << spare >> spare
	if count < 0 {
		pattern >>= uint64(-count)
	} else {
		pattern <<= count
	}
	return int64(pattern) << spare >> spare
}

var realFunctions = map[typed.Op]func(float64) float64{
	"ABS": math.Abs, "SQRT": math.Sqrt, "EXP": math.Exp, "LOG": math.Log, "LOG10": math.Log10,
	"SIN": math.Sin, "COS": math.Cos, "TAN": math.Tan, "ASIN": math.Asin, "ACOS": math.Acos, "ATAN": math.Atan,
	"SINH": math.Sinh, "COSH": math.Cosh, "TANH": math.Tanh, "AINT": math.Trunc, "ANINT": math.Round,
}

func foldReal(op typed.Op, x, y float64) float64 {
	if function := realFunctions[op]; function != nil {
		return function(x)
	}
	return map[typed.Op]float64{
		typed.Parentheses: x, typed.Convert: x, typed.Negate: -x, "+": x + y, "-": x - y, "*": x * y, "/": x / y,
		"**": math.Pow(x, y), "MOD": math.Mod(x, y), "MAX": max(x, y), "MIN": min(x, y), "DIM": max(x-y, 0),
		"SIGN": math.Copysign(x, y), "ATAN2": math.Atan2(x, y),
	}[op]
}
