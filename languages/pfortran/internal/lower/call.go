package lower

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/languages/pfortran/internal/execute"
	"github.com/gongbench/gong/languages/pfortran/internal/typed"
)

// An actual is an argument. It has a limit if it is in an array, and a length if it is characters.
type actual struct {
	address, limit, length ir.Expr
	// values is nil for a routine, and for an array whose size is unknown.
	values execute.Elements
}

// call lowers the call of a function. That of a CHARACTER function gives the address of its result.
func (l *lowerer) call(e *typed.Call) ir.Expr {
	return l.sequence(func() (result ir.Expr) {
		if e.Callee.Class == typed.StatementFunction {
			return l.statementFunction(e)
		}
		wrapped := needsCalling(e)
		l.withActuals(e.Args, wrapped, func(actuals []actual) {
			if result = l.invoke(e.Callee, e.Kind, actuals); wrapped {
				result = l.stored(result)
			}
		})
		return result
	})
}

func (l *lowerer) callSubroutine(e *typed.Call) {
	l.charge(typed.Cost(e))
	l.withActuals(e.Args, needsCalling(e), func(actuals []actual) {
		l.emit(&ir.Eval{At: l.at(), X: l.invoke(e.Callee, typed.None, actuals)})
	})
}

// needsCalling reports whether a call lends sections, or is part of the identity of a communicating statement.
func needsCalling(e *typed.Call) bool {
	return slices.ContainsFunc(e.Callee.Targets, func(u *typed.Unit) bool { return u.Communicates }) ||
		slices.ContainsFunc(e.Args, needsPacking)
}

func needsPacking(e typed.Expr) bool {
	ref, isRef := e.(*typed.Ref)
	return e.Info().Rank > 0 && (!isRef || !ref.Whole)
}

// withActuals prepares arguments for what emit emits, and if that is wrapped puts it in an execute.Calling.
func (l *lowerer) withActuals(args []typed.Expr, wrapped bool, emit func([]actual)) {
	var actuals []actual
	var loans []execute.Loan
	prepare := func() {
		for _, arg := range args {
			if !needsPacking(arg) {
				actuals = append(actuals, l.actual(arg))
				continue
			}
			loan := execute.Loan{Section: l.elements(arg), As: l.temporary()}
			loans, actuals = append(loans, loan), append(actuals, whole(loan.As, arg.Info().Kind))
		}
	}
	if !wrapped {
		prepare()
		emit(actuals)
		return
	}
	l.scope(func() {
		prepare()
		l.emit(&execute.Calling{At: l.at(), Loans: loans, Body: l.collect(func() { emit(actuals) })})
	})
}

func whole(t execute.Temporary, kind typed.Kind) actual {
	a := actual{address: t.Address, limit: arithmetic(ir.Add, t.Address, arithmetic(ir.Mul, t.Count, t.Size)),
		values: t}
	if kind == typed.Character {
		a.length = t.Size
	}
	return a
}

// actual passes a variable itself, and a copy of any other value, so that the callee cannot change a constant.
func (l *lowerer) actual(e typed.Expr) (a actual) {
	ref, isRef := e.(*typed.Ref)
	isVariable := isRef && ref.Symbol.Class == typed.Variable
	switch {
	case isRef && ref.Symbol.Class == typed.Routine:
		return actual{address: l.routineValue(ref.Symbol)}
	case isRef && ref.Whole:
		s := l.storage[ref.Symbol]
		if a.address = s.address; ref.Kind == typed.Character {
			a.length = s.size
		}
		if s.dims[len(s.dims)-1].High != nil {
			a.values = l.section(ref)
		}
	case e.Info().Kind == typed.Character:
		text := l.text(e)
		if !isVariable {
			text = l.joined(text)
		}
		a.address, a.length = text.Address, text.Length
		a.values = execute.Run{Address: text.Address, Count: ir.Int(1), Size: text.Length}
	case isVariable:
		run := single(l.place(ref))
		a.address, a.values = run.Address, run
	default:
		run := single(l.stored(l.expr(e)))
		a.address, a.values = run.Address, run
	}
	if isVariable && ref.Symbol.Dims != nil {
		a.limit = l.storage[ref.Symbol].limit
	}
	return a
}

func (l *lowerer) routineValue(routine *typed.Symbol) ir.Expr {
	if routine.Dummy {
		return l.storage[routine].address
	}
	return &ir.RoutineValue{Routine: l.routines[routine.Targets[0]]}
}

// invoke makes the call itself. The check has made sure that all of a dummy's targets take their arguments alike.
func (l *lowerer) invoke(callee *typed.Symbol, result typed.Kind, actuals []actual) ir.Expr {
	call := &ir.Call{Of: irTypes[result]}
	if result == typed.Character {
		call.Of = ir.Address
	}
	if callee.Dummy {
		call.Target = l.routineValue(callee)
	} else {
		call.Routine = l.routines[callee.Targets[0]]
	}
	for i, a := range actuals {
		call.Args = append(call.Args, a.address)
		if len(callee.Targets) > 0 && callee.Targets[0].Params[i].Dims != nil {
			call.Args = append(call.Args, a.limit)
		}
		if a.length != nil {
			call.Args = append(call.Args, a.length)
		}
	}
	return call
}

// statementFunction writes the function's body out. An argument gets a variable of its own, unless it is a variable or
// an element that no call can change meanwhile: that leaves a plain expression, which can be vectorised.
func (l *lowerer) statementFunction(e *typed.Call) ir.Expr {
	function := e.Callee
	var arguments []*storage
	for i, arg := range e.Args {
		if ref, ok := arg.(*typed.Ref); ok && ref.Kind != typed.Character && !hasCall(e.Args...) &&
			!hasCall(function.Value) {
			arguments = append(arguments, &storage{scalar: l.place(ref)})
			continue
		}
		arguments = append(arguments, l.static(function.Params[i]))
		l.setScalar(arguments[i], arg)
	}
	for i, param := range function.Params {
		l.storage[param] = arguments[i]
	}
	// Only the very word myProc stands for each rank in an address.
	defer func(outer *ir.Var) { l.myProc = outer }(l.myProc)
	if l.myProc = l.MyProc; function.Kind != typed.Character {
		return l.expr(function.Value)
	}
	result := l.static(function)
	l.setScalar(result, function.Value)
	return result.address
}

func (l *lowerer) setScalar(s *storage, value typed.Expr) {
	if s.scalar != nil {
		l.assign(s.scalar, l.expr(value))
	} else {
		l.emit(&ir.SetText{At: l.at(), To: ir.Text{Address: s.address, Length: s.size}, Parts: l.parts(value)})
	}
}

func hasCall(list ...typed.Expr) (found bool) {
	for _, e := range list {
		typed.Walk(e, func(part typed.Expr) {
			_, isCall := part.(*typed.Call)
			found = found || isCall
		})
	}
	return found
}
