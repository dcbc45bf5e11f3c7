package execute

import (
	"fmt"
	"math"

	"github.com/gongbench/gong/languages/internal/interp"
	"github.com/gongbench/gong/languages/internal/ir"
	"github.com/gongbench/gong/runners/pfortran"
	"github.com/gongbench/gong/transport"
)

// Elements are values of one size in the program's memory, in column-major order: a Run, a Temporary or a Section.
type Elements interface {
	compile(c *interp.Compiler) func(interp.Frame) view
}

// A view is Elements at run time. Its axes have strides in bytes, and it has none if the values are adjacent.
type view struct {
	address, count, size int64
	axes                 []pfortran.Axis
}

// A Run is Count adjacent values of Size bytes each. The three are evaluated in the order of the fields.
type Run struct{ Address, Count, Size ir.Expr }

func (r Run) compile(c *interp.Compiler) func(interp.Frame) view {
	address, count, size := c.Int(r.Address), c.Int(r.Count), c.Int(r.Size)
	return func(f interp.Frame) view { return view{address: address(f), count: count(f), size: size(f)} }
}

// A Temporary is a Run that a node fills in. Its three static Int64 variables are valid until the Scope ends.
type Temporary struct{ Address, Count, Size *ir.Var }

func (t Temporary) compile(c *interp.Compiler) func(interp.Frame) view {
	return Run{t.Address, t.Count, t.Size}.compile(c)
}

func (t Temporary) setter(c *interp.Compiler) func(view) {
	at := func(v *ir.Var) *int64 { return interp.At[int64](c.Instance.Static(v)) }
	address, count, size := at(t.Address), at(t.Count), at(t.Size)
	return func(v view) { *address, *count, *size = v.address, v.count, v.size }
}

// A Section is a part of an array, which is checked against the bounds and against the Limit of the array's memory.
type Section struct {
	Name              string
	Base, Limit, Size ir.Expr
	Ranges            []Range
}

// A Range is the subscripts From:To:Step of one dimension. If To is nil, it is the one subscript From.
type Range struct {
	From, To, Step ir.Expr
	// Low, High and Stride are as in ir.Subscript.
	Low, High, Stride ir.Expr
}

type compiledRange struct{ from, to, step, low, high, stride func(interp.Frame) int64 }

func (s *Section) compile(c *interp.Compiler) func(interp.Frame) view {
	optional := func(e ir.Expr) func(interp.Frame) int64 {
		if e == nil {
			return nil
		}
		return c.Int(e)
	}
	var ranges []compiledRange
	for _, r := range s.Ranges {
		ranges = append(ranges, compiledRange{
			c.Int(r.From), optional(r.To), optional(r.Step), c.Int(r.Low), optional(r.High), c.Int(r.Stride),
		})
	}
	base, limit, size, line := c.Int(s.Base), c.Int(s.Limit), c.Int(s.Size), c.Line()
	axes := make([]pfortran.Axis, 0, len(ranges))
	return func(f interp.Frame) view {
		v, problem := view{address: base(f), count: 1, size: size(f), axes: axes}, ""
		// An argument's bounds may be absurd, so its reach is a real, which cannot wrap around.
		room, reach, empty := float64(limit(f)-v.address-v.size), 0.0, false
		for i := range ranges {
			r := &ranges[i]
			first, step, count := r.subscripts(f, line)
			last, low, high, stride := first+(count-1)*step, r.low(f), int64(math.MaxInt32), r.stride(f)
			if r.high != nil {
				high = r.high(f)
			}
			if min(first, last) < low || max(first, last) > high {
				problem = s.outOfBounds(i, first, last, low, high)
			}
			empty, reach = empty || count == 0, reach+math.Abs(float64(max(first, last)-low)*float64(stride))
			v.address += (first - low) * stride
			v.extend(count, step*stride)
		}
		switch {
		case empty:
			return view{address: base(f), size: v.size}
		case problem != "":
			interp.Fail(line, "%s", problem)
		case reach > room:
			interp.Fail(line, "bad section: this part of %s reaches outside the array that was passed", s.Name)
		case len(v.axes) == 1 && int64(v.axes[0].Stride) == v.size:
			v.axes = nil
		}
		return v
	}
}

