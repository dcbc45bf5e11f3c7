package core

import (
	"math/bits"
	"strings"
)

// A Type is the set of types that a stream's elements may have.
type Type uint8

// The types, and the sets of them that operators take.
const (
	Int Type = 1 << iota
	Real
	Bool
	Block

	Numeric    = Int | Real
	Comparable = Numeric | Bool
	Any        = Comparable | Block
)

func (t Type) String() string {
	var names []string
	for ; t != 0; t &= t - 1 {
		names = append(names, [...]string{"integers", "reals", "booleans", "blocks"}[bits.TrailingZeros8(uint8(t))])
	}
	return strings.Join(names, " or ")
}

// A Constant is a literal. Its Type is Any for eod.
type Constant struct {
	Type Type
	Bits uint64
}

// An Op is a built-in operation on elements.
type Op uint8

// The operations: those with two operands, then those with one.
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	Modulo
	Equal
	Unequal
	Less
	AtMost
	Greater
	AtLeast
	And
	Or
	Negate
	Not
	IsEod
	ToReal
	Floor
	Sqrt
)

// Ops describes each operation. Its operands have one type, which is also the result's if Result is 0.
var Ops = [...]struct {
	Name             string
	Operands, Result Type
}{
	Add: {"+", Numeric, 0}, Subtract: {"-", Numeric, 0}, Multiply: {"*", Numeric, 0}, Divide: {"/", Numeric, 0},
	Modulo: {"mod", Int, 0}, Equal: {"=", Comparable, Bool}, Unequal: {"<>", Comparable, Bool},
	Less: {"<", Numeric, Bool}, AtMost: {"<=", Numeric, Bool},
	Greater: {">", Numeric, Bool}, AtLeast: {">=", Numeric, Bool},
	And: {"and", Bool, 0}, Or: {"or", Bool, 0}, Negate: {"-", Numeric, 0}, Not: {"not", Bool, 0},
	IsEod: {"IsEod", Any, Bool}, ToReal: {"Real", Int, Real}, Floor: {"Floor", Real, Int}, Sqrt: {"Sqrt", Real, 0},
}

// Arity returns the number of operands.
func (op Op) Arity() int {
	if op < Negate {
		return 2
	}
	return 1
}

func (op Op) String() string { return Ops[op].Name }
