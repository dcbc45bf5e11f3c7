package lower

import (
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

var (
	withoutArguments = map[check.Builtin]ir.Expr{
		"EOF": machine.AtEndOfFile, "EOLN": machine.AtEndOfLine,
		"%SELF": machine.Identity{}, "%MYID": machine.Identity{OfProcess: true},
		"CLOCK": machine.Clock{}, "SEQTIME": machine.Clock{Sequential: true},
	}
	realFunctions = map[check.Builtin]ir.Op{
		"SIN": ir.Sin, "COS": ir.Cos, "EXP": ir.Exp, "LN": ir.Log, "SQRT": ir.Sqrt, "ARCTAN": ir.Atan,
	}
	readers = map[check.Kind]machine.Input{
		check.Integer: machine.ReadInteger, check.Real: machine.ReadReal, check.Char: machine.ReadChar,
	}
)

func (l *lowerer) standardFunction(name check.Builtin, args []syntax.Expr) ir.Expr {
	if len(args) == 0 {
		l.hoists = l.hoists && (name == "%SELF" || name == "%MYID")
		return withoutArguments[name]
	}
	switch x := l.value(args[0]); name {
	case "ABS":
		return &ir.Unary{Op: ir.Abs, X: x}
	case "SQR":
		return &ir.Unary{Op: ir.Square, X: x}
	case "ODD":
		return &ir.Compare{Op: ir.NotEqual, X: ir.NewBinary(ir.And, x, ir.Int(1)), Y: ir.Int(0)}
	case "ORD":
		return ir.To(ir.Int64, x)
	case "CHR":
		return character(x)
	case "SUCC":
		return neighbour(ir.Add, x, l.Types[args[0]].Item())
	case "PRED":
		return neighbour(ir.Sub, x, l.Types[args[0]].Item())
	case "ROUND":
		if x.Type().IsReal() {
			x = &ir.Unary{Op: ir.RoundToEven, X: x}
		}
		return ir.To(ir.Int64, x)
	case "TRUNC":
		return ir.To(ir.Int64, x)
	default:
		return &ir.Unary{Op: realFunctions[name], X: toReal(x)}
	}
}

func character(code ir.Expr) ir.Expr {
	return &machine.Bounded{X: code, High: math.MaxUint8,
		Message: "bad CHR: a character's code is from 0 to 255, not %d"}
}

func neighbour(op ir.Op, x ir.Expr, t *check.Type) ir.Expr {
	x = ir.NewBinary(op, ir.To(ir.Int64, x), ir.Int(1))
	switch t.Kind {
	case check.Char:
		return character(x)
	case check.Boolean:
		return ir.To(ir.Bool, &machine.Bounded{X: x, High: 1, Message: "overflow: no BOOLEAN has the number %d"})
	}
	return x
}

func (l *lowerer) standardProcedure(name check.Builtin, args []syntax.Expr) []ir.Stmt {
	var s ir.Stmt
	switch name {
	case "READ", "READLN":
		return l.input(args, name == "READLN")
	case "WRITE", "WRITELN":
		s = l.output(args, name == "WRITELN")
	case "NEW":
		loc := l.locate(args[0])
		fresh := &machine.New{Bytes: loc.of.Element.Bytes}
		if l.cost++; loc.of.Element.Synchronises() {
			fresh.Channels = &machine.Make{Words: fresh.Bytes / check.WordBytes, Movable: l.isMovable(nil)}
		}
		return l.store(loc, fresh)
	case "DISPOSE":
		s = &machine.Dispose{Target: l.deref(args[0]), At: l.charge(1)}
	case "LOCK", "UNLOCK":
		s = &machine.Lock{Spinlock: l.locate(args[0]).channel(), At: l.charge(1),
			Opens: name == "UNLOCK", Suspends: l.suspends()}
	case "DURATION":
		s = &machine.Duration{Units: l.value(args[0]), At: l.charge(1)}
	default:
		s = &machine.Counting{At: l.free(), On: name == "%SEQON"}
	}
	return []ir.Stmt{s}
}

func (l *lowerer) input(args []syntax.Expr, endsLine bool) (list []ir.Stmt) {
	l.hoists = false
	for _, e := range args {
		loc := l.locate(e)
		l.cost++
		list = append(list, l.store(loc, readers[loc.of.Item().Kind])...)
	}
	if endsLine {
		list = append(list, &ir.Eval{At: l.charge(1), X: machine.SkipLine})
	}
	return list
}

func (l *lowerer) output(args []syntax.Expr, endsLine bool) ir.Stmt {
	var items []machine.Item
	for _, e := range args {
		padded, isPadded := e.(*syntax.Padded)
		if !isPadded {
			padded = &syntax.Padded{X: e}
		}
		kind := l.Types[padded.X].Item().Kind
		item := machine.Item{Value: l.value(padded.X), IsChar: kind == check.Char}
		if item.Width, item.Decimals = l.optional(padded.Width), l.optional(padded.Decimals); kind == check.Text {
			item.Value, item.Text = nil, l.Constants[padded.X].Text
		}
		items = append(items, item)
	}
	if endsLine {
		items = append(items, machine.Item{Text: "\n"})
	}
	return &machine.Write{At: l.charge(len(items)), Items: items}
}

func (l *lowerer) optional(e syntax.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	return l.value(e)
}
