package dense

// available lists the loops that this processor runs, fastest first. Every arm64 has NEON.
func available() []*loops {
	neon := loops{
		name: "neon", tileCols: 8,
		dot: dotNEON, axpy: axpyNEON, addInts: addIntsNEON,
		scale: scaleNEON, swap: swapNEON, maxAbs: maxAbsNEON,
		combine: combineNEON, tiles: tilesNEON, transpose4: transpose4NEON,
	}
	return []*loops{&neon, portable()}
}

//go:noescape
func addIntsNEON(dst, src []int64)

//go:noescape
func scaleNEON(x []float64, a float64)

//go:noescape
func swapNEON(x, y []float64)

//go:noescape
func maxAbsNEON(x []float64) float64

//go:noescape
func transpose4NEON(dst, src []float64, cols, dstStride, srcStride int)

//go:noescape
func dotNEON(x, y []float64) float64

//go:noescape
func axpyNEON(y, x []float64, a float64)

//go:noescape
func combineNEON(y, c, x []float64, k, inc, stride int)

//go:noescape
func tilesNEON(c, a, b []float64, k, count, stride int)
