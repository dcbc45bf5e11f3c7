package dense

// available lists the loops that this processor runs, fastest first. Every arm64 has NEON.
func available() []*loops {
	neon := portable()
	neon.name, neon.tileCols = "neon", 8
	neon.dot, neon.axpy, neon.combine, neon.tiles = dotNEON, axpyNEON, combineNEON, tilesNEON
	return []*loops{neon, portable()}
}

//go:noescape
func dotNEON(x, y []float64) float64

//go:noescape
func axpyNEON(y, x []float64, a float64)

//go:noescape
func combineNEON(y, c, x []float64, k, inc, stride int)

//go:noescape
func tilesNEON(c, a, b []float64, k, count, stride int)
