package check

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// inTerm is the place of the parts of a term with @, which only some ranks evaluate.
const inTerm = "another @ or {}"

func (s *scope) withinTerm() bool { return s.barred == inTerm }

func (s *scope) startTerm(pos source.Pos, sign string) {
	if s.barred != "" {
		fail(pos, "misplaced %s: it may stand only in the value of an assignment, and not in %s; "+
			"assign it to a variable first",
			sign, s.barred)
	}
	s.unit.Communicates = true
}

func (s *scope) address(e syntax.Expr) typed.Expr {
	if s.barred == "" {
		s.barred = inTerm
		defer func() { s.barred = "" }()
	}
	return convert(typed.Integer, s.scalarInteger(e, "an address"))
}

func (s *scope) remote(e *syntax.Remote) typed.Expr {
	s.startTerm(e.Pos, "@")
	value := needsExtent(s.local(e.Value, inTerm))
	ref, ok := value.(*typed.Ref)
	if !ok {
		fail(e.Pos, "misplaced @: it may follow only a variable, an element or a section")
	}
	term := &typed.Remote{Facts: ref.Facts, Value: ref, Route: s.route(s.assignment.Address, s.address(e.Address))}
	s.assignment.Terms = append(s.assignment.Terms, term)
	return term
}

// route finds the simplest pattern for a@to = b@from. to is nil if every rank stores.
func (s *scope) route(to, from typed.Expr) typed.Route {
	everyone := to == nil || typed.IsMyProc(to)
	switch {
	case everyone && !typed.UsesMyProc(from):
		return typed.Route{Pattern: typed.Broadcast, From: from}
	case !everyone && !typed.UsesMyProc(to) && !typed.UsesMyProc(from):
		return typed.Route{Pattern: typed.Between, To: to, From: from}
	case everyone && offset(from) != nil:
		return typed.Route{Pattern: typed.Shift, From: offset(from)}
	case typed.IsMyProc(from) && offset(to) != nil:
		return typed.Route{Pattern: typed.Shift,
			From: operation(to.Info().Pos, typed.Negate, typed.Integer, offset(to))}
	case everyone:
		to = s.named(&syntax.Name{Name: typed.MyProc})
	}
	return typed.Route{Pattern: typed.Pairs, To: to, From: from}
}

// offset returns the d of an address myProc+d, or nil if it has another form.
func offset(address typed.Expr) typed.Expr {
	if typed.IsMyProc(address) {
		return integer(0)
	}
	sum, ok := address.(*typed.Operation)
	switch {
	case !ok || sum.Op != "+" && sum.Op != "-":
	case typed.IsMyProc(sum.Args[0]) && !typed.UsesMyProc(sum.Args[1]) && sum.Op == "-":
		return operation(sum.Pos, typed.Negate, typed.Integer, sum.Args[1])
	case typed.IsMyProc(sum.Args[0]) && !typed.UsesMyProc(sum.Args[1]):
		return sum.Args[1]
	case typed.IsMyProc(sum.Args[1]) && !typed.UsesMyProc(sum.Args[0]) && sum.Op == "+":
		return sum.Args[0]
	}
	return nil
}

func (s *scope) reduction(e *syntax.Reduction) typed.Expr {
	s.startTerm(e.Pos, "{}")
	operand := needsExtent(s.local(e.Args[0], inTerm))
	term := &typed.Reduction{Facts: typed.Facts{Pos: e.Pos, Type: operand.Info().Type, Rank: operand.Info().Rank},
		Operand: operand}
	if term.Kind == typed.Character {
		fail(e.Pos, "unfit operand: CHARACTER values cannot be reduced")
	}
	s.assignment.Terms = append(s.assignment.Terms, term)
	if op, accepts, builtIn := s.builtInOperator(e); builtIn {
		if e.Op == "XOR" && term.Kind == typed.Logical {
			op, accepts = ".NEQV.", []typed.Kind{typed.Logical}
		}
		if term.Op = op; !slices.Contains(accepts, term.Kind) {
			fail(e.Pos, "unfit operator: %s{} needs %s, but the operand is %v", e.Op, kindNames(accepts), term.Kind)
		}
		if len(e.Args) > 1 {
			fail(e.Args[1].Start(), "unfit operator: %s{} takes one operand, and no further arguments", e.Op)
		}
		return term
	}
	term.Callee = s.symbol(e.Op, e.Pos)
	if class := term.Callee.Class; class != typed.Routine && (class != typed.Variable || s.isData[term.Callee]) ||
		!term.Callee.Dummy && s.routines[e.Op] == nil {
		fail(e.Pos, "unfit operator: %s is no intrinsic function, and no FUNCTION or SUBROUTINE of this file", e.Op)
	}
	s.become(term.Callee, typed.Routine, e.Pos)
	s.barred = inTerm
	for _, extra := range e.Args[1:] {
		term.Extras = append(term.Extras, s.argument(extra))
	}
	s.barred, s.uses = "", append(s.uses, use{caller: s.unit, expr: term})
	return term
}

func (s *scope) builtInOperator(e *syntax.Reduction) (op typed.Op, accepts []typed.Kind, builtIn bool) {
	switch e.Op {
	case "+", "*":
		return typed.Op(e.Op), numbers, true
	case ".AND.", ".OR.":
		return typed.Op(e.Op), []typed.Kind{typed.Logical}, true
	}
	f, builtIn := s.asIntrinsic(s.symbol(e.Op, e.Pos))
	if builtIn && (f.result != typed.None || !slices.Contains([]typed.Op{"MAX", "MIN", "IAND", "IOR", "IEOR"}, f.op)) {
		fail(e.Pos, "unfit operator: %s is not a commutative function of two values that gives a third of their type",
			e.Op)
	}
	return f.op, f.accepts, builtIn
}
