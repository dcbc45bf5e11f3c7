// Package ir is the typed intermediate form to which every source language is lowered.
//
// Memory is bytes, and an address is a number. A front end lays its records, arrays and COMMON blocks out itself, and
// passes an argument by reference by passing its address. It also makes every conversion explicit: the operands of a
// node have one type. Expr and Stmt are open, so a language adds nodes for its own input, output and communication;
// package interp says how those are compiled.
package ir

// A Type is the type of a value.
type Type uint8

// The types. A Bool takes 4 bytes, and is 0 or 1. A Block is bytes that have no value, only an address.
const (
	Block Type = iota
	Byte
	Bool
	Int32
	Int64
	Real32
	Real64
	// Address is the type of addresses, on which integer arithmetic works.
	Address = Int64
)

// Size returns the bytes that a value takes.
func (t Type) Size() int { return [...]int{0, 1, 4, 4, 8, 4, 8}[t] }

// IsReal reports whether the type is Real32 or Real64.
func (t Type) IsReal() bool { return t == Real32 || t == Real64 }

func (t Type) String() string {
	return [...]string{"block", "byte", "bool", "int32", "int64", "real32", "real64"}[t]
}

// MaxBytes is the most memory in a program's static variables, and in one process's frames.
const MaxBytes = 1 << 32

// A Program is routines and the static memory that they share. All memory starts as zeros.
type Program struct {
	Routines []*Routine
	// StaticBytes is the size of the static memory.
	StaticBytes int
	// Checked makes errors of integer overflow, of real division by zero, of a function's argument outside its domain,
	// and of assigning a real that is not finite. Otherwise integers wrap and reals follow IEEE 754.
	Checked bool
}

// A Routine is a main program, procedure or function. Each call has a frame for its local variables.
type Routine struct {
	Name string
	// Number is the routine's index in its program.
	Number int
	// Outer is the routine in which this one is nested, and whose locals it may use; or nil.
	Outer *Routine
	// Params are locals that a call fills in. The argument for a Block is the address of the bytes to copy.
	Params []*Var
	// Result is the local whose last value a function returns.
	Result     *Var
	FrameBytes int
	Body       []Stmt
}

// FrameHeader is the bytes at the start of each frame that belong to the executor.
const FrameHeader = 16

// NewRoutine adds a routine, which is nested in outer unless that is nil.
func (p *Program) NewRoutine(name string, outer *Routine) *Routine {
	r := &Routine{Name: name, Number: len(p.Routines), Outer: outer, FrameBytes: FrameHeader}
	p.Routines = append(p.Routines, r)
	return r
}

// A Var is a variable at a fixed place, in a frame or in static memory. Two may overlap, as the members of COMMON do.
type Var struct {
	Name string
	Of   Type
	// Owner is the routine in whose frame the variable lies, or nil if it is static.
	Owner         *Routine
	Offset, Bytes int
}

// Static adds a static variable.
func (p *Program) Static(name string, of Type) *Var {
	return reserve(&p.StaticBytes, Var{Name: name, Of: of, Bytes: of.Size()})
}

// StaticBlock adds so many static bytes.
func (p *Program) StaticBlock(name string, bytes int) *Var {
	return reserve(&p.StaticBytes, Var{Name: name, Bytes: bytes})
}

// Local adds a variable to the frame.
func (r *Routine) Local(name string, of Type) *Var {
	return reserve(&r.FrameBytes, Var{Name: name, Of: of, Owner: r, Bytes: of.Size()})
}

// LocalBlock adds so many bytes to the frame.
func (r *Routine) LocalBlock(name string, bytes int) *Var {
	return reserve(&r.FrameBytes, Var{Name: name, Owner: r, Bytes: bytes})
}

// Param adds a parameter.
func (r *Routine) Param(name string, of Type) *Var {
	r.Params = append(r.Params, r.Local(name, of))
	return r.Params[len(r.Params)-1]
}

// Part returns the variable that lies so many bytes into a block.
func (v *Var) Part(name string, of Type, offset int) *Var {
	return &Var{Name: name, Of: of, Owner: v.Owner, Offset: v.Offset + offset, Bytes: of.Size()}
}

func reserve(used *int, v Var) *Var {
	v.Offset = *used
	*used += (v.Bytes + 7) &^ 7
	return &v
}
