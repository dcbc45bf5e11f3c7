package ng

import (
	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/machine"
	"github.com/gongbench/gong/transport"
)

// A Type is the type of a stream's elements. Types may be joined with |.
type Type = core.Type

// The types.
const (
	Int   = core.Int
	Real  = core.Real
	Bool  = core.Bool
	Block = core.Block
	Any   = core.Any
)

// A Value is one element of a stream. Its methods Int, Real and Bool return what it holds; String and Append write it.
type Value = machine.Value

// IntValue returns an integer element.
func IntValue[T ~int | ~int64](i T) Value { return machine.IntValue(int64(i)) }

// RealValue returns a real element.
func RealValue(x float64) Value { return machine.RealValue(x) }

// BoolValue returns a boolean element.
func BoolValue(b bool) Value { return machine.BoolValue(b) }

// Eod returns the element that ends a finite stream. It has every type.
func Eod() Value { return machine.EodValue() }

// An Input is a stream that a program can use by name. It must be the same on all ranks.
type Input struct {
	name   string
	stream machine.Input
}

// Constant returns the input that is one value for ever.
func Constant(name string, value Value) Input {
	return Input{name, machine.Input{Values: []Value{value}, Constant: true}}
}

// Finite returns the input that is the values, and then eod.
func Finite(name string, values ...Value) Input { return Input{name, machine.Input{Values: values}} }

// A Primitive is a Go function that a program can call. Like an operator it works element by element, on the rank of
// the process that needs the element, and gives eod if an argument is eod. It must not communicate. All ranks must
// declare the same primitives in the same order, though each may work on its own rank's data.
type Primitive struct {
	Name string
	// Params has at least one type.
	Params []Type
	Result Type
	Do     func(*Call) Value
	// Quick marks a primitive that takes no longer than a few operators. Around any other, the rank attends to its
	// messages.
	Quick bool
}

// A Call is one application of a primitive. Its method Arg(i) returns argument i, from 0, and Int(i) that argument as
// an int. It is also a [transport.Meter], for the steps that the primitive runs.
type Call = machine.Call

// An Item is what a block holds.
type Item interface{ ~int64 | ~uint64 | ~float64 }

// Items returns the contents of argument i, which is a block. They are valid until the primitive returns. The processes
// of a rank share a block, so a primitive may change one in place only if it is the block's only consumer.
func Items[T Item](call *Call, i int) []T { return transport.Values[T](machine.Contents(call, i)) }

// NewItems returns room for n items, with arbitrary contents. The machine reuses it once no block of it is reachable.
func NewItems[T Item](call *Call, n int) []T { return transport.Values[T](machine.Allocate(call, 8*n)) }

// BlockValue returns a block of the items, without copying them. They may be a part of what Items or NewItems returned,
// or memory of the caller's own that stays unchanged for as long as any process may read the block.
func BlockValue[T Item](call *Call, items []T) Value {
	return machine.MakeBlock(call, transport.Bytes(items))
}
