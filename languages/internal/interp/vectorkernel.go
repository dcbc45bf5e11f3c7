package interp

import (
	"math"
	"unsafe"
)

// A kernel applies one operation to n values at each of up to three addresses. Each operation has a loop of its own,
// since a call for each value would take several times as long.
type kernel func(n int, into, first, second, third int64)

// errStrip ends a strip in which some turn may be an error. The executor finds out which.
var errStrip = new(Fault)

func values[T number](address int64, n int) []T { return unsafe.Slice(At[T](address), n) }

func addAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] + y[i]
	}
}

func subtractAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] - y[i]
	}
}

func multiplyAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] * y[i]
	}
}

func minAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = min(x[i], y[i])
	}
}

func maxAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = max(x[i], y[i])
	}
}

func divideAll[T float](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] / y[i]
	}
}

func andAll[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] & y[i]
	}
}

func orAll[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] | y[i]
	}
}

func xorAll[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = x[i] ^ y[i]
	}
}

func addAllChecked[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = checkedSum(x[i], y[i])
	}
}

func subtractAllChecked[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = checkedDifference(x[i], y[i])
	}
}

func multiplyAllChecked[T integer](n int, into, first, second, _ int64) {
	z, x, y := values[T](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		a, b := int64(x[i]), int64(y[i])
		if z[i] = T(a * b); int64(int32(a)) != a || int64(int32(b)) != b || int64(z[i]) != a*b {
			z[i] = longProduct(T(a), T(b), 0)
		}
	}
}

func checkedSum[T integer](a, b T) T {
	if sum := a + b; (a^sum)&(b^sum) >= 0 {
		return sum
	}
	panic(errStrip)
}

func checkedDifference[T integer](a, b T) T {
	if difference := a - b; (a^b)&(a^difference) >= 0 {
		return difference
	}
	panic(errStrip)
}

func equalAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[int32](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = truth(x[i] == y[i])
	}
}

func unequalAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[int32](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = truth(x[i] != y[i])
	}
}

func lessAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[int32](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = truth(x[i] < y[i])
	}
}

func atMostAll[T number](n int, into, first, second, _ int64) {
	z, x, y := values[int32](into, n), values[T](first, n), values[T](second, n)
	for i := range z {
		z[i] = truth(x[i] <= y[i])
	}
}

func truth(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

// The conversions below round the product, as the executor does, where Go could otherwise fuse it with the sum.

func addProducts[T float](n int, into, first, second, third int64) {
	z, w, x, y := values[T](into, n), values[T](first, n), values[T](second, n), values[T](third, n)
	for i := range z {
		z[i] = w[i] + T(x[i]*y[i]) //nolint:unconvert // It rounds.
	}
}

func subtractProducts[T float](n int, into, first, second, third int64) {
	z, w, x, y := values[T](into, n), values[T](first, n), values[T](second, n), values[T](third, n)
	for i := range z {
		z[i] = w[i] - T(x[i]*y[i]) //nolint:unconvert // It rounds.
	}
}

func addSums[T float](n int, into, first, second, third int64) {
	z, w, x, y := values[T](into, n), values[T](first, n), values[T](second, n), values[T](third, n)
	for i := range z {
		z[i] = w[i] + (x[i] + y[i])
	}
}

func negateAll[T number](n int, into, first, _, _ int64) {
	z, x := values[T](into, n), values[T](first, n)
	for i := range z {
		z[i] = -x[i]
	}
}

func squareAll[T number](n int, into, first, _, _ int64) {
	z, x := values[T](into, n), values[T](first, n)
	for i := range z {
		z[i] = x[i] * x[i]
	}
}

func absAll[T float](n int, into, first, _, _ int64) {
	z, x := values[T](into, n), values[T](first, n)
	for i := range z {
		z[i] = T(math.Abs(float64(x[i])))
	}
}

func rootAll[T float](n int, into, first, _, _ int64) {
	z, x := values[T](into, n), values[T](first, n)
	for i := range z {
		z[i] = T(math.Sqrt(float64(x[i])))
	}
}

func convertAll[To, T number](n int, into, first, _, _ int64) {
	z, x := values[To](into, n), values[T](first, n)
	for i := range z {
		z[i] = To(x[i])
	}
}

func spreadAll[T number](n int, into, first, _, _ int64) {
	const start = 16 // values, after which copying is faster
	z, x := values[T](into, n), *At[T](first)
	for i := range z[:min(n, start)] {
		z[i] = x
	}
	for filled := start; filled < n; filled *= 2 {
		copy(z[filled:], z[:filled])
	}
}

func mustBeFinite[T float](address int64, n int) {
	for _, x := range values[T](address, n) {
		if x-x != 0 {
			panic(errStrip)
		}
	}
}

// A fold reduces n values into the one at an address, in their order.
type fold func(into, from int64, n int)

func foldSum[T number](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		result += x
	}
	*At[T](into) = result
}

func foldDifference[T number](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		result -= x
	}
	*At[T](into) = result
}

func foldProduct[T number](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		result *= x
	}
	*At[T](into) = result
}

func foldSumChecked[T integer](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		result = checkedSum(result, x)
	}
	*At[T](into) = result
}

// foldMin skips min where it can, which is slow for reals since it attends to NaN and to the sign of 0.
func foldMin[T number](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		if x > result {
			continue
		}
		result = min(result, x)
	}
	*At[T](into) = result
}

func foldMax[T number](into, from int64, n int) {
	result := *At[T](into)
	for _, x := range values[T](from, n) {
		if x < result {
			continue
		}
		result = max(result, x)
	}
	*At[T](into) = result
}
