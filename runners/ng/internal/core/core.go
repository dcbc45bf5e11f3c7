// Package core is the enriched lambda calculus on which the compiler's middle phases work.
package core

import "github.com/gongbench/gong/runners/ng/internal/syntax"

// A Kind says which construct an Expr is, and so what its Args are.
type Kind uint8

// The constructs.
const (
	Const     Kind = iota // Value
	Input                 // the host's input number Index
	Ref                   // Var
	Apply                 // Op on Args, element by element
	Primitive             // the host's primitive number Index on Args, element by element
	Cons                  // Args[0] : Args[1]
	Head                  // Hd(Args[0])
	Tail                  // Tl(Args[0])
	Filter                // if Args[0] then Args[1] fi
	Select                // if Args[0] then Args[1] else Args[2] fi
	Call                  // Func(Args)
	Spawn                 // Args[0] in the Process, on rank Args[1] if there is one
	Let                   // Let Var = Args[0] in Args[1], which is a letrec if Rec
	Lambda                // Func is defined in Args[0]; lifting removes it
	Family                // a Let's definition: rows, columns, readers, and the call that is member [0, 0]
	Member                // Args[0][Args[1], Args[2]]
)

// An Expr is a stream.
type Expr struct {
	Kind    Kind
	Pos     syntax.Pos
	Args    []*Expr
	Var     *Var
	Func    *Func
	Op      Op
	Value   Constant
	Index   int
	Rec     bool
	Process *Process
}

// Walk visits e and everything below it, but not the bodies of functions.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Free returns the variables that e uses and does not bind, in the order of their first use.
func (e *Expr) Free() []*Var {
	var free []*Var
	seen := map[*Var]bool{}
	e.Walk(func(part *Expr) {
		if part.Kind == Ref && !seen[part.Var] {
			free = append(free, part.Var)
		}
		seen[part.Var] = true
	})
	return free
}

// Refs returns a use of each variable.
func Refs(vars []*Var, pos syntax.Pos) []*Expr {
	refs := make([]*Expr, len(vars))
	for i, v := range vars {
		refs[i] = &Expr{Kind: Ref, Pos: pos, Var: v}
	}
	return refs
}

// A Var is one binding of a name.
type Var struct{ Name string }

// A Func is a function. After lifting it is a supercombinator: it uses no variable but its own.
type Func struct {
	Name   string
	Pos    syntax.Pos
	Params []*Var
	Body   *Expr
}

// A Process is a place in the program that asks for processes: an annotated argument or family.
type Process struct {
	// Name says which, as in "argument 1 of Sieve".
	Name string
	Pos  syntax.Pos
	// Gapped is set by the strictness analysis if some element may be skipped by the stream's readers.
	Gapped bool
	// Consumers counts the places that may read the stream: its creator, and the other Processes.
	Consumers int
	// Inline leaves the work to the caller.
	Inline bool
}

// A Program is a whole program. Until lifting, Main is its only function and holds the others.
type Program struct {
	Main      *Func
	Funcs     []*Func
	Processes []*Process
	Result    Type
	Host      Host
}

// A Host declares what the Go side gives a program.
type Host struct{ Inputs, Primitives []Signature }

// A Signature declares an input, which has no Params, or a primitive.
type Signature struct {
	Name   string
	Params []Type
	Result Type
	// Scalar marks an input that is a constant stream.
	Scalar bool
}
