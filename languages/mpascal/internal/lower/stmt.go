package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

func (l *lowerer) statements(list []syntax.Stmt) (out []ir.Stmt) {
	for _, s := range list {
		out = append(out, l.statement(s)...)
	}
	return out
}

func (l *lowerer) statement(s syntax.Stmt) []ir.Stmt {
	if s == nil {
		return nil
	}
	defer func(outer []ir.Stmt) { l.reads, l.hoists = outer, false }(l.reads)
	switch l.reads, l.hoists = nil, true; s.(type) {
	case *syntax.While, *syntax.Repeat, *syntax.Create:
		l.hoists = false
	}
	l.start(s)
	rest := l.afterReads(s)
	return append(l.reads, rest...)
}

// afterReads lowers a statement's expressions, then charges for them, and only then lowers the statements within it.
func (l *lowerer) afterReads(s syntax.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case *syntax.Assign:
		loc := l.locate(s.To)
		return l.store(loc, l.valueAs(loc.of.Item(), s.Value))
	case *syntax.Call:
		if name, isStandard := l.Objects[s.Name].(check.Builtin); isStandard {
			return l.standardProcedure(name, s.Args)
		}
		return []ir.Stmt{&ir.Eval{X: l.call(s), At: l.charge(0)}}
	case *syntax.Compound:
		return l.statements(s.List)
	case *syntax.Block:
		return l.block(s)
	case *syntax.If:
		out := &ir.If{Cond: l.value(s.Cond), At: l.charge(1), Then: l.statement(s.Then), Else: l.statement(s.Else)}
		if s.Else != nil {
			out.Then = append(out.Then, jump(out.Line))
		}
		return []ir.Stmt{out}
	case *syntax.Case:
		return l.caseOf(s)
	case *syntax.While:
		out := &ir.While{Cond: l.value(s.Cond), At: l.charge(1), Body: l.statement(s.Body)}
		out.Body = append(out.Body, jump(out.Line))
		return []ir.Stmt{out}
	case *syntax.Repeat:
		body := l.statements(s.List)
		l.start(s.Cond)
		return []ir.Stmt{&ir.While{Cond: &ir.Unary{Op: ir.Not, X: l.value(s.Cond)}, At: l.charge(1), TestLast: true,
			Body: body}}
	case *syntax.For:
		return l.loop(s)
	case *syntax.With:
		return l.with(s)
	case *syntax.Create:
		return []ir.Stmt{l.create(s)}
	}
	return []ir.Stmt{&machine.Join{At: l.charge(1), Suspends: l.suspends()}}
}

func jump(line int) ir.Stmt { return &ir.Eval{At: ir.At{Line: line, Cost: 1}} }

// block gives a block that creates processes a frame of its own, which they may keep after it has ended.
func (l *lowerer) block(s *syntax.Block) []ir.Stmt {
	if unit := l.Units[s]; unit != nil {
		at := l.free()
		call := &ir.Call{Args: l.carriedArguments(),
			Routine: l.inner(unit, func() []ir.Stmt { return l.statement(s.Body) })}
		return []ir.Stmt{&ir.Eval{At: at, X: call}}
	}
	list := l.makeChannels(l.Locals[s])
	for _, v := range l.Locals[s] {
		if data := l.slot(v).data; data != nil && v.Type.IsStructured() {
			list = append(list, &machine.Clear{At: l.free(), Var: data})
		} else if data != nil {
			list = append(list, l.set(data, &ir.Const{Of: data.Of}))
		}
	}
	return append(list, l.statement(s.Body)...)
}

// inner lowers a unit that is a statement.
func (l *lowerer) inner(unit *check.Unit, body func() []ir.Stmt) *ir.Routine {
	defer func(outer *frame, line int) { l.frame, l.line = outer, line }(l.frame, l.line)
	prologue := l.enter(unit)
	routine := l.frame.routine
	routine.Body = append(prologue, body()...)
	return routine
}

func (l *lowerer) caseOf(s *syntax.Case) []ir.Stmt {
	value, message := l.temporary(ir.Int64), "the CASE has no label for %d"
	if l.Types[s.Value].Item().Kind == check.Char {
		message = "the CASE has no label for %q"
	}
	choose := l.set(value, ir.To(ir.Int64, l.value(s.Value)))
	out := &ir.Switch{At: l.charge(1), Value: value}
	out.Default = []ir.Stmt{&ir.Fail{At: l.free(), Message: message, Value: value}}
	for _, arm := range s.Arms {
		branch := ir.Case{Body: append(l.statement(arm.Body), jump(out.Line))}
		for _, label := range arm.Labels {
			branch.Values = append(branch.Values, l.Constants[label].Int)
		}
		out.Cases = append(out.Cases, branch)
	}
	return []ir.Stmt{choose, out}
}

// loop counts in a whole word, which a CHAR and a BOOLEAN also have.
func (l *lowerer) loop(s *syntax.For) []ir.Stmt {
	loc := l.locate(s.Var)
	out := &ir.For{
		Var:  loc.local(ir.Int64, "counts with"),
		From: ir.To(ir.Int64, l.value(s.From)), To: ir.To(ir.Int64, l.value(s.To)), Step: ir.Int(1),
		At: l.charge(0), TurnCost: 1, KeepsLast: true, Body: l.statement(s.Body),
	}
	if s.Down {
		out.Step = ir.Int(-1)
	}
	if l.settings.Races {
		counts := &ir.Eval{At: ir.At{Line: out.Line}, X: addressOf(l.watched(loc, out.Var, true))}
		out.Body = append([]ir.Stmt{counts}, out.Body...)
	}
	return []ir.Stmt{out}
}

func (l *lowerer) with(s *syntax.With) (list []ir.Stmt) {
	record, addresses := l.Opened[s], l.reference(l.locate(s.Record))
	opened := l.slot(record)
	if opened.data != nil {
		list, addresses = append(list, l.set(opened.data, addresses[0])), addresses[1:]
	}
	if len(addresses) > 0 {
		list = append(list, l.set(opened.channels.(*ir.Var), addresses[0]))
	}
	list = append(list, &ir.Eval{At: l.charge(0)})
	defer l.carry(record)()
	return append(list, l.statement(s.Body)...)
}
