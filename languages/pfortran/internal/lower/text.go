package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// text lowers a single CHARACTER value. Its Length has no effects, but is valid only once its Address is evaluated.
func (l *lowerer) text(e typed.Expr) (text ir.Text) {
	address := l.sequence(func() ir.Expr {
		text = l.emitText(e)
		return text.Address
	})
	return ir.Text{Address: address, Length: text.Length}
}

func (l *lowerer) emitText(e typed.Expr) ir.Text {
	switch e := e.(type) {
	case *typed.Const:
		return ir.Text{Address: &ir.Literal{Bytes: e.Text}, Length: ir.Int(len(e.Text))}
	case *typed.Ref:
		return l.substring(e, ir.Text{Address: &ir.AddressOf{Place: l.place(e)}, Length: l.storage[e.Symbol].size})
	case *typed.Call:
		return l.joined(ir.Text{Address: l.call(e), Length: ir.Int(e.Len)})
	case *typed.Operation:
		return l.textOperation(e)
	}
	return ir.Text{Address: l.terms[e].Address, Length: l.terms[e].Size}
}

func (l *lowerer) substring(ref *typed.Ref, whole ir.Text) ir.Text {
	if ref.From == nil {
		return whole
	}
	address, first, last := l.saved(whole.Address), l.saved(wide(l.expr(ref.From))), l.saved(wide(l.expr(ref.To)))
	within := both(compare(ir.GreaterEqual, first, ir.Int(1)), compare(ir.LessEqual, last, whole.Length))
	length := l.stored(ir.Int(0))
	l.when(compare(ir.LessEqual, first, last), func() {
		l.require(within, "bad substring: "+ref.Symbol.Name+"(%d:%d) is outside its %d characters", first, last,
			whole.Length)
		l.assign(length, lengthOf(first, last))
	})
	return ir.Text{Address: arithmetic(ir.Add, address, arithmetic(ir.Sub, first, ir.Int(1))), Length: length}
}

func (l *lowerer) textOperation(e *typed.Operation) ir.Text {
	switch e.Op {
	case "CHAR":
		return ir.Text{Address: &ir.AddressOf{Place: l.stored(ir.To(ir.Byte, l.expr(e.Args[0])))}, Length: ir.Int(1)}
	case "TRIM":
		whole := l.savedText(e.Args[0])
		return ir.Text{Address: whole.Address, Length: l.stored(wide(&execute.LenTrim{Text: whole}))}
	case "//":
		return l.joined(l.parts(e)...)
	}
	return l.emitText(e.Args[0])
}

// parts lowers the operands of a chain of //.
func (l *lowerer) parts(e typed.Expr) []ir.Text {
	if join, ok := e.(*typed.Operation); ok && join.Op == "//" {
		return append(l.parts(join.Args[0]), l.parts(join.Args[1])...)
	}
	return []ir.Text{l.text(e)}
}

func (l *lowerer) joined(parts ...ir.Text) ir.Text {
	join := &execute.Join{At: l.at(), Parts: parts, Into: l.temporary()}
	l.emit(join)
	return ir.Text{Address: join.Into.Address, Length: join.Into.Size}
}

// savedText finds a text now, so that it can be used several times.
func (l *lowerer) savedText(e typed.Expr) ir.Text {
	text := l.emitText(e)
	return ir.Text{Address: l.stored(text.Address), Length: text.Length}
}

// ofText lowers an operation that makes a number or a logical value of characters.
func (l *lowerer) ofText(e *typed.Operation) ir.Expr {
	switch x := e.Args[0]; e.Op {
	case "LEN":
		if length := x.Info().Len; length != typed.Varying {
			return &ir.Const{Of: ir.Int32, Int: int64(length)}
		}
		return l.sequence(func() ir.Expr { return ir.To(ir.Int32, l.savedText(x).Length) })
	case "ICHAR":
		return l.sequence(func() ir.Expr {
			text := l.savedText(x)
			l.require(compare(ir.Greater, text.Length, ir.Int(0)), "ICHAR needs one character, and this has none")
			return ir.To(ir.Int32, &ir.Element{Of: ir.Byte, Base: text.Address})
		})
	case "LEN_TRIM":
		return &execute.LenTrim{Text: l.text(x)}
	case "INDEX":
		return &execute.Index{Text: l.text(x), Part: l.text(e.Args[1])}
	}
	return compare(comparisons[e.Op], &ir.CompareText{X: l.text(e.Args[0]), Y: l.text(e.Args[1])}, zero(ir.Int32))
}
