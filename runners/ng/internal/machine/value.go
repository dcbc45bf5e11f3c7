package machine

import (
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/runners/ng/internal/syntax"
	"github.com/gongbench/gong/transport"
)

// A Value is one element of a stream. The zero Value is the integer 0.
type Value struct {
	kind kind
	bits uint64
	box  *box
}

// IntValue returns an integer element.
func IntValue(i int64) Value { return Value{kind: intNode, bits: uint64(i)} }

// RealValue returns a real element.
func RealValue(x float64) Value { return Value{kind: realNode, bits: math.Float64bits(x)} }

// BoolValue returns a boolean element.
func BoolValue(b bool) Value {
	if b {
		return Value{kind: boolNode, bits: 1}
	}
	return Value{kind: boolNode}
}

// EodValue returns the element that ends a finite stream.
func EodValue() Value { return Value{kind: eodNode} }

// Int returns an integer element's value.
func (v Value) Int() int64 { return int64(v.bits) }

// Real returns a real element's value.
func (v Value) Real() float64 { return math.Float64frombits(v.bits) }

// Bool returns a boolean element's value.
func (v Value) Bool() bool { return v.bits != 0 }

// Append appends the value as a program would write it.
func (v Value) Append(text []byte) []byte {
	switch v.kind {
	case intNode:
		return strconv.AppendInt(text, v.Int(), 10)
	case realNode:
		digits := strconv.FormatFloat(v.Real(), 'g', -1, 64)
		if !strings.ContainsAny(digits, ".eIN") {
			digits += ".0"
		}
		return append(text, digits...)
	case boolNode:
		return strconv.AppendBool(text, v.Bool())
	case blockNode:
		return append(text, "block"...)
	}
	return append(text, "eod"...)
}

func (v Value) String() string { return string(v.Append(nil)) }

// words returns the value's size as payload.
func (v Value) words() int {
	switch v.kind {
	case blockNode:
		return transport.Words(len(v.box.bytes))
	case eodNode, faultNode:
		return 0
	}
	return 1
}

// A Fault is an error in a running program. It travels as an element, and ends the run only if the root needs it.
type Fault struct {
	Pos     syntax.Pos
	Message string
}

// A box holds what does not fit in a node: a block or a fault. The processes of a rank share it, and count their
// uses of it so that a block's memory goes back to the transport.
type box struct {
	bytes []byte
	fault *Fault
	// owned says that bytes came from the transport. Otherwise they are part of parent's, or the host's.
	owned  bool
	parent *box
	uses   int32
}

func (b *box) retain() *box {
	if b != nil {
		b.uses++
	}
	return b
}

// newBox returns a box with one use.
func (m *Machine) newBox(contents box) *box {
	b := m.freeBoxes.get()
	*b = contents
	b.parent.retain()
	return b.retain()
}

func (m *Machine) release(b *box) {
	for b != nil {
		if b.uses--; b.uses > 0 {
			return
		}
		if b.owned {
			m.ep.Release(b.bytes)
		}
		parent := b.parent
		*b = box{}
		m.freeBoxes.put(b)
		b = parent
	}
}

func (m *Machine) releaseValues(values []Value) {
	for _, value := range values {
		m.release(value.box)
	}
}

func faultValue(pos syntax.Pos, message string) Value {
	return Value{kind: faultNode, box: &box{fault: &Fault{pos, message}}}
}

// A freeList lets a repeated run allocate nothing.
type freeList[T any] []*T

func (l *freeList[T]) put(item *T) { *l = append(*l, item) }

func (l *freeList[T]) get() *T {
	if len(*l) == 0 {
		return new(T)
	}
	item := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return item
}
