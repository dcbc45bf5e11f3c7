// Package lower turns a checked Multi-Pascal program into the intermediate form, and counts each statement's cost.
package lower

import (
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/mpascal/internal/check"
	"github.com/gongbench/gong/languages/mpascal/internal/machine"
	"github.com/gongbench/gong/languages/mpascal/internal/syntax"
)

// callCost is that of a call with its return. Most other things cost 1.
const callCost = 6

func copyCost(t *check.Type) int { return 1 + t.Bytes/check.WordBytes/5 }

type lowerer struct {
	*check.Program
	settings machine.Settings
	out      *machine.Program
	frames   map[*check.Unit]*frame

	frame *frame
	// carried has the FORALL indices and opened records that are in scope. Each inner unit gets copies of them.
	carried []*check.Variable
	// line is the statement's, and cost what its expressions have cost so far.
	line, cost int
	// reads has the statement's channel reads, which become statements before it for as long as hoists is set.
	// The rest of its cost then follows the wait, and the process may wait without a stack.
	reads  []ir.Stmt
	hoists bool
}

// Lower lowers a program.
func Lower(program *check.Program, settings machine.Settings) *machine.Program {
	l := &lowerer{Program: program, settings: settings, out: new(machine.Program), frames: map[*check.Unit]*frame{}}
	l.out.Checked = true
	l.routine(program.Main)
	l.out.Main = l.frames[program.Main].routine
	return l.out
}

func (l *lowerer) routine(unit *check.Unit) {
	outer := l.frame
	l.line = unit.Body.Line
	prologue := l.enter(unit)
	for _, inner := range unit.Routines {
		l.routine(inner)
	}
	l.frame.routine.Body = append(prologue, l.statement(unit.Body)...)
	if unit == l.Main {
		l.frame.routine.Body = append(l.frame.routine.Body, &machine.Reached{At: ir.At{Line: unit.Body.End.Line}})
	}
	l.frame = outer
}

// suspends reports whether a process that waits at the present statement can be within no expression.
func (l *lowerer) suspends() bool { return !l.frame.unit.InFunction }

// start begins a statement.
func (l *lowerer) start(node syntax.Node) { l.line = node.Pos().Line }

// charge returns the position of the statement, with what it has cost and so much more.
func (l *lowerer) charge(more int) ir.At {
	at := ir.At{Line: l.line, Cost: l.cost + more}
	l.cost = 0
	return at
}

// free is the position of a step that the source does not show.
func (l *lowerer) free() ir.At { return ir.At{Line: l.line} }

func (l *lowerer) set(to ir.Place, value ir.Expr) ir.Stmt {
	return &ir.Assign{At: l.free(), To: to, Value: value}
}

func (l *lowerer) temporary(of ir.Type) *ir.Var { return l.frame.routine.Local("", of) }

func typeOf(t *check.Type) ir.Type {
	switch {
	case t.Kind == check.Real:
		return ir.Real64
	case t.Kind == check.Boolean:
		return ir.Bool
	case t.IsStructured():
		return ir.Block
	}
	return ir.Int64
}

func addressOf(place ir.Place) ir.Expr {
	if e, ok := place.(*ir.Element); ok && e.Offset == 0 && len(e.Subscripts) == 0 {
		return e.Base
	}
	return &ir.AddressOf{Place: place}
}
