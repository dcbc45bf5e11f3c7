package machine

import (
	"math"

	"github.com/gongbench/gong/runners/ng/internal/core"
	"github.com/gongbench/gong/runners/ng/internal/gcode"
)

// suspend returns x op y without evaluating either. Arithmetic on known scalars is cheaper done than suspended, and
// is safe, since its failure is only a value. An operator with one operand gets it as both x and y.
func (m *Machine) suspend(g *graph, in *gcode.Instruction, x, y ref) ref {
	if a, b := &g.nodes[x], &g.nodes[y]; a.kind <= lastScalar && b.kind <= lastScalar {
		return m.compute(g, in, x, y)
	}
	return g.apply3(in.A, x, y, null)
}

// operate returns x op y evaluated, for evaluated streams.
func (m *Machine) operate(g *graph, in *gcode.Instruction, x, y ref) ref {
	a, b := &g.nodes[x], &g.nodes[y]
	if a.kind != consNode && b.kind != consNode || absorbs(a.kind) || absorbs(b.kind) {
		return m.compute(g, in, x, y)
	}
	xFirst, xRest := a.split(x)
	yFirst, yRest := b.split(y)
	return g.cons(m.suspend(g, in, xFirst, yFirst), g.apply3(in.A, xRest, yRest, null))
}

// absorbs reports whether a scalar is the result of any operation on it.
func absorbs(k kind) bool { return k == eodNode || k == faultNode }

func truth(b bool) ref {
	if b {
		return trueRef
	}
	return falseRef
}

func (m *Machine) compute(g *graph, in *gcode.Instruction, x, y ref) ref {
	a, b := &g.nodes[x], &g.nodes[y]
	if a.kind != b.kind || !a.isWhole() {
		return m.computeOther(g, in, x, y)
	}
	i, j := int64(a.bits()), int64(b.bits())
	switch in.Op {
	case core.Add:
		return g.integer(i + j)
	case core.Subtract:
		return g.integer(i - j)
	case core.Multiply:
		return g.integer(i * j)
	case core.Divide, core.Modulo:
		if j == 0 {
			return m.faultIn(g, in.A, "division by zero")
		}
		if in.Op == core.Divide {
			return g.integer(i / j)
		}
		return g.integer(remainder(i, j))
	case core.Negate:
		return g.integer(-i)
	case core.And:
		return truth(i&j != 0)
	case core.Or:
		return truth(i|j != 0)
	case core.Not:
		return truth(i == 0)
	case core.ToReal:
		return g.addValue(RealValue(float64(i)))
	}
	return truth(compare(in.Op, i, j))
}

func compare[T int64 | float64](op core.Op, a, b T) bool {
	switch op {
	case core.Equal:
		return a == b
	case core.Unequal:
		return a != b
	case core.Less:
		return a < b
	case core.AtMost:
		return a <= b
	case core.Greater:
		return a > b
	}
	return op == core.AtLeast && a >= b
}

// computeOther is compute for all but integers and booleans.
func (m *Machine) computeOther(g *graph, in *gcode.Instruction, x, y ref) ref {
	switch a, b := g.nodes[x].kind, g.nodes[y].kind; {
	case a == faultNode:
		return x
	case b == faultNode:
		return y
	case in.Op == core.IsEod:
		return truth(a == eodNode)
	case a == eodNode || b == eodNode:
		return eodRef
	}
	u, v := g.value(x).Real(), g.value(y).Real()
	switch in.Op {
	case core.Add:
		u += v
	case core.Subtract:
		u -= v
	case core.Multiply:
		u *= v
	case core.Divide:
		if v == 0 {
			return m.faultIn(g, in.A, "division by zero")
		}
		u /= v
	case core.Negate:
		u = -u
	case core.Sqrt:
		if u < 0 {
			return m.faultIn(g, in.A, "square root of a negative number")
		}
		u = math.Sqrt(u)
	case core.Floor:
		if u >= -(1<<63) && u < 1<<63 {
			return g.integer(int64(math.Floor(u)))
		}
		return m.faultIn(g, in.A, "the real does not fit in a 64-bit integer")
	default:
		return truth(compare(in.Op, u, v))
	}
	return g.addValue(RealValue(u))
}

func (m *Machine) faultIn(g *graph, function int32, message string) ref {
	return g.fault(m.program.Functions[function].Pos, message)
}

// filter returns "if c then a fi" for evaluated streams, or null if their first elements are to be dropped.
func (m *Machine) filter(g *graph, self int32, c, a, firstCondition ref) ref {
	keep, constant := g.nodes[firstCondition].x != 0, g.nodes[c].kind != consNode
	switch {
	case keep && constant:
		return a
	case constant:
		return m.faultIn(g, self, "no element can ever pass: "+
			"the condition is false from here on (an if without else is a filter)")
	case !keep:
		return null
	}
	element, rest := g.split(a)
	return g.cons(element, g.apply3(self, g.nodes[c].y, rest, null))
}

// choose returns "if c then a else b fi" for an evaluated c that is not a boolean. It evaluates neither branch.
func (g *graph) choose(self int32, c, a, b ref) ref {
	if g.nodes[c].kind != consNode {
		return c
	}
	condition, conditions := g.split(c)
	var element ref
	switch n := g.nodes[condition]; {
	case n.kind != boolNode:
		element = g.apply3(self, condition, g.head(a, gcode.Head), g.head(b, gcode.Head))
	case n.x != 0:
		element = g.head(a, gcode.Head)
	default:
		element = g.head(b, gcode.Head)
	}
	return g.cons(element, g.apply3(self, conditions, g.tail(a, gcode.Tail), g.tail(b, gcode.Tail)))
}
