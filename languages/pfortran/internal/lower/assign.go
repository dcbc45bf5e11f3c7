package lower

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

func (l *lowerer) assignment(s *typed.Assign) {
	switch {
	case s.Address == nil && s.Terms == nil && s.To.Rank == 0:
		l.store(s, nil)
	case s.Address == nil && s.Terms == nil:
		l.scope(func() { l.store(s, nil) })
	default:
		l.scope(func() { l.communication(s) })
	}
}

// store is the part of an assignment that a rank does alone.
func (l *lowerer) store(s *typed.Assign, sender ir.Expr) {
	switch at := l.costing(typed.Cost(s.Value)); {
	case s.To.Rank > 0:
		l.emit(&execute.Store{
			At: l.at(), Name: s.To.Symbol.Name, From: l.elements(s.Value), To: l.section(s.To),
			Spread: s.Value.Info().Rank == 0, Sender: sender,
		})
	case s.To.Kind == typed.Character:
		l.emit(&ir.SetText{At: at, To: l.text(s.To), Parts: l.parts(s.Value)})
	default:
		l.emit(&ir.Assign{At: at, To: l.place(s.To), Value: l.expr(s.Value)})
	}
}

// communication moves each term into a temporary. The ranks that are addressed, and got them all, then store.
func (l *lowerer) communication(s *typed.Assign) {
	var stores ir.Expr = &ir.Const{Of: ir.Bool, Int: 1}
	var root, sender ir.Expr
	switch {
	case s.Address == nil || typed.IsMyProc(s.Address):
	case !typed.UsesMyProc(s.Address):
		root = l.checkedAddress(s.Address)
		stores = compare(ir.Equal, root, l.MyProc)
	case !slices.ContainsFunc(s.Terms, typed.IsRemote):
		stores = l.isAddressed(s.Address)
	}
	for _, term := range s.Terms {
		l.terms[term] = l.temporary()
		if reduction, ok := term.(*typed.Reduction); ok {
			l.reduction(reduction, root)
			continue
		}
		from := l.fetch(term.(*typed.Remote))
		if stores = both(stores, compare(ir.GreaterEqual, from, zero(ir.Int32))); term.Info().Rank > 0 {
			sender = from
		}
	}
	l.when(stores, func() { l.store(s, sender) })
}

func (l *lowerer) checkedAddress(e typed.Expr) ir.Expr {
	address := l.saved(l.expr(e))
	l.require(both(compare(ir.GreaterEqual, address, zero(ir.Int32)), compare(ir.Less, address, l.NProc)),
		"the address @%d is outside 0 to %d", address, l.NProc0)
	return address
}

// forEach lowers an address in which each stands for myProc.
func (l *lowerer) forEach(each *ir.Var, address typed.Expr) ir.Expr {
	if !typed.UsesMyProc(address) {
		return l.checkedAddress(address)
	}
	l.myProc = each
	defer func() { l.myProc = l.MyProc }()
	return l.expr(address)
}

// isAddressed finds out whether the address is this rank for some value of myProc.
func (l *lowerer) isAddressed(address typed.Expr) ir.Expr {
	found, each := l.stored(zero(ir.Bool)), l.temp(ir.Int32)
	l.repeat(each, l.NProc, func() {
		l.assign(found, ir.NewBinary(ir.Or, found, compare(ir.Equal, l.forEach(each, address), l.MyProc)))
	})
	return found
}

func (l *lowerer) fetch(term *typed.Remote) (sender ir.Expr) {
	route := term.Route
	s := &execute.Fetch{
		At: l.at(), Column: term.Pos.Column, Pattern: route.Pattern, Value: l.elements(term.Value),
		Into: l.terms[term], Sender: l.temp(ir.Int32),
	}
	if term.Rank > 0 {
		s.Size = l.storage[term.Value.Symbol].size
	}
	if route.Pattern == typed.Pairs {
		s.Each = l.temp(ir.Int32)
		s.To, s.From = l.forEach(s.Each, route.To), l.forEach(s.Each, route.From)
	} else if s.From = l.expr(route.From); route.To != nil {
		s.To = l.expr(route.To)
	}
	l.emit(s)
	return s.Sender
}

func (l *lowerer) reduction(term *typed.Reduction, root ir.Expr) {
	s := &execute.Reduce{
		At: l.at(), Column: term.Pos.Column, Root: root, Operand: l.elements(term.Operand),
		Lower: l.temporary(), Higher: l.temporary(), Result: l.temporary(), Into: l.terms[term],
	}
	// The further arguments are prepared without a Scope of their own, which would free the result.
	var extras []actual
	for _, extra := range term.Extras {
		var a actual
		if needsPacking(extra) {
			packed := l.temporary()
			l.emit(&execute.Gather{At: l.at(), From: l.elements(extra), Into: packed})
			a = whole(packed, extra.Info().Kind)
		} else {
			l.charge(typed.Cost(extra))
			a = l.actual(extra)
		}
		if extras = append(extras, a); a.values != nil {
			s.Agreed = append(s.Agreed, a.values)
		}
	}
	s.Combine = l.collect(func() { l.combine(term, s, extras) })
	l.emit(s)
}

func (l *lowerer) combine(term *typed.Reduction, s *execute.Reduce, extras []actual) {
	if term.BySubroutine() {
		operands := []actual{whole(s.Lower, term.Kind), whole(s.Higher, term.Kind), whole(s.Result, term.Kind)}
		l.emit(&ir.Eval{At: l.at(), X: l.invoke(term.Callee, typed.None, append(operands, extras...))})
		return
	}
	index := l.temp(ir.Int64)
	l.repeat(index, s.Result.Count, func() {
		x, y := elementOf(s.Lower, term.Kind, index), elementOf(s.Higher, term.Kind, index)
		step := &ir.Assign{At: l.at(), To: elementOf(s.Result, term.Kind, index)}
		if term.Callee == nil {
			step.Cost, step.Value = 1, ir.NewBinary(operators[term.Op], x, y)
		} else {
			operands := []actual{{address: &ir.AddressOf{Place: x}}, {address: &ir.AddressOf{Place: y}}}
			step.Value = l.invoke(term.Callee, term.Kind, append(operands, extras...))
		}
		l.emit(step)
	})
}
