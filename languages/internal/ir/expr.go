package ir

// An Expr gives a value. Operands are evaluated from left to right, and always all of them.
type Expr interface{ Type() Type }

// A Place is an Expr that can be assigned, and whose address can be taken: a *Var or an *Element.
type Place interface {
	Expr
	place()
}

// A Const is a constant. Real is its value if its type is real, and else Int is.
type Const struct {
	Of   Type
	Int  int64
	Real float64
}

// Int returns an Int64 constant.
func Int(value int) *Const { return &Const{Of: Int64, Int: int64(value)} }

// An Element is the memory at Base + Offset + Σ (Index − Low)·Stride. Without subscripts it follows a pointer.
type Element struct {
	// Name is for errors.
	Name       string
	Of         Type
	Base       Expr
	Offset     int
	Subscripts []Subscript
	// Limit, if not nil, is the address at which the memory behind Base ends. An element that does not lie between the
	// two is an error. It keeps an array argument within the caller's array, whatever bounds the callee declares.
	Limit Expr
}

// A Subscript is checked against its bounds. Index is an Int32 or an Int64, and the other three are integers without
// side effects: constants or variables are fastest. Stride is in bytes. High is nil for Fortran's *, which needs a
// Limit.
type Subscript struct{ Index, Low, High, Stride Expr }

// AddressOf is the address of a place.
type AddressOf struct{ Place Place }

// A Literal is the address of constant bytes.
type Literal struct{ Bytes string }

// FrameOf is the address of the frame of the running routine, or of one that encloses it.
type FrameOf struct{ Routine *Routine }

// An Op is an operator or a standard function.
type Op uint8

// The operators of Binary. Div and Mod truncate integers towards zero, and Mod works on reals too. And, Or and Xor work
// on Bools and on the bits of integers. Shifts are logical, and give 0 for a count outside the width.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Mod
	Min
	Max
	// Pow alone may have operands of two types: a real X may have an integer Y.
	Pow
	// Sign is the size of X with the sign of Y.
	Sign
	Atan2
	And
	Or
	Xor
	ShiftLeft
	ShiftRight
)

// The operators of Compare.
const (
	Equal Op = iota + ShiftRight + 1
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
)

// The operators of Unary. Those from Sqrt on take reals. Round takes halves away from zero, and like Trunc gives a
// real.
const (
	Neg Op = iota + GreaterEqual + 1
	Not
	Abs
	Square
	Sqrt
	Exp
	Log
	Log10
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Trunc
	Round
	RoundToEven
)

// A Binary has the type of its operands. Make it with NewBinary.
type Binary struct {
	Op   Op
	Of   Type
	X, Y Expr
}

// NewBinary returns x op y.
func NewBinary(op Op, x, y Expr) *Binary { return &Binary{Op: op, Of: x.Type(), X: x, Y: y} }

// A Compare is a Bool.
type Compare struct {
	Op   Op
	X, Y Expr
}

// A Unary has the type of its operand.
type Unary struct {
	Op Op
	X  Expr
}

// A Convert changes a value's type. A real is truncated to an integer, a Bool is 0 or 1, and a Byte has no sign.
type Convert struct {
	To Type
	X  Expr
}

// To converts a value, unless it has the type already.
func To(to Type, x Expr) Expr {
	if x.Type() == to {
		return x
	}
	return &Convert{to, x}
}

// A Call calls Routine, or if that is nil the routine whose RoutineValue is Target. Then the arguments are checked
// against the parameters at run time. Of is the result's type, or Block if there is none.
type Call struct {
	Of      Type
	Routine *Routine
	Target  Expr
	Args    []Expr
}

// A RoutineValue is an Int64 that stands for a routine which is not nested, so that it can be an argument.
type RoutineValue struct{ Routine *Routine }

// A Sequence runs statements, which may not jump out, and then gives a value.
type Sequence struct {
	First []Stmt
	Value Expr
}

// A Text is a string of bytes: an address and an integer length.
type Text struct{ Address, Length Expr }

// CompareText is the Int32 −1, 0 or 1. The shorter text is padded with blanks.
type CompareText struct{ X, Y Text }

func (*Var) place()     {}
func (*Element) place() {}

// Type implements Expr.
func (v *Var) Type() Type { return v.Of }

// Type implements Expr.
func (e *Const) Type() Type { return e.Of }

// Type implements Expr.
func (e *Element) Type() Type { return e.Of }

// Type implements Expr.
func (*AddressOf) Type() Type { return Address }

// Type implements Expr.
func (*Literal) Type() Type { return Address }

// Type implements Expr.
func (*FrameOf) Type() Type { return Address }

// Type implements Expr.
func (e *Binary) Type() Type { return e.Of }

// Type implements Expr.
func (*Compare) Type() Type { return Bool }

// Type implements Expr.
func (e *Unary) Type() Type { return e.X.Type() }

// Type implements Expr.
func (e *Convert) Type() Type { return e.To }

// Type implements Expr.
func (e *Call) Type() Type { return e.Of }

// Type implements Expr.
func (*RoutineValue) Type() Type { return Int64 }

// Type implements Expr.
func (e *Sequence) Type() Type { return e.Value.Type() }

// Type implements Expr.
func (*CompareText) Type() Type { return Int32 }
