package typed

import "github.com/gongbench/gong/languages/internal/source"

// A Stmt is an executable statement.
type Stmt interface{ Start() source.Pos }

// At is a statement's position.
type At struct{ Pos source.Pos }

// Start implements Stmt.
func (at At) Start() source.Pos { return at.Pos }

// The statements.
type (
	// A Label is the place of a label that some statement jumps to.
	Label struct {
		At
		Number int
	}
	// An Assign is To@Address = Value, where Address may be nil.
	Assign struct {
		At
		To      *Ref
		Address Expr
		Value   Expr
		// Terms are the *Remote and *Reduction parts of the value, from left to right.
		Terms []Expr
	}
	// A CallStmt calls a subroutine.
	CallStmt struct {
		At
		Call *Call
	}
	// An If chooses between two blocks.
	If struct {
		At
		Cond       Expr
		Then, Else []Stmt
	}
	// A Branch goes to the label that Value counts out, or that its sign chooses if BySign, or else to its only one.
	Branch struct {
		At
		Value  Expr
		BySign bool
		Labels []int
	}
	// A Do is counted if it has a Var, and else runs While a condition holds, or for ever.
	Do struct {
		At
		Var            *Ref
		From, To, Step Expr
		While          Expr
		Body           []Stmt
	}
	// A Simple statement is EXIT, CYCLE, RETURN, SYNCHRONIZE or STOP, which may have a Code to show.
	Simple struct {
		At
		Keyword string
		Code    string
	}
	// An IO statement is READ, WRITE, OPEN, CLOSE or REWIND.
	IO struct {
		At
		Keyword string
		// Unit is an integer, a CHARACTER variable, or nil for *. Format is CHARACTER, or nil for *.
		Unit, Format Expr
		// Options has the specifiers whose values are CHARACTER, such as FILE.
		Options []Option
		Items   []Expr
		// Status is the variable of IOSTAT, and OnEnd and OnError are the labels of END and ERR, or 0.
		Status         *Ref
		OnEnd, OnError int
	}
)

// An Option is Name = Value in a control list.
type Option struct {
	Name  string
	Value Expr
}
