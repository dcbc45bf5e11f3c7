package dense

import "math"

// Dot returns Σ x[i]·y[i]. It panics if y is shorter than x.
func Dot(x, y []float64) float64 { return best.dot(x, prefix(y, len(x))) }

// Axpy adds a·x to y. It panics if y is shorter than x.
func Axpy(a float64, x, y []float64) { best.axpy(prefix(y, len(x)), x, a) }

// AddInts adds src to dst. It panics if dst is shorter than src.
func AddInts(dst, src []int64) { best.addInts(prefix(dst, len(src)), src) }

// Scale multiplies x by a.
func Scale(a float64, x []float64) { best.scale(x, a) }

// Swap exchanges the elements of x and y. It panics if y is shorter than x.
func Swap(x, y []float64) { best.swap(x, prefix(y, len(x))) }

// ArgMaxAbs returns the index of the first element of greatest magnitude, or -1 if x is empty.
// With a NaN in x it returns some valid index.
func ArgMaxAbs(x []float64) int { return best.argMaxAbs(x) }

func (l *loops) argMaxAbs(x []float64) int {
	// Vector code finds the winning chunk; only that one is searched element by element.
	const chunk = 64
	if len(x) == 0 {
		return -1
	}
	start, greatest := 0, -1.0
	for i := 0; i < len(x); i += chunk {
		if v := l.maxAbs(x[i:min(i+chunk, len(x))]); v > greatest {
			start, greatest = i, v
		}
	}
	for i, v := range x[start:] {
		if math.Abs(v) == greatest {
			return start + i
		}
	}
	return start
}

// prefix returns x[:n], but panics beyond the length of x, not only beyond its capacity.
func prefix[T float64 | int64](x []T, n int) []T { return x[:len(x):len(x)][:n] }
