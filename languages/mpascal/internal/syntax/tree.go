// Package syntax parses Multi-Pascal.
package syntax

import (
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
)

// A Node is a part of a program.
type Node interface{ Pos() source.Pos }

// An At is where a node starts.
type At source.Pos

// Pos implements Node.
func (at At) Pos() source.Pos { return source.Pos(at) }

// The four kinds of node. One that could not be parsed is nil, or is left out of its list.
type (
	// A Decl is a *ConstDecl, *TypeDecl, *Group or *Routine.
	Decl Node
	// A Type is a *Name, *ArrayType, *RecordType, *PointerType or *ChannelType.
	Type Node
	// A Stmt is a statement. The empty one is nil.
	Stmt Node
	// An Expr is an expression.
	Expr Node
)

// A Program is a whole file.
type Program struct {
	// Topology and Size are nil without an ARCHITECTURE.
	Topology *Name
	Size     Expr
	Decls    []Decl
	Body     *Compound
}

// A Name is an identifier as it was written. Those of %SELF and the like include the sign.
type Name struct {
	At
	Text string
}

// Key returns the name without its letter case.
func (n *Name) Key() string { return strings.ToLower(n.Text) }

// Declarations.
type (
	// A ConstDecl is Name = Value.
	ConstDecl struct {
		*Name
		Value Expr
	}
	// A TypeDecl is Name = Type.
	TypeDecl struct {
		*Name
		Type Type
	}
	// A Group is variables, fields or parameters of one type.
	Group struct {
		At
		Names []*Name
		Type  Type
		IsVar bool
	}
	// A Routine is a function if it has a Result, and else a procedure.
	Routine struct {
		*Name
		Params []*Group
		Result Type
		Decls  []Decl
		Body   *Compound
	}
)

// Types.
type (
	// An ArrayType has one dimension.
	ArrayType struct {
		At
		Low, High Expr
		Element   Type
	}
	// A RecordType is RECORD Fields END.
	RecordType struct {
		At
		Fields []*Group
	}
	// A PointerType is ^Target.
	PointerType struct {
		At
		Target *Name
	}
	// A ChannelType is CHANNEL OF Item.
	ChannelType struct {
		At
		Item Type
	}
)

// Statements. A *Call is one too.
type (
	// An Assign is To := Value.
	Assign struct {
		At
		To, Value Expr
	}
	// A Compound is BEGIN List END. End is where the END is.
	Compound struct {
		At
		List []Stmt
		End  At
	}
	// A Block is a compound statement with variables of its own. Creates says that it holds a FORK or a FORALL.
	Block struct {
		At
		Vars    []*Group
		Body    *Compound
		Creates bool
	}
	// An If is IF Cond THEN Then ELSE Else.
	If struct {
		At
		Cond       Expr
		Then, Else Stmt
	}
	// A Case is CASE Value OF Arms END.
	Case struct {
		At
		Value Expr
		Arms  []Arm
	}
	// An Arm is one branch of a Case.
	Arm struct {
		Labels []Expr
		Body   Stmt
	}
	// A While is WHILE Cond DO Body.
	While struct {
		At
		Cond Expr
		Body Stmt
	}
	// A Repeat is REPEAT List UNTIL Cond.
	Repeat struct {
		At
		List []Stmt
		Cond Expr
	}
	// A For is FOR Var := From TO To DO Body, or the same with DOWNTO.
	For struct {
		At
		Var      *Name
		From, To Expr
		Down     bool
		Body     Stmt
	}
	// A With opens one record.
	With struct {
		At
		Record Expr
		Body   Stmt
	}
	// A Create is a FORALL if it has an Index, and else a FORK. Grouping and Place may be nil.
	Create struct {
		At
		Index              *Name
		From, To, Grouping Expr
		Place              Expr
		Ports              []Expr
		Body               Stmt
	}
	// A Join is JOIN.
	Join struct{ At }
)

// Expressions. A *Name is one too.
type (
	// An Integer is a literal.
	Integer struct {
		At
		Value int64
	}
	// A Real is a literal.
	Real struct {
		At
		Value float64
	}
	// A Text is a literal of any length, without its quotes.
	Text struct {
		At
		Value string
	}
	// A Unary is NOT or a sign, and its operand.
	Unary struct {
		At
		Op string
		X  Expr
	}
	// A Binary is X Op Y. An operator that is a word is in capitals.
	Binary struct {
		At
		Op   string
		OpAt At
		X, Y Expr
	}
	// A Paren is (X), which is a value even if X is a variable.
	Paren struct {
		At
		X Expr
	}
	// An Index is X[Index].
	Index struct {
		At
		X, Index Expr
	}
	// A Select is X.Field.
	Select struct {
		At
		X     Expr
		Field *Name
	}
	// A Deref is X^.
	Deref struct {
		At
		X Expr
	}
	// A Ready is X?.
	Ready struct {
		At
		X Expr
	}
	// A Call calls a procedure, or a function with brackets.
	Call struct {
		*Name
		Args []Expr
	}
	// A Padded is the argument X:Width, or X:Width:Decimals.
	Padded struct {
		At
		X, Width, Decimals Expr
	}
)
