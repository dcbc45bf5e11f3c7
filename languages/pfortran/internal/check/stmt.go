package check

import (
	"strconv"

	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

func (s *scope) block(body []syntax.Stmt) (checked []typed.Stmt) {
	if len(body) > 0 {
		s.blocks = append(s.blocks, body[0])
		defer func() { s.blocks = s.blocks[:len(s.blocks)-1] }()
	}
	for _, statement := range body {
		s.try(func() {
			s.barred = ""
			if result := s.statement(statement); result != nil {
				checked = append(checked, result)
			}
		})
	}
	return checked
}

// statement returns nil for one that does nothing.
func (s *scope) statement(statement syntax.Stmt) typed.Stmt {
	at := typed.At{Pos: statement.Start()}
	switch e := statement.(type) {
	case *syntax.Target:
		if s.used[e.Number] {
			return &typed.Label{At: at, Number: e.Number}
		}
	case *syntax.Assign:
		return s.assign(e)
	case *syntax.Call:
		return s.callStatement(e)
	case *syntax.If:
		branch := &typed.If{At: at}
		s.try(func() { branch.Cond = s.scalar(e.Cond, "the condition of an IF", typed.Logical) })
		branch.Then, branch.Else = s.block(e.Then), s.block(e.Else)
		return branch
	case *syntax.Branch:
		return s.branch(e)
	case *syntax.Do:
		return s.loop(e)
	case *syntax.Simple:
		return s.simple(e)
	case *syntax.IO:
		return s.inputOutput(e)
	case *syntax.Data:
		s.data(e)
	case *syntax.Declare, *syntax.Implicit:
		fail(at.Pos, "a declaration must come before the unit's statement functions and executable statements")
	}
	return nil
}

func (s *scope) assign(e *syntax.Assign) typed.Stmt {
	a, to := &typed.Assign{At: typed.At{Pos: e.Pos}}, e.To
	if remote, ok := to.(*syntax.Remote); ok {
		a.Address, to = s.address(remote.Address), remote.Value
	}
	s.barred = "a subscript"
	a.To = s.variable(to)
	needsExtent(a.To)
	s.barred, s.assignment = "", a
	value := needsExtent(s.expr(e.Value))
	if value.Info().Rank > 0 && a.To.Rank == 0 {
		fail(e.Pos, "%s is a single value here, but an array is assigned to it", a.To.Symbol.Name)
	}
	a.Value = assignable(a.To.Kind, value)
	return a
}

func (s *scope) branch(e *syntax.Branch) typed.Stmt {
	b := &typed.Branch{At: typed.At{Pos: e.Pos}, BySign: e.BySign}
	if e.BySign {
		b.Value = s.scalar(e.Value, "the condition of an arithmetic IF", numbers...)
	} else {
		b.Value = s.scalarInteger(e.Value, "the index of a GO TO")
	}
	for _, label := range e.Labels {
		b.Labels = append(b.Labels, s.jumpTo(label))
	}
	return b
}

func (s *scope) loop(e *syntax.Do) typed.Stmt {
	loop := &typed.Do{At: typed.At{Pos: e.Pos}}
	s.try(func() {
		if e.Var != nil {
			s.control(loop, e.Control)
		} else if e.While != nil {
			loop.While = s.scalar(e.While, "the condition of a DO WHILE", typed.Logical)
		}
	})
	defer s.within(loop)()
	loop.Body = s.block(e.Body)
	return loop
}

// within makes the loop the innermost one, until the result is called.
func (s *scope) within(loop *typed.Do) (leave func()) {
	s.loops = append(s.loops, loop)
	return func() { s.loops = s.loops[:len(s.loops)-1] }
}

func (s *scope) control(loop *typed.Do, c syntax.Control) {
	counter := s.variable(c.Var)
	if counter.Rank > 0 || !counter.Kind.IsNumeric() {
		fail(counter.Pos, "the variable of a DO must be a single number, and %s is not", c.Var.Name)
	}
	bound := func(e syntax.Expr) typed.Expr {
		return convert(counter.Kind, s.scalar(e, "a bound of a DO", numbers...))
	}
	loop.From, loop.To, loop.Step = bound(c.From), bound(c.To), convert(counter.Kind, integer(1))
	if c.Step != nil {
		loop.Step = bound(c.Step)
	}
	if step, ok := loop.Step.(*typed.Const); ok && step.Int == 0 && step.Real == 0 {
		fail(step.Pos, "the step of a DO may not be 0")
	}
	loop.Var = counter
}

func (s *scope) simple(e *syntax.Simple) typed.Stmt {
	simple := &typed.Simple{At: typed.At{Pos: e.Pos}, Keyword: e.Keyword}
	switch {
	case e.Keyword == "CONTINUE":
		return nil
	case (e.Keyword == "EXIT" || e.Keyword == "CYCLE") && len(s.loops) == 0:
		fail(e.Pos, "%s may stand only within a DO", e.Keyword)
	case e.Code != nil:
		code := mustBeConstant(s.scalar(e.Code, "the code of a STOP", typed.Integer, typed.Character))
		if simple.Code = code.Text; code.Kind == typed.Integer {
			simple.Code = strconv.FormatInt(code.Int, 10)
		}
	}
	return simple
}
