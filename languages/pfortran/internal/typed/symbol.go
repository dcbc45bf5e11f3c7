// Package typed is a checked PFortran program: names are resolved, conversions are explicit and constants are folded.
// Package lower runs it, and package translate writes it as Fortran with MPI.
package typed

import (
	"fmt"
	"strings"

	"github.com/gongbench/gong/languages/internal/source"
)

// A Kind is a type without its length. The numeric ones are in the order in which arithmetic promotes them.
type Kind uint8

// The kinds. None is that of a subroutine, and of an expression with an error.
const (
	None Kind = iota
	Integer
	Long
	Real
	Double
	Logical
	Character
)

func (k Kind) String() string {
	return [...]string{"no type", "INTEGER", "INTEGER*8", "REAL", "REAL*8", "LOGICAL", "CHARACTER"}[k]
}

// IsInteger reports whether the kind is Integer or Long.
func (k Kind) IsInteger() bool { return k == Integer || k == Long }

// IsReal reports whether the kind is Real or Double.
func (k Kind) IsReal() bool { return k == Real || k == Double }

// IsNumeric reports whether arithmetic works on the kind.
func (k Kind) IsNumeric() bool { return k.IsInteger() || k.IsReal() }

// Bytes returns the size of a value, or of one character.
func (k Kind) Bytes() int { return [...]int{0, 4, 8, 4, 8, 4, 1}[k] }

// A Type has a Len if its kind is Character.
type Type struct {
	Kind Kind
	Len  int
}

// Varying is the Len of characters whose number only the run decides.
const Varying = -1

// Bytes returns the size of a value. It is negative for a Varying length.
func (t Type) Bytes() int {
	if t.Kind == Character {
		return t.Len
	}
	return t.Kind.Bytes()
}

func (t Type) String() string {
	if t.Kind == Character && t.Len != Varying {
		return fmt.Sprintf("CHARACTER*%d", t.Len)
	}
	return t.Kind.String()
}

// A Class says what a name stands for.
type Class uint8

// The classes.
const (
	Variable Class = iota
	Constant
	// Builtin is myProc, nProc, nProc0 or cubeDim.
	Builtin
	Routine
	Intrinsic
	StatementFunction
)

// The names of the Builtin symbols.
const (
	MyProc  = "MYPROC"
	NProc   = "NPROC"
	NProc0  = "NPROC0"
	CubeDim = "CUBEDIM"
)

// A Symbol is a name in one unit.
type Symbol struct {
	Name string
	Pos  source.Pos
	Type
	Class Class
	Dummy bool
	Dims  []Dim
	// Common is the block that holds a variable, Offset bytes from its start.
	Common *Common
	Offset int
	// Value is a constant's value, or the body of a statement function of the Params.
	Value  Expr
	Params []*Symbol
	// Targets are the units that a Routine may stand for: its own, or all that are passed for a dummy.
	Targets []*Unit
}

// A Dim has the bounds of one dimension, which are constants except in a dummy. High is nil for *.
type Dim struct{ Low, High Expr }

// Extent returns the number of elements along a dimension with constant bounds.
func (d Dim) Extent() int { return int(max(0, d.High.(*Const).Int-d.Low.(*Const).Int+1)) }

// Count returns the number of elements of a variable with constant bounds.
func (s *Symbol) Count() int {
	count := 1
	for _, d := range s.Dims {
		count *= d.Extent()
	}
	return count
}

// A Common is a COMMON block. The blank one has no name.
type Common struct {
	Name  string
	Bytes int
}

// An Initial gives Count elements of a variable, from the one at index First, a value before the program starts.
type Initial struct {
	Variable     *Symbol
	First, Count int
	Value        *Const
}

// A Unit is the main program, a subroutine or a function.
type Unit struct {
	Name   string
	Pos    source.Pos
	Params []*Symbol
	// Result is nil unless the unit is a function.
	Result *Symbol
	// Symbols are in the order of their first appearance.
	Symbols  []*Symbol
	Initials []Initial
	Body     []Stmt
	// Communicates says that the unit, or one that it calls, has a communicating statement.
	Communicates bool
}

// A Program is the units of one file.
type Program struct {
	File  *source.File
	Main  *Unit
	Units []*Unit
}

// IsGenerated reports whether the check made a name up. No name of the program's starts with an underscore.
func IsGenerated(name string) bool { return strings.HasPrefix(name, "_") }
