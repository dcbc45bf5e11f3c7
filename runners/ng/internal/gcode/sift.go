package gcode

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/runners/ng/internal/core"
)

// A Predicate is a filter's condition as straight-line arithmetic on integers and booleans. Its last step gives the
// verdict. With it, Sift tests an element without building a stream for each operator.
type Predicate []Step

// A Step applies an operator to two registers, and puts the result in the next free one.
type Step struct {
	Op   core.Op
	X, Y uint8
	// Constant is what ConstantRegister holds during the step.
	Constant int64
}

// A predicate's registers are the element, two more arguments, the step's constant, and the steps' results.
const (
	ConstantRegister = 3
	FirstResult      = 4
	Registers        = 16
)

// A sifter turns one filter into a call of a function whose parameters are the leaves of the condition.
type sifter struct {
	args      []*core.Expr
	params    []*core.Var
	predicate Predicate
	// suits is cleared by anything that a predicate cannot hold, and reads set once the condition reads the stream.
	suits, reads bool
}

// sift returns a call that does the work of a filter whose condition is arithmetic on the filtered stream. It returns
// any other expression as it is.
func (g *generator) sift(e *core.Expr) *core.Expr {
	if e.Kind != core.Filter || e.Args[0].Kind != core.Apply || e.Args[1].Kind != core.Ref || g.spawns(e) {
		return e
	}
	if g.sifted[e] != nil {
		return g.sifted[e]
	}
	g.sifted[e] = e
	s := sifter{suits: true}
	stream, _ := s.leaf(e.Args[1])
	condition, _ := s.operand(e.Args[0])
	if s.suits && s.reads {
		body := &core.Expr{Kind: core.Filter, Pos: e.Pos, Args: []*core.Expr{condition, stream}}
		f := &core.Func{Name: fmt.Sprintf("filter@%v", e.Pos), Pos: e.Pos, Params: s.params, Body: body}
		g.sifted[body], g.sifted[e] = body, &core.Expr{Kind: core.Call, Pos: e.Pos, Func: f, Args: s.args}
		g.predicates[f] = s.predicate
	}
	return g.sifted[e]
}

// operand returns e in terms of the parameters, and the register that holds its value.
func (s *sifter) operand(e *core.Expr) (_ *core.Expr, register uint8) {
	switch {
	case e.Kind == core.Const && (e.Value.Type == core.Int || e.Value.Type == core.Bool):
		return e, ConstantRegister
	case e.Kind != core.Apply || e.Op > core.Not:
		e, register = s.leaf(e)
		s.reads = s.reads || register == 0
		return e, register
	}
	rewritten, step := &core.Expr{Kind: core.Apply, Pos: e.Pos, Op: e.Op}, Step{Op: e.Op}
	for _, arg := range e.Args {
		arg, register = s.operand(arg)
		if register == ConstantRegister {
			step.Constant = int64(arg.Value.Bits)
		}
		rewritten.Args, step.X, step.Y = append(rewritten.Args, arg), step.Y, register
	}
	if len(e.Args) == 1 {
		step.X = step.Y
	} else if step.X == ConstantRegister && step.Y == ConstantRegister {
		s.suits = false
	}
	s.predicate = append(s.predicate, step)
	s.suits = s.suits && FirstResult+len(s.predicate) <= Registers
	return rewritten, uint8(FirstResult + len(s.predicate) - 1)
}

// leaf makes e an argument, unless it is a variable that is one already.
func (s *sifter) leaf(e *core.Expr) (_ *core.Expr, register uint8) {
	i := slices.IndexFunc(s.args, func(arg *core.Expr) bool {
		return e.Kind == core.Ref && arg.Kind == core.Ref && arg.Var == e.Var
	})
	if i < 0 {
		i, s.args, s.params = len(s.args), append(s.args, e), append(s.params, &core.Var{Name: "operand"})
	}
	s.suits = s.suits && i < ConstantRegister
	return &core.Expr{Kind: core.Ref, Pos: e.Pos, Var: s.params[i]}, uint8(i)
}
