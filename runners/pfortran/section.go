package pfortran

import "fmt"

// A Section is Count values that lie Stride apart from the start of Values, such as C(J,1:N) in a matrix.
type Section[T any] struct {
	Values        []T
	Count, Stride int
}

// CopySection is Copy for sections.
func CopySection[T any](f *Process, a, b Section[T], from int) {
	f.begin(broadcast, 0, from, f.caller())
	packed := scratch[T](f, a.checkedCount(f))
	var source []T
	if f.myProc == from {
		source = b.pack(f)
	}
	copyFrom(f, packed, source, from)
	a.unpack(packed)
}

// AssignSection is Assign for sections.
func AssignSection[T any](f *Process, a Section[T], to int, b Section[T], from int) int {
	f.begin(assign, to, from, f.caller())
	var packed, source []T
	if f.myProc == to {
		packed = scratch[T](f, a.checkedCount(f))
	}
	if f.myProc == from {
		source = b.pack(f)
	}
	stored := move(f, packed, to, source, from)
	a.unpack(packed[:stored])
	return stored
}

func (s Section[T]) checkedCount(f *Process) int {
	if s.Count < 0 || s.Count > 0 && (s.Stride < 1 || (s.Count-1)*s.Stride >= len(s.Values)) {
		f.Abort(fmt.Errorf("a section of %d values at stride %d does not fit in %d", s.Count, s.Stride, len(s.Values)))
	}
	return s.Count
}

func (s Section[T]) pack(f *Process) []T {
	packed := scratch[T](f, s.checkedCount(f))
	for i := range packed {
		packed[i] = s.Values[i*s.Stride]
	}
	return packed
}

func (s Section[T]) unpack(packed []T) {
	for i, value := range packed {
		s.Values[i*s.Stride] = value
	}
}
