// Package dense is the fast local arithmetic of the kernels: vector operations, a packed matrix
// product and a triangular solve.
//
// The inner loops exist in AVX2, AVX-512 and NEON assembly and in portable Go; the best set that
// the processor offers is chosen once, at start. Results depend on that set and on the operands'
// values, never on their addresses, so runs on one machine repeat bit for bit.
package dense

//go:generate go run -C gen . -out ../loops_amd64.s -stubs ../stubs_amd64.go -pkg dense

// tileRows is the height of the tile of a product that every micro-kernel keeps in registers.
const tileRows = 6

// loops is one instruction set's inner loops. They check no lengths: the first slice sets the size.
type loops struct {
	name     string
	tileCols int

	dot     func(x, y []float64) float64
	axpy    func(y, x []float64, a float64)
	addInts func(dst, src []int64)
	scale   func(x []float64, a float64)
	swap    func(x, y []float64)
	maxAbs  func(x []float64) float64

	// combine subtracts c[i·inc]·x[i·stride:] from y, for each i < k. It needs k ≥ 1.
	combine func(y, c, x []float64, k, inc, stride int)
	// tiles subtracts, from count tiles side by side in c, the product of one packed strip of a and
	// count packed strips of b, each k deep. It needs k ≥ 1 and count ≥ 1.
	tiles func(c, a, b []float64, k, count, stride int)
	// transpose4 turns four rows of src into four columns of dst. It needs cols to be a positive
	// multiple of four.
	transpose4 func(dst, src []float64, cols, dstStride, srcStride int)
}

// best is the fastest set that this processor runs.
var best = available()[0]
