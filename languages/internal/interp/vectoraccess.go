package interp

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
)

// parts returns the expressions that a node evaluates. It fails for one that may have an effect.
func parts(e ir.Expr) (list []ir.Expr, pure bool) {
	switch e := e.(type) {
	case nil, *ir.Const, *ir.Var, *ir.FrameOf:
	case *ir.Element:
		list = append(list, e.Base, e.Limit)
		for _, s := range e.Subscripts {
			list = append(list, s.Index, s.Low, s.High, s.Stride)
		}
	case *ir.AddressOf:
		return parts(e.Place)
	case *ir.Binary:
		list = append(list, e.X, e.Y)
	case *ir.Compare:
		list = append(list, e.X, e.Y)
	case *ir.Unary:
		list = append(list, e.X)
	case *ir.Convert:
		list = append(list, e.X)
	default:
		return nil, false
	}
	return list, true
}

// alike reports whether two nodes are the same, apart from their parts.
func alike(a, b ir.Expr) bool {
	switch a := a.(type) {
	case *ir.Const:
		return matches(b, func(b *ir.Const) bool { return *a == *b })
	case *ir.Var:
		return matches(b, func(b *ir.Var) bool { return a.Owner == b.Owner && a.Offset == b.Offset && a.Of == b.Of })
	case *ir.Element:
		return matches(b, func(b *ir.Element) bool { return a.Of == b.Of && a.Offset == b.Offset })
	case *ir.AddressOf:
		return matches(b, func(b *ir.AddressOf) bool { return alike(a.Place, b.Place) })
	case *ir.Binary:
		return matches(b, func(b *ir.Binary) bool { return a.Op == b.Op })
	case *ir.Unary:
		return matches(b, func(b *ir.Unary) bool { return a.Op == b.Op })
	case *ir.Convert:
		return matches(b, func(b *ir.Convert) bool { return a.To == b.To })
	}
	return a == b
}

func matches[Node ir.Expr](e ir.Expr, test func(Node) bool) bool {
	node, ok := e.(Node)
	return ok && test(node)
}

// same reports whether two expressions are written alike.
func same(a, b ir.Expr) bool {
	if !alike(a, b) {
		return false
	}
	these, _ := parts(a)
	those, _ := parts(b)
	return slices.EqualFunc(these, those, same)
}

func (v *vectorLoop) isTarget(e ir.Expr) bool {
	return slices.ContainsFunc(v.targets, func(target ir.Place) bool { return same(target, e) })
}

// varies reports whether a value may differ between turns.
func (v *vectorLoop) varies(e ir.Expr) bool {
	return same(e, v.counter) || v.isTarget(e) || v.partsVary(e)
}

// partsVary is varies for the address of a place.
func (v *vectorLoop) partsVary(e ir.Expr) bool {
	list, pure := parts(e)
	return !pure || slices.ContainsFunc(list, v.varies)
}

// isLinear reports whether an integer changes by the same amount in every turn.
func (v *vectorLoop) isLinear(e ir.Expr) bool {
	if same(e, v.counter) || !v.varies(e) {
		return true
	}
	switch e := e.(type) {
	case *ir.AddressOf:
		return v.hasLinearAddress(e.Place)
	case *ir.Binary:
		sum, multiple := e.Op == ir.Add || e.Op == ir.Sub, e.Op == ir.Mul && (!v.varies(e.X) || !v.varies(e.Y))
		return (sum || multiple) && v.isLinear(e.X) && v.isLinear(e.Y)
	case *ir.Unary:
		return e.Op == ir.Neg && v.isLinear(e.X)
	case *ir.Convert:
		return e.To == ir.Int64 && v.isLinear(e.X)
	}
	return false
}

func (v *vectorLoop) hasLinearAddress(place ir.Place) bool {
	e, ok := place.(*ir.Element)
	return !ok || v.isLinear(e.Base) && !v.varies(e.Limit) &&
		!slices.ContainsFunc(e.Subscripts, func(s ir.Subscript) bool {
			return !v.isLinear(s.Index) || v.varies(s.Low) || v.varies(s.High) || v.varies(s.Stride)
		})
}

// An access is a place that each turn reads or writes.
type access struct {
	place         ir.Place
	address       *operand[int64]
	size          int64
	moves, writes bool
}

// A stream is where an access is in the batch's first turn, and by how many bytes it moves in each.
type stream struct{ address, stride, size int64 }

