package pfortran

import "fmt"

// An ArraySection is a section in any number of dimensions, such as A(1:N:2, M:1:-1). Its elements are in column-major
// order: the first axis runs fastest. With no axes it is the one element Values[First].
type ArraySection[T any] struct {
	Values []T
	// First is the index of the first element.
	First int
	Axes  []Axis
}

// An Axis is Count elements that lie Stride apart. The stride may be negative.
type Axis struct{ Count, Stride int }

// Whole returns all the values as a section.
func Whole[T any](values []T) ArraySection[T] {
	return ArraySection[T]{Values: values, Axes: []Axis{{len(values), 1}}}
}

// Count returns the number of elements.
func (s ArraySection[T]) Count() int {
	count := 1
	for _, axis := range s.Axes {
		count *= max(axis.Count, 0)
	}
	return count
}

// Check says whether every element lies within Values.
func (s ArraySection[T]) Check() error {
	low, high := s.First, s.First
	for _, axis := range s.Axes {
		reach := (axis.Count - 1) * axis.Stride
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	if s.Count() > 0 && (low < 0 || high >= len(s.Values)) {
		return fmt.Errorf("a section that reaches from %d to %d does not fit in %d values", low, high, len(s.Values))
	}
	return nil
}

// Pack appends the elements to the buffer.
func (s ArraySection[T]) Pack(buffer []T) []T {
	last := len(s.Axes) - 1
	switch {
	case last < 0:
		return append(buffer, s.Values[s.First])
	case s.Count() == 0:
	case last == 0 && s.Axes[0].Stride == 1:
		return append(buffer, s.Values[s.First:][:s.Axes[0].Count]...)
	case last == 0:
		for i := range s.Axes[0].Count {
			buffer = append(buffer, s.Values[s.First+i*s.Axes[0].Stride])
		}
	default:
		for i := range s.Axes[last].Count {
			buffer = s.slice(i).Pack(buffer)
		}
	}
	return buffer
}

// Unpack stores the first Count values in the elements.
func (s ArraySection[T]) Unpack(values []T) {
	last := len(s.Axes) - 1
	switch {
	case last < 0:
		s.Values[s.First] = values[0]
	case s.Count() == 0:
	case last == 0 && s.Axes[0].Stride == 1:
		copy(s.Values[s.First:], values[:s.Axes[0].Count])
	case last == 0:
		for i, value := range values[:s.Axes[0].Count] {
			s.Values[s.First+i*s.Axes[0].Stride] = value
		}
	default:
		size := s.Count() / s.Axes[last].Count
		for i := range s.Axes[last].Count {
			s.slice(i).Unpack(values[i*size:])
		}
	}
}

// slice fixes the last axis at its element i.
func (s ArraySection[T]) slice(i int) ArraySection[T] {
	last := len(s.Axes) - 1
	return ArraySection[T]{s.Values, s.First + i*s.Axes[last].Stride, s.Axes[:last]}
}
