package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// valueAs lowers a value that is assignable to a type.
func (l *lowerer) valueAs(t *check.Type, e syntax.Expr) ir.Expr {
	if t.Kind == check.Real {
		return toReal(l.value(e))
	}
	return l.value(e)
}

func toReal(x ir.Expr) ir.Expr {
	if k, ok := x.(*ir.Const); ok && k.Of == ir.Int64 {
		return &ir.Const{Of: ir.Real64, Real: float64(k.Int)}
	}
	return ir.To(ir.Real64, x)
}

// value lowers an expression. That of an array or a record gives its address.
func (l *lowerer) value(e syntax.Expr) ir.Expr {
	// A constant expression is folded, but costs what its text does.
	x := l.unfolded(e)
	if k := l.Constants[e]; k != nil {
		return &ir.Const{Of: typeOf(k.Type), Int: k.Int, Real: k.Real}
	}
	return x
}

func (l *lowerer) unfolded(e syntax.Expr) ir.Expr {
	switch e := e.(type) {
	case *syntax.Integer, *syntax.Real, *syntax.Text:
		l.cost++
		return nil
	case *syntax.Paren:
		return l.value(e.X)
	case *syntax.Unary:
		if e.Op == "+" {
			return l.value(e.X)
		}
		l.cost++
		return &ir.Unary{Op: map[string]ir.Op{"-": ir.Neg, "NOT": ir.Not}[e.Op], X: l.value(e.X)}
	case *syntax.Binary:
		return l.binary(e)
	case *syntax.Ready:
		l.cost, l.hoists = l.cost+1, false
		return &machine.Ready{Channel: l.locate(e.X).channel()}
	case *syntax.Call:
		return l.function(e)
	case *syntax.Name:
		switch l.Objects[e].(type) {
		case *check.Constant:
			l.cost++
			return nil
		case *check.Unit, check.Builtin:
			return l.function(&syntax.Call{Name: e})
		}
	}
	switch loc := l.locate(e); {
	case loc.of.Kind == check.Channel:
		return l.receive(loc)
	case loc.of.IsStructured():
		return addressOf(l.read(loc))
	default:
		return l.fetch(e, loc)
	}
}

func (l *lowerer) receive(loc location) ir.Expr {
	t := loc.of.Element
	item := l.frame.routine.LocalBlock("", t.Bytes)
	item.Of = typeOf(t)
	read := &machine.Transfer{At: l.free(), Channel: loc.channel(), Item: addressOf(item), Bytes: t.Bytes}
	value := ir.Expr(item)
	if t.IsStructured() {
		value = addressOf(item)
	}
	if !l.hoists {
		return &ir.Sequence{First: []ir.Stmt{read}, Value: value}
	}
	read.At, read.Suspends, l.reads = l.charge(0), l.suspends(), append(l.reads, read)
	return value
}

var operators = map[string]ir.Op{
	"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "/": ir.Div, "DIV": ir.Div, "MOD": ir.Mod,
	"AND": ir.And, "OR": ir.Or, "XOR": ir.Xor, "SHL": ir.ShiftLeft, "SHR": ir.ShiftRight,
	"=": ir.Equal, "<>": ir.NotEqual, "<": ir.Less, "<=": ir.LessEqual, ">": ir.Greater, ">=": ir.GreaterEqual,
}

func (l *lowerer) binary(e *syntax.Binary) ir.Expr {
	x, y := l.value(e.X), l.value(e.Y)
	if l.cost++; e.Op == "/" || x.Type().IsReal() || y.Type().IsReal() {
		x, y = toReal(x), toReal(y)
	}
	if check.IsComparison(e.Op) {
		return &ir.Compare{Op: operators[e.Op], X: x, Y: y}
	}
	return ir.NewBinary(operators[e.Op], x, y)
}

func (l *lowerer) function(call *syntax.Call) ir.Expr {
	if name, isStandard := l.Objects[call.Name].(check.Builtin); isStandard {
		l.cost++
		return l.standardFunction(name, call.Args)
	}
	return l.call(call)
}

func (l *lowerer) call(call *syntax.Call) *ir.Call {
	callee := l.Objects[call.Name].(*check.Unit)
	out := &ir.Call{Routine: l.frames[callee].routine, Args: l.arguments(call, callee)}
	// The callee must run before any read that follows it.
	if l.cost, l.hoists = l.cost+callCost, false; callee.Result != nil {
		out.Of = typeOf(callee.Result.Type)
	}
	return out
}

func (l *lowerer) arguments(call *syntax.Call, callee *check.Unit) (args []ir.Expr) {
	for i, param := range callee.Params {
		if param.Role == check.VarParam {
			args = append(args, l.reference(l.locate(call.Args[i]))...)
			continue
		}
		if args = append(args, l.valueAs(param.Type, call.Args[i])); param.Type.IsStructured() {
			l.cost += copyCost(param.Type)
		}
	}
	return args
}
