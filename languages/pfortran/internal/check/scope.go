package check

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/source"
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// A scope is the check of one unit.
type scope struct {
	*checker
	syntax *syntax.Unit
	unit   *typed.Unit
	names  map[string]*typed.Symbol
	// declared has the symbols that a type statement names, and isData those that are known to be no routine.
	declared, isData map[*typed.Symbol]bool
	// implicit has each initial letter's type, which is None under IMPLICIT NONE.
	implicit [26]typed.Type
	bounds   map[*typed.Symbol][]syntax.Expr
	common   []*typed.Symbol
	// sizes has the nodes in each statement function, with those that it calls written out.
	sizes map[*typed.Symbol]int

	labels
	// loops has the DO loops around the current statement.
	loops []*typed.Do
	// assignment collects the terms with @ and {}. Where they are misplaced, barred says where that is.
	assignment *typed.Assign
	barred     string
}

var builtins = map[string]string{
	typed.MyProc: "myProc", typed.NProc: "nProc", typed.NProc0: "nProc0", typed.CubeDim: "cubeDim",
}

func (c *checker) newScope(u *syntax.Unit) *scope {
	s := &scope{
		checker: c, syntax: u, unit: &typed.Unit{Name: u.Name, Pos: u.Pos},
		names: map[string]*typed.Symbol{}, declared: map[*typed.Symbol]bool{}, isData: map[*typed.Symbol]bool{},
		bounds: map[*typed.Symbol][]syntax.Expr{}, sizes: map[*typed.Symbol]int{},
	}
	for letter := range s.implicit {
		if s.implicit[letter].Kind = typed.Real; 'A'+letter >= 'I' && 'A'+letter <= 'N' {
			s.implicit[letter].Kind = typed.Integer
		}
	}
	c.program.Units = append(c.program.Units, s.unit)
	switch earlier := c.routines[u.Name]; {
	case u.Keyword == "PROGRAM" && c.program.Main != nil:
		c.errors.Add(u.Pos, "this starts a second main program: the first starts on line %d", c.program.Main.Pos.Line)
	case u.Keyword == "PROGRAM":
		c.program.Main = s.unit
	case earlier != nil:
		c.errors.Add(u.Pos, "%s is defined already, on line %d", u.Name, earlier.Pos.Line)
	case u.Name == synchronize || builtins[u.Name] != "":
		c.errors.Add(u.Pos, "%s is built in: give this routine another name", u.Name)
	default:
		c.routines[u.Name] = s.unit
	}
	return s
}

func (s *scope) check() {
	body := s.declarations()
	s.findLabels(s.syntax.Body, nil)
	s.unit.Body = s.block(body)
	for _, symbol := range s.unit.Symbols {
		if symbol.Class == typed.Variable {
			s.try(func() { s.settleVariable(symbol) })
		}
	}
}

// symbol returns what a name stands for, which is a variable until something says otherwise.
func (s *scope) symbol(name string, pos source.Pos) *typed.Symbol {
	symbol := s.names[name]
	if symbol == nil {
		symbol = &typed.Symbol{Name: name, Pos: pos}
		if builtins[name] != "" {
			symbol.Class, symbol.Kind = typed.Builtin, typed.Integer
		}
		s.names[name], s.unit.Symbols = symbol, append(s.unit.Symbols, symbol)
	}
	return symbol
}

// typeOf returns a symbol's type, which its initial letter decides if nothing else has.
func (s *scope) typeOf(symbol *typed.Symbol, pos source.Pos) typed.Type {
	if symbol.Kind == typed.None {
		if symbol.Type = s.implicit[symbol.Name[0]-'A']; symbol.Kind == typed.None {
			symbol.Kind = typed.Integer // so that the error is given once
			fail(pos, "%s has no type: IMPLICIT NONE requires a declaration", symbol.Name)
		}
	}
	return symbol.Type
}

// become gives a class to a name that has not been used otherwise.
func (s *scope) become(symbol *typed.Symbol, class typed.Class, pos source.Pos) {
	if symbol.Class == class && class == typed.Routine {
		return
	}
	if symbol.Class != typed.Variable || s.isData[symbol] || symbol.Dummy && class != typed.Routine {
		fail(pos, "%s is %s, and cannot be %s too", symbol.Name, describe(symbol),
			describe(&typed.Symbol{Class: class}))
	}
	symbol.Class = class
	if target := s.routines[symbol.Name]; class == typed.Routine && !symbol.Dummy && target != nil {
		symbol.Targets = []*typed.Unit{target}
	}
}

func describe(symbol *typed.Symbol) string {
	switch {
	case symbol.Dims != nil:
		return "an array"
	case symbol.Dummy && symbol.Class == typed.Variable:
		return "a dummy argument"
	}
	return [...]string{
		"a variable", "a PARAMETER", "built in", "a routine", "an intrinsic function", "a statement function",
	}[symbol.Class]
}

// variable checks a designator that is to be changed.
func (s *scope) variable(e syntax.Expr) *typed.Ref {
	ref, ok := s.expr(e).(*typed.Ref)
	name, isName := e.(*syntax.Name)
	switch {
	case !isName:
		fail(e.Start(), "expected a variable, an element or a section")
	case builtins[name.Name] != "":
		fail(name.Pos, "%s is read-only, and may not be changed", builtins[name.Name])
	case !ok:
		fail(name.Pos, "%s is %s, and may not be changed", name.Name, describe(s.names[name.Name]))
	}
	if i := slices.IndexFunc(s.loops,
		func(l *typed.Do) bool { return l.Var != nil && l.Var.Symbol == ref.Symbol }); i >= 0 {
		fail(name.Pos, "%s counts the DO of line %d, and may not be changed within it", name.Name, s.loops[i].Pos.Line)
	}
	return ref
}
