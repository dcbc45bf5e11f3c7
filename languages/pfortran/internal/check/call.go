package check

import (
	"github.com/gongbench/gong/languages/pfortran/internal/syntax"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

const (
	synchronize = "SYNCHRONIZE"
	// maxInlined bounds a statement function with those that it calls written out, which may double at each one.
	maxInlined = 5000
)

// asIntrinsic reports whether a name that is used as a function is an intrinsic one. As in Fortran, a function of the
// program's with the same name needs EXTERNAL.
func (s *scope) asIntrinsic(symbol *typed.Symbol) (intrinsic, bool) {
	f, known := intrinsics[symbol.Name]
	isExtension := symbol.Name == "AMAX" || symbol.Name == "AMIN" // which no compiler has
	if known && symbol.Class == typed.Variable && !symbol.Dummy && !s.isData[symbol] &&
		(!isExtension || s.routines[symbol.Name] == nil) {
		symbol.Class = typed.Intrinsic
	}
	return f, symbol.Class == typed.Intrinsic
}

func (s *scope) functionCall(e *syntax.Name, symbol *typed.Symbol) typed.Expr {
	if f, ok := s.asIntrinsic(symbol); ok {
		return s.intrinsicCall(e, f)
	}
	if symbol.Class == typed.StatementFunction {
		return s.statementFunctionCall(e, symbol)
	}
	if symbol == s.unit.Result {
		fail(e.Pos, "%s calls itself: Fortran 77 has no recursion", e.Name)
	}
	if !symbol.Dummy && s.routines[e.Name] == nil || s.isData[symbol] {
		fail(e.Pos, "%s is not an array, and this file has no function that it could stand for", e.Name)
	}
	s.become(symbol, typed.Routine, e.Pos)
	if s.typeOf(symbol, e.Pos).Len == typed.Varying {
		fail(e.Pos, "the function %s needs a fixed length", e.Name)
	}
	call := s.call(e, symbol)
	call.Type = symbol.Type
	return call
}

func (s *scope) call(e *syntax.Name, callee *typed.Symbol) *typed.Call {
	call := &typed.Call{Facts: typed.Facts{Pos: e.Pos}, Callee: callee}
	for _, list := range e.Lists {
		for _, arg := range list {
			call.Args = append(call.Args, s.argument(arg))
		}
	}
	s.uses = append(s.uses, use{s.unit, call, s.withinTerm()})
	return call
}

func (s *scope) argument(e syntax.Expr) typed.Expr {
	if name, ok := e.(*syntax.Name); ok && name.Lists == nil {
		symbol := s.symbol(name.Name, name.Pos)
		if symbol.Class == typed.Intrinsic {
			symbol = s.wrapper(name)
		}
		if symbol.Class == typed.Routine {
			s.mustExist(symbol, name)
			return &typed.Ref{Facts: typed.Facts{Pos: name.Pos}, Symbol: symbol}
		}
	}
	value := s.local(e, "an argument")
	if ref, ok := value.(*typed.Ref); ok && ref.Whole {
		return value
	}
	return needsExtent(value)
}

func (s *scope) mustExist(routine *typed.Symbol, at syntax.Expr) {
	if !routine.Dummy && routine.Targets == nil {
		fail(at.Start(), "this file has no subroutine or function %s: a program must be in one file", routine.Name)
	}
}

func (s *scope) callStatement(e *syntax.Call) typed.Stmt {
	at := typed.At{Pos: e.Pos}
	if len(e.Lists) > 1 || e.Name.Name == synchronize && len(e.Lists) == 1 && len(e.Lists[0]) > 0 {
		fail(e.Pos, "%s has too many arguments", e.Name.Name)
	}
	if e.Name.Name == synchronize {
		s.unit.Communicates = true
		return &typed.Simple{At: at, Keyword: synchronize}
	}
	callee := s.symbol(e.Name.Name, e.Pos)
	s.become(callee, typed.Routine, e.Pos)
	s.mustExist(callee, e)
	return &typed.CallStmt{At: at, Call: s.call(e.Name, callee)}
}

func (s *scope) isStatementFunction(a *syntax.Assign) bool {
	name, ok := a.To.(*syntax.Name)
	if !ok || len(name.Lists) != 1 || s.names[name.Name] != nil && s.names[name.Name].Dims != nil {
		return false
	}
	for _, e := range name.Lists[0] {
		if param, ok := e.(*syntax.Name); !ok || param.Lists != nil {
			return false
		}
	}
	return true
}

func (s *scope) statementFunction(name *syntax.Name, body syntax.Expr) {
	s.barred = "a statement function"
	function := s.symbol(name.Name, name.Pos)
	t := s.typeOf(function, name.Pos)
	for _, e := range name.Lists[0] {
		outer := s.symbol(e.(*syntax.Name).Name, e.Start())
		param := &typed.Symbol{Name: outer.Name, Pos: e.Start(), Type: s.typeOf(outer, e.Start())}
		if param.Len == typed.Varying || t.Len == typed.Varying {
			fail(e.Start(), "a statement function and its arguments need fixed lengths")
		}
		defer s.shadow(param)()
		function.Params = append(function.Params, param)
	}
	value := assignable(t.Kind,
		s.scalar(body, "a statement function's value", append(texts, append(numbers, typed.Logical)...)...))
	typed.Walk(value, func(part typed.Expr) {
		if s.sizes[function]++; s.sizes[function] > maxInlined {
			fail(name.Pos, "this statement function is too large: make it a FUNCTION")
		}
		if call, ok := part.(*typed.Call); ok && call.Callee != function {
			s.sizes[function] += s.sizes[call.Callee]
		}
	})
	s.become(function, typed.StatementFunction, name.Pos)
	function.Value = value
}

func (s *scope) statementFunctionCall(e *syntax.Name, function *typed.Symbol) typed.Expr {
	if len(e.Lists[0]) != len(function.Params) {
		fail(e.Pos, "%s takes %s, and here has %d", e.Name, plural(len(function.Params), "argument"), len(e.Lists[0]))
	}
	call := &typed.Call{Facts: typed.Facts{Pos: e.Pos, Type: function.Type, Cost: typed.Cost(function.Value)},
		Callee: function}
	for i, arg := range e.Lists[0] {
		call.Args = append(call.Args, s.scalar(arg, "an argument", function.Params[i].Kind))
	}
	s.uses = append(s.uses, use{s.unit, call, s.withinTerm()})
	return call
}
