package typed

import "github.com/gongbench/gong/languages/internal/source"

// An Expr is an expression.
type Expr interface{ Info() *Facts }

// Facts are what every expression has.
type Facts struct {
	Pos source.Pos
	Type
	// Rank is the number of dimensions of an array's value, and 0 for a scalar.
	Rank int
	// Cost is the operations that the source has at this node: for each element, if it is an array.
	Cost int
}

// Info implements Expr.
func (f *Facts) Info() *Facts { return f }

// An Op is an operator as Fortran 90 spells it, the generic name of an intrinsic function, or one of those below.
type Op string

// The operations that have no spelling of their own.
const (
	Negate      Op = "negate"
	Parentheses Op = "()"
	// Convert gives its operand the operation's type, as an assignment does.
	Convert Op = "convert"
)

// The expressions.
type (
	// A Const has its value in the field for its type. A LOGICAL is an Int of 0 or 1.
	Const struct {
		Facts
		Int  int64
		Real float64
		Text string
	}
	// A Ref is a variable, or an element or section of one, or a routine that is passed as an argument.
	Ref struct {
		Facts
		Symbol *Symbol
		// Subscripts has a Range for each dimension of a whole array.
		Subscripts []Subscript
		Whole      bool
		// From and To are the ends of a substring, or both nil.
		From, To Expr
	}
	// An Operation has operands of one kind, apart from the exponent of ** and the count of ISHFT.
	Operation struct {
		Facts
		Op   Op
		Args []Expr
	}
	// A Call calls a routine or a statement function.
	Call struct {
		Facts
		Callee *Symbol
		Args   []Expr
	}
	// A Remote is the term Value@From.
	Remote struct {
		Facts
		Value *Ref
		Route Route
	}
	// A Reduction is the term F{Operand, Extras}. F is the Callee, or else the built-in Op.
	Reduction struct {
		Facts
		Op      Op
		Callee  *Symbol
		Operand Expr
		Extras  []Expr
	}
	// An ImpliedDo is a loop in a list of input or output. Its control has no body.
	ImpliedDo struct {
		Facts
		Control *Do
		Items   []Expr
	}
)

// A Subscript is an Index, or else the range Low:High:Step, whose absent parts are nil.
type Subscript struct{ Index, Low, High, Step Expr }

// A Pattern is the shape of a statement's addresses.
type Pattern uint8

// The patterns.
const (
	// Broadcast is a = b@From.
	Broadcast Pattern = iota
	// Between is a@To = b@From.
	Between
	// Shift is a@myProc = b@(myProc+From).
	Shift
	// Pairs is a@(To) = b@(From), where myProc stands for each rank in turn.
	Pairs
)

// A Route says which ranks store a term, and whose value.
type Route struct {
	Pattern  Pattern
	To, From Expr
}

// Operands returns the expressions from whose values an operation or a call computes its own.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Operation:
		return e.Args
	case *Call:
		return e.Args
	}
	return nil
}

// Walk visits an expression and everything in it, subscripts and addresses included.
func Walk(e Expr, visit func(Expr)) {
	if e == nil {
		return
	}
	visit(e)
	parts := Operands(e)
	switch e := e.(type) {
	case *Ref:
		for _, s := range e.Subscripts {
			parts = append(parts, s.Index, s.Low, s.High, s.Step)
		}
		parts = append(parts, e.From, e.To)
	case *Remote:
		parts = []Expr{e.Value, e.Route.To, e.Route.From}
	case *Reduction:
		parts = append([]Expr{e.Operand}, e.Extras...)
	}
	for _, part := range parts {
		Walk(part, visit)
	}
}

// IsMyProc reports whether the expression is the very word myProc.
func IsMyProc(e Expr) bool {
	ref, ok := e.(*Ref)
	return ok && ref.Symbol.Class == Builtin && ref.Symbol.Name == MyProc
}

// UsesMyProc reports whether the word myProc stands anywhere in the expression.
func UsesMyProc(e Expr) (uses bool) {
	Walk(e, func(part Expr) { uses = uses || IsMyProc(part) })
	return uses
}

// Cost returns the operations that are charged for one value of the expression, or for one element. Those of a term
// with @ or {}, and of the routines that it calls, are charged where they are done.
func Cost(e Expr) int {
	cost := e.Info().Cost
	for _, operand := range Operands(e) {
		if operand.Info().Rank == e.Info().Rank {
			cost += Cost(operand)
		}
	}
	return cost
}

// IsRemote reports whether the expression is a term with @.
func IsRemote(e Expr) bool {
	_, is := e.(*Remote)
	return is
}

// BySubroutine reports whether the operator is a subroutine, which gets whole operands.
func (r *Reduction) BySubroutine() bool {
	return r.Callee != nil && len(r.Callee.Targets) > 0 && r.Callee.Targets[0].Result == nil
}
