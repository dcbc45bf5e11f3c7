package interp

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
)

// Address compiles the address of a place.
func (c *Compiler) Address(place ir.Place) func(Frame) int64 { return c.address(place).closure() }

// slotOf succeeds for a static variable, and for one in the running routine's frame.
func (c *Compiler) slotOf(e ir.Expr) (slot, bool) {
	switch v, ok := e.(*ir.Var); {
	case ok && v.Owner == nil:
		return slot{offset: c.Instance.Static(v)}, true
	case ok && v.Owner == c.Routine:
		return slot{mask: -1, offset: int64(v.Offset)}, true
	}
	return slot{}, false
}

// frameOf finds the frame of the running routine, or of one that encloses it.
func (c *Compiler) frameOf(owner *ir.Routine) func(Frame) int64 {
	links := 0
	for r := c.Routine; r != owner; r = r.Outer {
		if links++; r == nil {
			panic(c.malformed("%s does not enclose %s", owner.Name, c.Routine.Name))
		}
	}
	return func(f Frame) int64 {
		for range links {
			f = f.Link()
		}
		return int64(f)
	}
}

func (c *Compiler) address(place ir.Place) *operand[int64] {
	if s, ok := c.slotOf(place); ok && s.mask == 0 {
		return constant(c, s.offset)
	} else if ok {
		return computed(func(f Frame) int64 { return s.address(f) })
	}
	if v, ok := place.(*ir.Var); ok {
		frame, offset := c.frameOf(v.Owner), int64(v.Offset)
		return computed(func(f Frame) int64 { return frame(f) + offset })
	}
	e := c.element(place.(*ir.Element))
	if e.isSimple() {
		return computed(func(f Frame) int64 { return e.simpleAddress(f) })
	}
	return computed(func(f Frame) int64 { return e.address(f) })
}

func load[T number](c *Compiler, place ir.Place) *operand[T] {
	if s, ok := c.slotOf(place); ok {
		return &operand[T]{slot: s}
	}
	source, ok := place.(*ir.Element)
	if !ok {
		address := c.address(place)
		return computed(func(f Frame) T { return *At[T](address.get(f)) })
	}
	switch e := c.element(source); {
	case len(e.subscripts) == 0 && e.limit == nil:
		return computed(func(f Frame) T { return *At[T](e.base.get(f) + e.origin.address(f)) })
	case e.isSimple():
		return computed(func(f Frame) T { return *At[T](e.simpleAddress(f)) })
	default:
		return computed(func(f Frame) T { return *At[T](e.address(f)) })
	}
}

// An element is a compiled ir.Element. It starts at base + origin, in which a variable's own address needs no call.
type element struct {
	base       operand[int64]
	origin     slot
	subscripts []subscript
	limit      *operand[int64]

	source *ir.Element
	line   int
}

type subscript struct {
	// The index is index + shift. If it is a slot, narrow says that it has 32 bits.
	index  operand[int64]
	narrow bool
	shift  int64
	// The bounds and the stride are these constants, unless adjustable is set.
	low, high, stride int64
	adjustable        *[3]operand[int64]
}

func (c *Compiler) element(source *ir.Element) *element {
	e := &element{source: source, line: c.line}
	fixed := false
	if base, ok := source.Base.(*ir.AddressOf); ok && source.Limit == nil {
		e.origin, fixed = c.slotOf(base.Place)
	}
	if fixed {
		e.base = *constant[int64](c, 0)
	} else {
		e.base = *value[int64](c, source.Base)
	}
	e.origin.offset += int64(source.Offset)
	for _, s := range source.Subscripts {
		e.subscripts = append(e.subscripts, c.subscript(s))
	}
	if source.Limit != nil {
		e.limit = value[int64](c, source.Limit)
	}
	return e
}

func (c *Compiler) subscript(source ir.Subscript) (s subscript) {
	index := source.Index
	if sum, ok := index.(*ir.Binary); ok && (sum.Op == ir.Add || sum.Op == ir.Sub) {
		if k, ok := sum.Y.(*ir.Const); ok && isSmall(k.Int) {
			if index, s.shift = sum.X, k.Int; sum.Op == ir.Sub {
				s.shift = -k.Int
			}
		}
	}
	if at, ok := c.slotOf(index); ok && index.Type() == ir.Int32 {
		s.index.slot, s.narrow = at, true
	} else {
		s.index = *value[int64](c, index)
	}
	if source.High == nil {
		// No array is longer, and with this bound an offset cannot wrap around.
		source.High = &ir.Const{Of: ir.Int64, Int: math.MaxInt32}
	}
	low, fixedLow := source.Low.(*ir.Const)
	high, fixedHigh := source.High.(*ir.Const)
	if stride, fixed := source.Stride.(*ir.Const); fixed && fixedLow && fixedHigh {
		s.low, s.high, s.stride = low.Int, high.Int, stride.Int
		return s
	}
	s.adjustable = &[3]operand[int64]{
		*value[int64](c, source.Low), *value[int64](c, source.High), *value[int64](c, source.Stride),
	}
	return s
}

// isSimple reports whether the element has constant bounds, and needs no call to find its address.
func (e *element) isSimple() bool {
	for _, s := range e.subscripts {
		if s.adjustable != nil || s.index.compute != nil {
			return false
		}
	}
	return e.limit == nil && e.base.compute == nil
}

func (s *subscript) read(f Frame) int64 {
	if s.narrow {
		return int64(*At[int32](s.index.address(f))) + s.shift
	}
	return *At[int64](s.index.address(f)) + s.shift
}

func (e *element) simpleAddress(f Frame) int64 {
	address := *At[int64](e.base.address(f)) + e.origin.address(f)
	for i := range e.subscripts {
		s := &e.subscripts[i]
		index := s.read(f)
		if index < s.low || index > s.high {
			panic(e.outOfBounds(i, index, s.low, s.high))
		}
		address += (index - s.low) * s.stride
	}
	return address
}

func (e *element) address(f Frame) int64 {
	base := e.base.get(f)
	address := base + e.origin.address(f)
	for i := range e.subscripts {
		s := &e.subscripts[i]
		var index int64
		if s.index.compute != nil {
			index = s.index.compute(f) + s.shift
		} else {
			index = s.read(f)
		}
		low, high, stride := s.low, s.high, s.stride
		if a := s.adjustable; a != nil {
			low, high, stride = a[0].get(f), a[1].get(f), a[2].get(f)
		}
		if index < low || index > high {
			panic(e.outOfBounds(i, index, low, high))
		}
		address += (index - low) * stride
	}
	if e.limit != nil && (address < base || address > e.limit.get(f)-int64(e.source.Of.Size())) {
		panic(fault(e.line, "bad subscript: this element of %s lies outside the array that was passed", e.source.Name))
	}
	return address
}

func (e *element) outOfBounds(dimension int, index, low, high int64) *Fault {
	which, upper := "the index", fmt.Sprint(high)
	if len(e.subscripts) > 1 {
		which = fmt.Sprintf("index %d", dimension+1)
	}
	if e.source.Subscripts[dimension].High == nil {
		upper = "*"
	}
	return fault(e.line, "bad subscript: %s of %s is %d, outside its bounds %d to %s",
		which, e.source.Name, index, low, upper)
}
