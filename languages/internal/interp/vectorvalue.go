package interp

import (
	"math"

	"github.com/gongbench/gong/languages/internal/ir"
)

// A column computes an expression for each turn of a strip, and returns the address of the values: into, or some other
// where they lie already.
type column func(s *strip, into int64) int64

// snapshot adds a step that leaves the expression's values in a buffer, where later stores do not change them.
func (v *vectorLoop) snapshot(e ir.Expr) buffer {
	value, own, size := v.column(e), v.newBuffer(), int64(e.Type().Size())
	v.steps = append(v.steps, func(s *strip) {
		if from := value(s, s.at(own)); from != s.at(own) {
			transfer(packed(s.at(own), size), packed(from, size), s.n)
		}
	})
	return own
}

func (v *vectorLoop) column(e ir.Expr) column {
	operands, pure := parts(e)
	place, isPlace := e.(ir.Place)
	_, isAddress := e.(*ir.AddressOf)
	switch {
	case v.refused || !pure || isAddress || v.buffers > mostBuffers:
	case !v.varies(e):
		return v.invariant(e)
	case same(e, v.counter):
		return kernelsOf(e.Type()).counter()
	case !isPlace:
		return v.operation(e, operands)
	case v.partsVary(e):
		return v.load(place)
	default:
		if scalar := v.latest(e); scalar != nil && !scalar.reduced {
			all := scalar.values
			return func(s *strip, _ int64) int64 { return s.at(all) }
		}
	}
	v.refused = true
	return nil
}

func (v *vectorLoop) invariant(e ir.Expr) column {
	v.addRead(e)
	own, spread, evaluate := v.newBuffer(), kernelsOf(e.Type()).spread(), v.c.Argument(&ir.Var{Of: e.Type()}, e)
	list := &v.setups
	if _, isConstant := e.(*ir.Const); isConstant {
		list = &v.constants
	}
	*list = append(*list, func(s *strip) {
		evaluate(s.frame, s.at(own))
		spread(s.n, s.at(own), s.at(own), 0, 0)
	})
	return func(s *strip, _ int64) int64 { return s.at(own) }
}

func (v *vectorLoop) load(place ir.Place) column {
	access, own := v.addAccess(place, false), v.newBuffer()
	return func(s *strip, _ int64) int64 {
		from := s.stream(access)
		if from.stride == from.size {
			return from.address
		}
		transfer(packed(s.at(own), from.size), from, s.n)
		return s.at(own)
	}
}

func (v *vectorLoop) operation(e ir.Expr, operands []ir.Expr) column {
	var do kernel
	switch of, checked := kernelsOf(operands[0].Type()), v.c.Program.Checked; e := e.(type) {
	case *ir.Binary:
		if do, operands = shortcut(e, of); do == nil {
			do = of.binary(e.Op, checked)
		}
	case *ir.Compare:
		do = of.comparison(e.Op)
	case *ir.Unary:
		do = of.unary(e.Op, checked)
	case *ir.Convert:
		do = of.conversion(e.To)
	}
	var columns [3]column
	var buffers [3]buffer
	for i, operand := range operands {
		columns[i], buffers[i] = v.column(operand), v.newBuffer()
	}
	if do == nil && !v.refused {
		return v.turnByTurn(e, operands, columns, buffers)
	}
	return func(s *strip, into int64) int64 {
		var second, third int64
		first := columns[0](s, s.at(buffers[0]))
		if columns[1] != nil {
			second = columns[1](s, s.at(buffers[1]))
		}
		if columns[2] != nil {
			third = columns[2](s, s.at(buffers[2]))
		}
		do(s.n, into, first, second, third)
		return into
	}
}

// shortcut returns a kernel that does two real operations at once or a cheaper one, if there is one, and the operands.
func shortcut(e *ir.Binary, of kernels) (kernel, []ir.Expr) {
	x, _ := e.X.(*ir.Binary)
	y, _ := e.Y.(*ir.Binary)
	switch divisor, isConstant := e.Y.(*ir.Const); {
	case !e.Of.IsReal():
	case y != nil && y.Op == ir.Mul && (e.Op == ir.Add || e.Op == ir.Sub):
		return of.triad(e.Op, ir.Mul), []ir.Expr{e.X, y.X, y.Y}
	case x != nil && (x.Op == ir.Mul || x.Op == ir.Add) && e.Op == ir.Add:
		return of.triad(ir.Add, x.Op), []ir.Expr{e.Y, x.X, x.Y}
	case isConstant && e.Op == ir.Div:
		// Only a power of two has an exact reciprocal.
		if fraction, exponent := math.Frexp(divisor.Real); fraction == 0.5 && max(exponent, -exponent) < 100 {
			return of.binary(ir.Mul, false), []ir.Expr{e.X, &ir.Const{Of: e.Of, Real: 1 / divisor.Real}}
		}
	}
	return nil, []ir.Expr{e.X, e.Y}
}

// turnByTurn does an operation that has no kernel with the executor's own code, on a frame that holds only the
// operands.
func (v *vectorLoop) turnByTurn(e ir.Expr, operands []ir.Expr, columns [3]column, buffers [3]buffer) column {
	v.fallible = true
	var sizes []int64
	var slots []ir.Expr
	for i, operand := range operands {
		sizes = append(sizes, int64(operand.Type().Size()))
		slots = append(slots, &ir.Var{Of: operand.Type(), Owner: v.c.Routine, Offset: 8 * i})
	}
	switch node := e.(type) {
	case *ir.Binary:
		e = &ir.Binary{Op: node.Op, Of: node.Of, X: slots[0], Y: slots[1]}
	case *ir.Compare:
		e = &ir.Compare{Op: node.Op, X: slots[0], Y: slots[1]}
	case *ir.Unary:
		e = &ir.Unary{Op: node.Op, X: slots[0]}
	case *ir.Convert:
		e = &ir.Convert{To: node.To, X: slots[0]}
	}
	evaluate, own, size := v.c.Argument(&ir.Var{Of: e.Type()}, e), v.newBuffer(), int64(e.Type().Size())
	return func(s *strip, into int64) int64 {
		var x [2]int64
		for i := range sizes {
			x[i] = columns[i](s, s.at(buffers[i]))
		}
		frame := s.at(own)
		for turn := range int64(s.n) {
			for i, size := range sizes {
				copyValue(frame+int64(8*i), x[i]+turn*size, size)
			}
			evaluate(Frame(frame), into+turn*size)
		}
		return into
	}
}

// finiteCheck returns the check that values must pass before they are assigned.
func (v *vectorLoop) finiteCheck(of ir.Type) func(address int64, n int) {
	switch {
	case v.c.Program.Checked && of == ir.Real32:
		return mustBeFinite[float32]
	case v.c.Program.Checked && of == ir.Real64:
		return mustBeFinite[float64]
	}
	return func(int64, int) {}
}