// addAccess returns the index of the place's stream.
func (v *vectorLoop) addAccess(place ir.Place, writes bool) int {
	if v.refused = v.refused || !v.hasLinearAddress(place) || place.Type() == ir.Block; v.refused {
		return 0
	}
	v.addReads(place)
	moves := v.partsVary(place)
	if i := slices.IndexFunc(v.accesses, func(a access) bool { return !moves && same(a.place, place) }); i >= 0 {
		return i
	}
	v.accesses = append(v.accesses, access{place, v.c.address(place), int64(place.Type().Size()), moves, writes})
	return len(v.accesses) - 1
}

// addReads adds the places that the parts of a node read.
func (v *vectorLoop) addReads(e ir.Expr) {
	list, _ := parts(e)
	for _, part := range list {
		v.addRead(part)
	}
}

func (v *vectorLoop) addRead(e ir.Expr) {
	if place, ok := e.(ir.Place); ok {
		v.addAccess(place, false)
	} else {
		v.addReads(e)
	}
}

// locate finds the streams. A linear subscript that is within bounds in the first and last turns is so in all.
func (v *vectorLoop) locate(s *strip, count int64) {
	counter := v.accesses[0].address.get(s.frame)
	setTurn := func(turn int64) {
		if i := s.first + turn*s.step; v.counter.Of == ir.Int32 {
			*At[int32](counter) = int32(i)
		} else {
			*At[int64](counter) = i
		}
	}
	setTurn(0)
	for i := range v.accesses {
		s.streams[i].address = v.accesses[i].address.get(s.frame)
	}
	setTurn(count - 1)
	for i := range v.accesses {
		a, at, reach := &v.accesses[i], &s.streams[i], int64(0)
		if at.size = a.size; a.moves {
			reach = a.address.get(s.frame) - at.address
		}
		if reach != at.stride*(count-1) { // the last batch's stride usually spares the division
			at.stride = reach / (count - 1)
		}
		s.spans[i] = span{at.address + min(reach, 0), at.address + max(reach, 0) + at.size}
	}
}

// A span is the addresses between which a stream stays.
type span struct{ start, end int64 }

// home returns the bytes of a frame, or of static memory, to which a place keeps whatever its subscripts are.
// An element whose base is the address of a variable lies within that variable.
func home(place ir.Place) (owner *ir.Routine, bytes span, known bool) {
	e, isElement := place.(*ir.Element)
	if !isElement {
		v := place.(*ir.Var)
		return v.Owner, span{int64(v.Offset), int64(v.Offset + v.Of.Size())}, true
	}
	base, isFixed := e.Base.(*ir.AddressOf)
	if !isFixed {
		return nil, span{}, false
	}
	if array, ok := base.Place.(*ir.Var); ok && array.Bytes > 0 {
		return array.Owner, span{int64(array.Offset), int64(array.Offset + array.Bytes)}, true
	}
	return nil, span{}, false
}

func (a span) overlaps(b span) bool { return a.start < b.end && b.start < a.end }

// findRivals lists the pairs of accesses that only the run can tell apart.
func (v *vectorLoop) findRivals() {
	for j, later := range v.accesses {
		for i, earlier := range v.accesses[:j] {
			owner, bytes, known := home(earlier.place)
			otherOwner, otherBytes, alsoKnown := home(later.place)
			apart := known && alsoKnown && (owner != otherOwner || !bytes.overlaps(otherBytes))
			if (earlier.writes || later.writes) && !apart {
				v.rivals = append(v.rivals, [2]int{i, j})
			}
		}
	}
}

// independent reports whether each access may be done for a whole strip before the next one.
func (v *vectorLoop) independent(s *strip) bool {
	for _, pair := range v.rivals {
		if i, j := pair[0], pair[1]; s.spans[i].overlaps(s.spans[j]) && !s.streams[i].mayPrecede(s.streams[j]) {
			return false
		}
	}
	return true
}

// mayPrecede reports whether a strip of a's accesses can all come before b's, which follow them within a turn.
func (a stream) mayPrecede(b stream) bool {
	if a == b {
		return a.stride != 0
	}
	period, distance := max(a.stride, -a.stride, b.stride, -b.stride), a.address-b.address
	if period == 0 || a.stride%period != 0 || b.stride%period != 0 {
		return false
	}
	phase := (distance%period + period) % period
	if phase >= b.size && phase+a.size <= period {
		return true // they interleave, as two rows of a column-major array do
	}
	if phase != 0 || a.stride != b.stride || a.size != b.size {
		return false
	}
	lead := distance / a.stride // so many turns later, b is where a was
	return lead >= 0 || lead <= -stripTurns
}
