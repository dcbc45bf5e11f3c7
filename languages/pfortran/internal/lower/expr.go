package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

var operators = map[typed.Op]ir.Op{
	"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "/": ir.Div, "**": ir.Pow, "MOD": ir.Mod, "MIN": ir.Min, "MAX": ir.Max,
	"SIGN": ir.Sign, "ATAN2": ir.Atan2, ".AND.": ir.And, ".OR.": ir.Or, ".NEQV.": ir.Xor, "IAND": ir.And, "IOR": ir.Or,
	"IEOR": ir.Xor,

	typed.Negate: ir.Neg, ".NOT.": ir.Not, "NOT": ir.Not, "ABS": ir.Abs, "SQRT": ir.Sqrt, "EXP": ir.Exp, "LOG": ir.Log,
	"LOG10": ir.Log10, "SIN": ir.Sin, "COS": ir.Cos, "TAN": ir.Tan, "ASIN": ir.Asin, "ACOS": ir.Acos, "ATAN": ir.Atan,
	"SINH": ir.Sinh, "COSH": ir.Cosh, "TANH": ir.Tanh, "AINT": ir.Trunc, "ANINT": ir.Round,
}

var comparisons = map[typed.Op]ir.Op{
	"==": ir.Equal, ".EQV.": ir.Equal, "/=": ir.NotEqual, "<": ir.Less, "<=": ir.LessEqual, ">": ir.Greater,
	">=": ir.GreaterEqual,
}

// expr lowers a single number or logical value.
func (l *lowerer) expr(e typed.Expr) ir.Expr {
	if value := l.known[e]; value != nil {
		return value
	}
	of := irTypes[e.Info().Kind]
	switch e := e.(type) {
	case *typed.Const:
		return &ir.Const{Of: of, Int: e.Int, Real: e.Real}
	case *typed.Ref:
		return l.place(e)
	case *typed.Operation:
		return l.operation(e)
	case *typed.Call:
		return l.call(e)
	}
	return &ir.Element{Of: of, Base: l.terms[e].Address}
}

// place lowers a variable or an element. For characters it is their first byte, before any substring is taken.
func (l *lowerer) place(ref *typed.Ref) ir.Place {
	if ref.Symbol.Class == typed.Builtin {
		return map[string]*ir.Var{
			typed.MyProc: l.myProc, typed.NProc: l.NProc, typed.NProc0: l.NProc0, typed.CubeDim: l.CubeDim,
		}[ref.Symbol.Name]
	}
	s := l.storage[ref.Symbol]
	if s.scalar != nil {
		return s.scalar
	}
	element := &ir.Element{Name: ref.Symbol.Name, Of: irTypes[ref.Kind], Base: s.address}
	for i, bounds := range s.dims {
		bounds.Index = l.expr(ref.Subscripts[i].Index)
		element.Subscripts = append(element.Subscripts, bounds)
	}
	if ref.Symbol.Dummy && s.dims != nil {
		if element.Limit = s.limit; ref.Kind == typed.Character {
			element.Limit = arithmetic(ir.Sub, s.limit, arithmetic(ir.Sub, s.size, ir.Int(1)))
		}
	}
	return element
}

func (l *lowerer) operation(e *typed.Operation) ir.Expr {
	if e.Args[0].Info().Kind == typed.Character {
		return l.ofText(e)
	}
	x := l.expr(e.Args[0])
	switch {
	case e.Op == typed.Parentheses:
		return x
	case e.Op == typed.Convert:
		return ir.To(irTypes[e.Kind], x)
	case len(e.Args) == 1:
		return &ir.Unary{Op: operators[e.Op], X: x}
	}
	y := l.expr(e.Args[1])
	if op, isComparison := comparisons[e.Op]; isComparison {
		return compare(op, x, y)
	}
	switch constant, isConstant := y.(*ir.Const); {
	case e.Op == "**" && isConstant && (constant.Of.IsReal() && constant.Real == 2 || constant.Int == 2):
		return &ir.Unary{Op: ir.Square, X: x}
	case e.Op == "DIM":
		return ir.NewBinary(ir.Max, ir.NewBinary(ir.Sub, x, y), zero(x.Type()))
	case e.Op == "ISHFT" && isConstant && constant.Int < 0:
		return ir.NewBinary(ir.ShiftRight, x, &ir.Const{Of: ir.Int32, Int: -constant.Int})
	case e.Op == "ISHFT" && isConstant:
		return ir.NewBinary(ir.ShiftLeft, x, y)
	case e.Op == "ISHFT":
		// A shift by a negative count gives 0.
		return l.sequence(func() ir.Expr {
			x, y := l.saved(x), l.saved(y)
			right := ir.NewBinary(ir.ShiftRight, x, &ir.Unary{Op: ir.Neg, X: y})
			return ir.NewBinary(ir.Or, ir.NewBinary(ir.ShiftLeft, x, y), right)
		})
	}
	return ir.NewBinary(operators[e.Op], x, y)
}
