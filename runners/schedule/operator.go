package schedule

import (
	"cmp"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// An Operator reduces from into into, element by element, and charges its work to the meter.
// It must be commutative, and need not be associative: the order depends only on the algorithm and the team's size.
type Operator[T any] func(meter transport.Meter, into, from []T)

// A Number is what Sum and Product reduce.
type Number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64 | ~complex64 | ~complex128
}

// Each makes an Operator of a commutative function of two values, at one operation an element.
func Each[T any](combine func(a, b T) T) Operator[T] {
	return func(meter transport.Meter, into, from []T) {
		for i, value := range from {
			into[i] = combine(into[i], value)
		}
		charge(meter, from)
	}
}

// Sum is the Operator that adds.
func Sum[T Number](meter transport.Meter, into, from []T) {
	for i, value := range from {
		into[i] += value
	}
	charge(meter, from)
}

// Product is the Operator that multiplies.
func Product[T Number](meter transport.Meter, into, from []T) {
	Each(func(a, b T) T { return a * b })(meter, into, from)
}

// Max is the Operator that keeps the greater.
func Max[T cmp.Ordered](meter transport.Meter, into, from []T) {
	Each(func(a, b T) T { return max(a, b) })(meter, into, from)
}

// Min is the Operator that keeps the lesser.
func Min[T cmp.Ordered](meter transport.Meter, into, from []T) {
	Each(func(a, b T) T { return min(a, b) })(meter, into, from)
}

func charge[T any](meter transport.Meter, values []T) {
	meter.Charge(models.Work{Step: "combine", Operations: float64(len(values)),
		Bytes: float64(2 * len(transport.Bytes(values)))})
}
