// Package gcode is the NG-machine's instruction set, and the compiler's last phase.
package gcode

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/syntax"
)

// An Opcode is an instruction without its operands.
type Opcode uint8

// The opcodes, with their effects on the stack, whose top is on the right. A slot is counted from the bottom of the
// current call. "Evaluated" is a scalar, which is both an element and a constant stream, or a cons.
const (
	Const    Opcode = iota //                   -> constant A
	Input                  //                   -> input A
	Push                   //                   -> slot A
	Move                   //                   -> slot A, which is cleared
	Slide                  // x1 ... xA top     -> top
	Alloc                  //                   -> hole
	Update                 // x                 ->                the hole in slot A becomes B(x), which is x
	MkAp                   // x1 ... xB         -> A(x1 ... xB)   suspended
	MkOp                   // x y               -> x op y         suspended as A, unless all are scalars already
	MkHd                   // x                 -> Hd(x)          suspended as A, unless x is evaluated
	MkTl                   // x                 -> Tl(x)          likewise
	Cons                   // element rest      -> cons
	Eval                   //                   ->                evaluates slot A; on an INPUT node, makes a request
	Call                   // x1 ... xB         -> A(x1 ... xB)   evaluated
	TailCall               // x1 ... xB         ->                replaces the current call
	Return                 // x                 ->                updates the node under evaluation
	Jump                   //                   ->                to A
	Cond                   // c                 ->                on if true, to A if false; otherwise keeps c, to B
	Op                     // x y               -> x op y         of evaluated operands; A does the later elements
	Prim                   // x1 ... xn         -> B(x1 ... xn)   likewise
	Hd                     // evaluated         -> its first element
	Tl                     // evaluated         -> its rest
	Zip                    // x y -> the body of operator A: evaluates its operands, does Op and returns
	Filter                 // c a -> the body of filter A: drops elements until c is true, and returns
	Sift                   // a x y -> starts filter A: is Filter with predicate B, unless an operand is of another kind
	Select                 // c a b             -> c a b result   for a c that is no boolean; A does the elements
	Family                 // rows cols readers member -> family  of the processes A, or local if A < 0
	Member                 // family row col    -> member
	Create                 // x [rank]          -> INPUT          of the process A; B has the flags
	Start                  //                   ->                copies out the graphs of deferred creations
	Send                   // stream element    -> rest           to A if the stream is constant from here on
	Wait                   //                   ->                suspends while the output buffer is full
	End                    //                   ->                the process has no more to compute

	// The superinstructions, which occur only in Program.Fused.
	CompareConst // Push A, Eval, Const B, Op, Cond
	PushSum      // Push A, Const B, MkOp +
	AddConst     // Const B, Op +
	ReturnConst  // Const A, Return
)

// The flags of Create.
const (
	// Placed says that a rank is on the stack.
	Placed = 1 << iota
	// Deferred says that a letrec is under construction, so the graph is copied at the next Start.
	Deferred
)

// An Instruction is an opcode with its operands.
type Instruction struct {
	Opcode Opcode
	Op     core.Op
	A, B   int32
}

// A Function is a supercombinator: one of the program's, a suspended part of one, or an operator's.
type Function struct {
	Name         string
	Pos          syntax.Pos
	Entry, Arity int32
}

// The functions that every program has.
const (
	// Driver is the code of every process: it evaluates and sends the elements of its argument in turn.
	Driver = iota
	Identity
	Head
	Tail
)

// A Program is ready to run.
type Program struct {
	Code []Instruction
	// Fused is Code with superinstructions, at the same addresses.
	Fused []Instruction
	// Positions has the place in the source of each instruction.
	Positions  []syntax.Pos
	Functions  []Function
	Main       int32
	Constants  []core.Constant
	Predicates []Predicate
	Processes  []*core.Process
	Host       core.Host
}
