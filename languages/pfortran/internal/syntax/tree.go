// Package syntax parses PFortran, in fixed or free form, into a tree. Names in the tree are in upper case.
package syntax

import "github.com/gongbench/gong/languages/internal/source"

// A Node is the position of a part of the program.
type Node struct{ Pos source.Pos }

// Start returns the position.
func (n Node) Start() source.Pos { return n.Pos }

// An Expr is an expression, or a part of a list that may stand in the place of one.
type Expr interface{ Start() source.Pos }

// LiteralKind tells the constants apart.
type LiteralKind uint8

// The kinds of constant.
const (
	IntegerLiteral LiteralKind = iota
	RealLiteral
	LogicalLiteral
	StringLiteral
)

// The expressions.
type (
	// A Literal is a constant. Text is a string's value, or else its spelling; Suffix is the 8 of 1_8.
	Literal struct {
		Node
		Kind   LiteralKind
		Text   string
		Suffix Expr
	}
	// A Name is a variable, constant or routine, with the lists in parentheses that follow it.
	Name struct {
		Node
		Name  string
		Lists [][]Expr
	}
	// A Range is low:high:step. Each may be nil.
	Range struct {
		Node
		Low, High, Step Expr
	}
	// A Star is the * of a bound, a length, a unit or a format.
	Star struct{ Node }
	// An Operation has one operand or two. Comparisons are spelled as in Fortran 90, and parentheses are "()".
	Operation struct {
		Node
		Op   string
		Args []Expr
	}
	// A Remote is Value@Address. Its position is that of the @.
	Remote struct {
		Node
		Value   *Name
		Address Expr
	}
	// A Reduction is Op{Args}.
	Reduction struct {
		Node
		Op   string
		Args []Expr
	}
	// An ImpliedDo is (Items, I = from, to) in a list of input, output or DATA.
	ImpliedDo struct {
		Node
		Items []Expr
		Control
	}
)

// A Control is the Var = From, To, Step of a loop. Step may be nil.
type Control struct {
	Var            *Name
	From, To, Step Expr
}

// A Label is a use of a statement's label.
type Label struct {
	Node
	Number int
}

// A Stmt is a statement.
type Stmt interface{ Start() source.Pos }

// The executable statements.
type (
	// A Target is the place of a label: it comes before the statement that has it.
	Target Label
	// An Assign may also define a statement function. To is a *Name or a *Remote.
	Assign struct {
		Node
		To, Value Expr
	}
	// A Call calls a subroutine.
	Call struct{ *Name }
	// An If is a logical or a block IF.
	If struct {
		Node
		Cond       Expr
		Then, Else []Stmt
	}
	// A Branch is a GO TO, which is computed if it has a Value; or an arithmetic IF, if BySign.
	Branch struct {
		Node
		Value  Expr
		BySign bool
		Labels []Label
	}
	// A Do is counted if it has a Var, and else runs While a condition holds, or for ever.
	Do struct {
		Node
		Control
		While Expr
		Body  []Stmt
	}
	// A Simple statement is CONTINUE, EXIT, CYCLE, RETURN or STOP, which may have a Code.
	Simple struct {
		Node
		Keyword string
		Code    Expr
	}
	// An IO statement is READ, WRITE, OPEN, CLOSE or REWIND. PRINT becomes WRITE.
	IO struct {
		Node
		Keyword    string
		Specifiers []Specifier
		Items      []Expr
	}
	// A Format has the text from its opening parenthesis on, and each byte's position.
	Format struct {
		Node
		Label     int
		Text      string
		Positions []source.Pos
	}
)

// A Specifier is Name = Value in a control list.
type Specifier struct {
	Node
	Name  string
	Value Expr
}

// A Type is a type's keyword, without blanks, and the length or kind that goes with it, which may be nil.
type Type struct {
	Node
	Keyword string
	Size    Expr
}

// An Entity is one name in a declaration. Its parts may be nil.
type Entity struct {
	Node
	Name          string
	Bounds        []Expr
	Length, Value Expr
}

// The specification statements.
type (
	// A Declare is a type statement, or DIMENSION, PARAMETER, SAVE, EXTERNAL, INTRINSIC or one block of a COMMON.
	Declare struct {
		Node
		Type       *Type
		Attributes []string
		Block      string
		Entities   []Entity
	}
	// An Implicit gives the letters a type. Without a type it is IMPLICIT NONE.
	Implicit struct {
		Node
		Type    *Type
		Letters string
	}
	// A Data is one list of variables with its values.
	Data struct {
		Node
		Targets []Expr
		Values  []Repeated
	}
)

// A Repeated is Count*Value in DATA. Count may be nil.
type Repeated struct{ Count, Value Expr }

// A Unit is a main program, subroutine or function.
type Unit struct {
	Node
	// Keyword is PROGRAM, SUBROUTINE or FUNCTION.
	Keyword string
	Name    string
	Type    *Type
	Params  []*Name
	Body    []Stmt
	End     source.Pos
}
