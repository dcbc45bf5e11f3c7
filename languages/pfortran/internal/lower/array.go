package lower

import (
	"cmp"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// elements lowers a value of any rank, and charges for it. A designator gives its own memory, and emits nothing.
func (l *lowerer) elements(e typed.Expr) execute.Elements {
	if term, isTerm := l.terms[e]; isTerm {
		return term
	}
	ref, isRef := e.(*typed.Ref)
	switch facts := e.Info(); {
	case facts.Rank > 0 && isRef:
		return l.section(ref)
	case facts.Rank > 0:
		return l.arrayOperation(e.(*typed.Operation))
	case facts.Kind == typed.Character:
		l.charge(typed.Cost(e))
		text := l.text(e)
		return execute.Run{Address: text.Address, Count: ir.Int(1), Size: text.Length}
	case isRef:
		return single(l.place(ref))
	}
	l.charge(typed.Cost(e))
	return single(l.stored(l.expr(e)))
}

func single(place ir.Place) execute.Run {
	return execute.Run{Address: &ir.AddressOf{Place: place}, Count: ir.Int(1), Size: ir.Int(place.Type().Size())}
}

func (l *lowerer) section(ref *typed.Ref) *execute.Section {
	s := l.storage[ref.Symbol]
	section := &execute.Section{Name: ref.Symbol.Name, Base: s.address, Limit: s.limit, Size: s.size}
	optional := func(e typed.Expr) ir.Expr {
		if e == nil {
			return nil
		}
		return l.expr(e)
	}
	for i, subscript := range ref.Subscripts {
		bounds := s.dims[i]
		r := execute.Range{From: optional(subscript.Index), Low: bounds.Low, High: bounds.High, Stride: bounds.Stride}
		if r.From == nil {
			r.From, r.To = cmp.Or(optional(subscript.Low), r.Low), cmp.Or(optional(subscript.High), r.High)
			r.Step = cmp.Or[ir.Expr](optional(subscript.Step), ir.Int(1))
		}
		section.Ranges = append(section.Ranges, r)
	}
	return section
}

// arrayOperation packs the operands, and computes the result in one loop over them.
func (l *lowerer) arrayOperation(e *typed.Operation) execute.Temporary {
	index, result := l.temp(ir.Int64), l.temporary()
	var count ir.Expr
	var operands []typed.Expr
	var prepare func(e typed.Expr) (cost int)
	prepare = func(e typed.Expr) (cost int) {
		switch operation, isOperation := e.(*typed.Operation); {
		case e.Info().Rank == 0:
			l.charge(typed.Cost(e))
			l.known[e] = l.saved(l.expr(e))
		case isOperation:
			for _, arg := range operation.Args {
				cost += prepare(arg)
			}
			return cost + operation.Cost
		default:
			packed := l.temporary()
			l.emit(&execute.Gather{At: l.at(), From: l.elements(e), Into: packed})
			if l.known[e] = elementOf(packed, e.Info().Kind, index); count == nil {
				count = packed.Count
			} else {
				l.require(compare(ir.Equal, count, packed.Count),
					"lengths differ: one operand has %d elements, and another has %d", count, packed.Count)
			}
		}
		operands = append(operands, e)
		return 0
	}
	cost := prepare(e)
	l.emit(&execute.Reserve{At: l.at(), Count: count, Size: e.Bytes(), Into: result})
	l.repeat(index, count, func() {
		l.emit(&ir.Assign{At: l.costing(cost), To: elementOf(result, e.Kind, index), Value: l.expr(e)})
	})
	for _, operand := range operands {
		delete(l.known, operand)
	}
	return result
}

// elementOf counts from 0.
func elementOf(t execute.Temporary, kind typed.Kind, index ir.Expr) ir.Place {
	return &ir.Element{
		Of: irTypes[kind], Base: t.Address,
		Subscripts: []ir.Subscript{{Index: index, Low: ir.Int(0), Stride: ir.Int(kind.Bytes())}},
	}
}