func (r *compiledRange) subscripts(f interp.Frame, line int) (first, step, count int64) {
	if first = r.from(f); r.to == nil {
		return first, 1, 1
	}
	// No array reaches beyond the clamp, and within it the sums cannot wrap around.
	clamp := func(x int64) int64 { return min(max(x, -1<<60), 1<<60) }
	first, last, step := clamp(first), clamp(r.to(f)), clamp(r.step(f))
	if step == 0 {
		interp.Fail(line, "bad section: its stride is 0")
	}
	return first, step, max(0, (last-first+step)/step)
}

func (s *Section) outOfBounds(dimension int, first, last, low, high int64) string {
	which, is, upper := "the subscript", fmt.Sprintf("runs from %d to %d", first, last), fmt.Sprint(high)
	if len(s.Ranges) > 1 {
		which = fmt.Sprintf("subscript %d", dimension+1)
	}
	if first == last {
		is = fmt.Sprintf("is %d", first)
	}
	if s.Ranges[dimension].High == nil {
		upper = "*"
	}
	return fmt.Sprintf("bad section: %s of %s %s, outside its bounds %d to %s", which, s.Name, is, low, upper)
}

// extend adds a slower axis, and merges it with the last one if it can.
func (v *view) extend(count, stride int64) {
	v.count *= count
	switch last := len(v.axes) - 1; {
	case count == 1:
	case last >= 0 && v.axes[last].Count*v.axes[last].Stride == int(stride):
		v.axes[last].Count *= int(count)
	default:
		v.axes = append(v.axes, pfortran.Axis{Count: int(count), Stride: int(stride)})
	}
}

func (v view) isPacked() bool { return len(v.axes) == 0 }

// bytes returns the values of a packed view.
func (v view) bytes() []byte { return interp.Bytes(v.address, int(v.count*v.size)) }

// element returns the bytes of the value at an index.
func (v view) element(index int64) []byte {
	address := v.address
	if v.isPacked() {
		address += index * v.size
	}
	for _, axis := range v.axes {
		address, index = address+index%int64(axis.Count)*int64(axis.Stride), index/int64(axis.Count)
	}
	return interp.Bytes(address, int(v.size))
}

// span returns the addresses between which the values lie.
func (v view) span() (start, end int64) {
	if v.isPacked() {
		return v.address, v.address + v.count*v.size
	}
	start, end = v.address, v.address+v.size
	for _, axis := range v.axes {
		reach := int64((axis.Count - 1) * axis.Stride)
		start, end = start+min(reach, 0), end+max(reach, 0)
	}
	return start, end
}

// pack copies the values to a packed view, and unpack from one.
func (v view) pack(to view)     { v.exchange(to, true) }
func (v view) unpack(from view) { v.exchange(from, false) }

func (v view) exchange(packed view, packing bool) {
	switch {
	case v.isPacked() && packing:
		copy(packed.bytes(), v.bytes())
	case v.isPacked():
		copy(v.bytes(), packed.bytes())
	case v.size == 8 && v.address%8 == 0:
		exchangeAs[uint64](v, packed, packing)
	case v.size == 4 && v.address%4 == 0:
		exchangeAs[uint32](v, packed, packing)
	default:
		for i := range v.count {
			if packing {
				copy(packed.element(i), v.element(i))
			} else {
				copy(v.element(i), packed.element(i))
			}
		}
	}
}

func exchangeAs[T uint32 | uint64](v, packed view, packing bool) {
	start, end := v.span()
	section := pfortran.ArraySection[T]{
		Values: transport.Values[T](interp.Bytes(start, int(end-start))), First: int((v.address - start) / v.size),
	}
	for _, axis := range v.axes {
		section.Axes = append(section.Axes, pfortran.Axis{Count: axis.Count, Stride: axis.Stride / int(v.size)})
	}
	if values := transport.Values[T](packed.bytes()); packing {
		section.Pack(values[:0])
	} else {
		section.Unpack(values)
	}
}

// fill repeats a value, which may be a part of what it fills.
func fill(all, value []byte) {
	for filled := copy(all, value); filled > 0 && filled < len(all); filled *= 2 {
		copy(all[filled:], all[:filled])
	}
}
