package gcode

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// declare adds a function, whose code is emitted later.
func (g *generator) declare(name string, pos syntax.Pos, arity int, body func(self int32)) int32 {
	self := int32(len(g.Functions))
	g.Functions = append(g.Functions, Function{Name: name, Pos: pos, Arity: int32(arity)})
	g.bodies = append(g.bodies, body)
	return self
}

func (g *generator) declareFixed() {
	var nowhere syntax.Pos
	g.declare("$process", nowhere, 1, func(int32) {
		start := g.here()
		g.emit(Eval, 0, 0, 0)
		g.emit(Push, 0, 0, 1)
		g.emit(Hd, 0, 0, 0)
		g.evalTop()
		send := g.emit(Send, 0, 0, -1)
		g.emit(Wait, 0, 0, 0)
		g.emit(Jump, start, 0, 0)
		g.Code[send].A = g.here()
		g.emit(End, 0, 0, 0)
	})
	g.declare("$id", nowhere, 1, func(int32) { g.returnSlot(0) })
	g.operator(&core.Expr{Kind: core.Head, Args: make([]*core.Expr, 1)})
	g.operator(&core.Expr{Kind: core.Tail, Args: make([]*core.Expr, 1)})
}

// operator returns the function that applies e's operator to suspended operands. Each use of an operator has its
// own, so that an error can name its place.
func (g *generator) operator(e *core.Expr) int32 {
	if f, declared := g.operators[e]; declared {
		return f
	}
	g.operators[e] = g.declare("$"+g.operatorName(e), e.Pos, len(e.Args), func(self int32) {
		switch e.Kind {
		case core.Filter:
			g.emit(Filter, self, 0, 0)
		case core.Apply:
			at := g.emit(Zip, self, 0, 0)
			g.Code[at].Op = e.Op
		case core.Select:
			g.selectBody(self)
		default:
			for slot := range e.Args {
				g.emit(Eval, int32(slot), 0, 0)
			}
			g.operate(e)
			g.emit(Return, 0, 0, -1)
		}
	})
	return g.operators[e]
}

func (g *generator) operatorName(e *core.Expr) string {
	switch {
	case e.Kind == core.Primitive:
		return g.Host.Primitives[e.Index].Name
	case e.Kind == core.Apply && e.Op == core.Negate:
		return "negate"
	case e.Kind == core.Apply:
		return e.Op.String()
	}
	return map[core.Kind]string{core.Head: "Hd", core.Tail: "Tl", core.Filter: "filter", core.Select: "select",
		core.Member: "member"}[e.Kind]
}

// operate applies e's operator to its evaluated operands, and leaves the result evaluated.
func (g *generator) operate(e *core.Expr) {
	g.pos = e.Pos
	switch e.Kind {
	case core.Apply:
		at := g.emit(Op, g.operator(e), int32(len(e.Args)), 1-len(e.Args))
		g.Code[at].Op = e.Op
	case core.Primitive:
		g.emit(Prim, g.operator(e), int32(e.Index), 1-len(e.Args))
	default:
		g.emit(map[core.Kind]Opcode{core.Head: Hd, core.Tail: Tl, core.Member: Member}[e.Kind], 0, 0, 1-len(e.Args))
		g.evalTop()
	}
}

func (g *generator) returnSlot(slot int32) {
	g.emit(Eval, slot, 0, 0)
	g.emit(Push, slot, 0, 1)
	g.emit(Return, 0, 0, -1)
}

func (g *generator) selectBody(self int32) {
	g.emit(Eval, 0, 0, 0)
	g.emit(Push, 0, 0, 1)
	cond := g.emit(Cond, 0, 0, -1)
	g.returnSlot(1)
	g.Code[cond].A = g.here()
	g.returnSlot(2)
	g.Code[cond].B = g.here()
	g.emit(Select, self, 0, 1)
	g.emit(Return, 0, 0, -1)
}
