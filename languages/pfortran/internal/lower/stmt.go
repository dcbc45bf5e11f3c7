package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// A loop has the targets of CYCLE and EXIT, which are nil until one needs them.
type loop struct{ next, exit *ir.Label }

func (l *lowerer) block(body []typed.Stmt) {
	defer func(line int) { l.line = line }(l.line)
	for _, s := range body {
		l.line = s.Start().Line
		l.statement(s)
	}
}

func (l *lowerer) nested(body []typed.Stmt) []ir.Stmt { return l.collect(func() { l.block(body) }) }

func (l *lowerer) statement(s typed.Stmt) {
	switch s := s.(type) {
	case *typed.Label:
		l.label(s.Number).Line = l.line
		l.emit(l.label(s.Number))
	case *typed.Assign:
		l.assignment(s)
	case *typed.CallStmt:
		l.callSubroutine(s.Call)
	case *typed.If:
		l.emit(&ir.If{At: l.costing(typed.Cost(s.Cond)), Cond: l.expr(s.Cond), Then: l.nested(s.Then),
			Else: l.nested(s.Else)})
	case *typed.Branch:
		l.branch(s)
	case *typed.Do:
		l.loop(s, func() { l.block(s.Body) })
	case *typed.Simple:
		l.simple(s)
	case *typed.IO:
		l.inputOutput(s)
	}
}

// label returns nil for the number 0.
func (l *lowerer) label(number int) *ir.Label {
	if l.labels[number] == nil && number != 0 {
		l.labels[number] = new(ir.Label)
	}
	return l.labels[number]
}

func (l *lowerer) branch(s *typed.Branch) {
	jump := func(i int) []ir.Stmt { return []ir.Stmt{&ir.Goto{At: l.at(), To: l.label(s.Labels[i])}} }
	if s.Value == nil {
		l.emit(jump(0)[0])
		return
	}
	l.charge(typed.Cost(s.Value))
	if s.BySign {
		value := l.stored(l.expr(s.Value))
		l.emit(&ir.If{At: l.at(), Cond: compare(ir.Less, value, zero(value.Of)), Then: jump(0)})
		l.emit(&ir.If{At: l.at(), Cond: compare(ir.Equal, value, zero(value.Of)), Then: jump(1), Else: jump(2)})
		return
	}
	choice := &ir.Switch{At: l.at(), Value: l.expr(s.Value)}
	for i := range s.Labels {
		choice.Cases = append(choice.Cases, ir.Case{Values: []int64{int64(i + 1)}, Body: jump(i)})
	}
	l.emit(choice)
}

func (l *lowerer) loop(s *typed.Do, emitBody func()) {
	targets := new(loop)
	l.loops = append(l.loops, targets)
	body := l.collect(emitBody)
	if l.loops = l.loops[:len(l.loops)-1]; targets.next != nil {
		body = append(body, targets.next)
	}
	switch {
	case s.While != nil:
		l.emit(&ir.While{At: l.costing(typed.Cost(s.While)), Cond: l.expr(s.While), Body: body})
	case s.Var == nil:
		l.emit(&ir.While{At: l.at(), Body: body})
	case s.Var.Kind.IsInteger():
		l.emit(&ir.For{
			At: l.at(), Var: l.place(s.Var), From: l.expr(s.From), To: l.expr(s.To), Step: l.expr(s.Step), Body: body,
		})
	default:
		l.realLoop(s, body)
	}
	if targets.exit != nil {
		l.emit(targets.exit)
	}
}

// realLoop counts its turns beforehand, as Fortran 77 does.
func (l *lowerer) realLoop(s *typed.Do, body []ir.Stmt) {
	counter, from, to, step := l.place(s.Var), l.saved(l.expr(s.From)), l.saved(l.expr(s.To)), l.saved(l.expr(s.Step))
	l.require(compare(ir.NotEqual, step, zero(step.Type())), "the step of the loop is 0")
	l.assign(counter, from)
	turns := ir.NewBinary(ir.Div, ir.NewBinary(ir.Add, ir.NewBinary(ir.Sub, to, from), step), step)
	l.repeat(l.temp(ir.Int64), arithmetic(ir.Max, ir.To(ir.Int64, turns), ir.Int(0)), func() {
		*l.out = body
		l.assign(counter, ir.NewBinary(ir.Add, counter, step))
	})
}

func (l *lowerer) simple(s *typed.Simple) {
	jump := func(label **ir.Label) {
		if *label == nil {
			*label = &ir.Label{At: l.at()}
		}
		l.emit(&ir.Goto{At: l.at(), To: *label})
	}
	switch s.Keyword {
	case "EXIT":
		jump(&l.loops[len(l.loops)-1].exit)
	case "CYCLE":
		jump(&l.loops[len(l.loops)-1].next)
	case "RETURN":
		l.emit(&ir.Return{At: l.at()})
	case "STOP":
		l.emit(&execute.Stop{At: l.at(), Code: s.Code})
	default:
		l.emit(&execute.Synchronize{At: l.at(), Column: s.Pos.Column})
	}
}

func (l *lowerer) inputOutput(s *typed.IO) {
	io := &execute.IO{At: l.at(), Keyword: s.Keyword, OnEnd: l.label(s.OnEnd), OnError: l.label(s.OnError)}
	switch {
	case s.Unit == nil && s.Keyword == "READ":
		io.Unit = ir.Int(execute.InputUnit)
	case s.Unit == nil:
		io.Unit = ir.Int(execute.OutputUnit)
	case s.Unit.Info().Kind == typed.Character:
		io.Internal = l.elements(s.Unit)
	default:
		io.Unit, io.Cost = l.expr(s.Unit), typed.Cost(s.Unit)
	}
	if s.Format != nil {
		io.Format = new(l.text(s.Format))
	}
	for _, option := range s.Options {
		io.Options = append(io.Options, execute.Option{Name: option.Name, Value: l.text(option.Value)})
	}
	if s.Status != nil {
		io.Status = l.place(s.Status)
	}
	io.Items = l.collect(func() { l.items(s.Items) })
	l.emit(io)
}

func (l *lowerer) items(items []typed.Expr) {
	for _, item := range items {
		if loop, ok := item.(*typed.ImpliedDo); ok {
			l.loop(loop.Control, func() { l.items(loop.Items) })
		} else {
			l.scope(func() { l.emit(&execute.Item{At: l.at(), Kind: item.Info().Kind, Values: l.elements(item)}) })
		}
	}
}
