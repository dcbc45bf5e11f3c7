package interp

import (
	"slices"

	"github.com/gongbench/gong/languages/internal/ir"
)

// A scalarTarget is a place that every turn assigns. Unless it is a reduction's, values has what each turn
// gave it last.
type scalarTarget struct {
	place   ir.Place
	reduced bool
	values  buffer
}

// latest returns the last assignment so far to a scalar, or nil.
func (v *vectorLoop) latest(place ir.Expr) *scalarTarget {
	for i := range slices.Backward(v.scalars) {
		if same(v.scalars[i].place, place) {
			return &v.scalars[i]
		}
	}
	return nil
}

// assignment compiles one that all turns make, or if it is guarded only the active ones.
func (v *vectorLoop) assignment(s *ir.Assign, guarded bool) {
	if v.partsVary(s.To) {
		v.store(s, guarded)
		return
	}
	earlier := v.latest(s.To)
	if operation, ok := s.Value.(*ir.Binary); ok && earlier == nil {
		switch {
		case same(operation.X, s.To):
			v.reduction(s.To, operation.Op, operation.Y, guarded)
			return
		case same(operation.Y, s.To) && operation.Op != ir.Sub:
			v.reduction(s.To, operation.Op, operation.X, guarded)
			return
		}
	}
	v.refused = v.refused || guarded || earlier != nil && earlier.reduced
	all, old, check := v.snapshot(s.Value), v.newBuffer(), v.finiteCheck(s.To.Type())
	target := v.addAccess(s.To, true)
	v.scalars = append(v.scalars, scalarTarget{place: s.To, values: all})
	v.steps = append(v.steps, func(s *strip) {
		to := s.streams[target]
		check(s.at(all), s.n)
		s.remember(to, old, 1)
		transfer(to, packed(s.at(all)+int64(s.n-1)*to.size, to.size), 1)
	})
}

func (v *vectorLoop) store(s *ir.Assign, guarded bool) {
	value, own, old, check := v.column(s.Value), v.newBuffer(), v.newBuffer(), v.finiteCheck(s.To.Type())
	target := v.addAccess(s.To, true)
	step := len(v.steps)
	v.steps = append(v.steps, func(s *strip) {
		to, into := s.stream(target), s.at(own)
		if !v.fallible && !guarded && to.stride == to.size {
			into = to.address
		}
		from := value(s, into)
		if check(from, s.n); v.fallible && step < len(v.steps)-1 {
			s.remember(to, old, s.n)
		}
		if guarded {
			scatter(to, from, s.active)
		} else if from != to.address || to.stride != to.size {
			transfer(to, packed(from, to.size), s.n)
		}
	})
}

func (v *vectorLoop) reduction(place ir.Place, op ir.Op, operand ir.Expr, guarded bool) {
	fold := kernelsOf(place.Type()).reduction(op, v.c.Program.Checked)
	v.refused = v.refused || fold == nil
	value, own, chosen, old := v.column(operand), v.newBuffer(), v.newBuffer(), v.newBuffer()
	target, check := v.addAccess(place, true), v.finiteCheck(place.Type())
	v.scalars = append(v.scalars, scalarTarget{place: place, reduced: true})
	v.steps = append(v.steps, func(s *strip) {
		to, from, n := s.streams[target], value(s, s.at(own)), s.n
		if guarded {
			compress(packed(s.at(chosen), to.size), from, s.active)
			from, n = s.at(chosen), len(s.active)
		}
		s.remember(to, old, 1)
		fold(to.address, from, n)
		check(to.address, 1)
	})
}

// stream returns an access's stream from the strip's first turn on.
func (s *strip) stream(access int) stream {
	at := s.streams[access]
	at.address += s.done * at.stride
	return at
}

// overwritten is what a strip has replaced in the program's memory.
type overwritten struct {
	place, saved stream
	n            int
}

func (s *strip) remember(place stream, in buffer, n int) {
	saved := packed(s.at(in), place.size)
	transfer(saved, place, n)
	s.undo = append(s.undo, overwritten{place, saved, n})
}

func (s *strip) takeBack() {
	for _, o := range slices.Backward(s.undo) {
		transfer(o.place, o.saved, o.n)
	}
}

func packed(address, size int64) stream { return stream{address, size, size} }

// transfer copies n values.
func transfer(to, from stream, n int) {
	switch {
	case to.stride == to.size && from.stride == to.size:
		copy(Bytes(to.address, n*int(to.size)), Bytes(from.address, n*int(to.size)))
	case to.size == 8:
		transferEach[int64](to, from, n)
	case to.size == 4:
		transferEach[int32](to, from, n)
	default:
		transferEach[uint8](to, from, n)
	}
}

func transferEach[T integer](to, from stream, n int) {
	for range n {
		*At[T](to.address) = *At[T](from.address)
		to.address, from.address = to.address+to.stride, from.address+from.stride
	}
}

// scatter stores the values of the active turns.
func scatter(to stream, from int64, active []int32) {
	for _, turn := range active {
		copyValue(to.address+int64(turn)*to.stride, from+int64(turn)*to.size, to.size)
	}
}

// compress packs the values of the active turns.
func compress(to stream, from int64, active []int32) {
	for i, turn := range active {
		copyValue(to.address+int64(i)*to.size, from+int64(turn)*to.size, to.size)
	}
}

func copyValue(to, from, size int64) {
	switch size {
	case 8:
		*At[int64](to) = *At[int64](from)
	case 4:
		*At[int32](to) = *At[int32](from)
	default:
		*At[uint8](to) = *At[uint8](from)
	}
}
