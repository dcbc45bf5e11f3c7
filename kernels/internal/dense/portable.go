package dense

import "math"

const portableTileCols = 8

// portable returns the loops in plain Go: the fallback, and the twin that tests the assembly.
func portable() *loops {
	return &loops{
		name: "portable", tileCols: portableTileCols,
		dot: dotGo, axpy: axpyGo, addInts: addGo[int64],
		scale: scaleGo, swap: swapGo, maxAbs: maxAbsGo,
		combine: combineGo, tiles: tilesGo, transpose4: transpose4Go,
	}
}

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo(y, x []float64, a float64) {
	for i, v := range x[:len(y)] {
		y[i] += a * v
	}
}

func addGo[T float64 | int64](dst, src []T) {
	for i, v := range src[:len(dst)] {
		dst[i] += v
	}
}

func scaleGo(x []float64, a float64) {
	for i := range x {
		x[i] *= a
	}
}

func swapGo(x, y []float64) {
	for i, v := range y[:len(x)] {
		x[i], y[i] = v, x[i]
	}
}

func maxAbsGo(x []float64) float64 {
	greatest := 0.0
	for _, v := range x {
		if v = math.Abs(v); v > greatest {
			greatest = v
		}
	}
	return greatest
}

func combineGo(y, c, x []float64, k, inc, stride int) {
	for i := range k {
		axpyGo(y, x[i*stride:], -c[i*inc])
	}
}

func tilesGo(c, a, b []float64, k, count, stride int) {
	for t := range count {
		strip := b[t*k*portableTileCols:]
		for i := range tileRows {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for d := range k {
				v, w := a[d*tileRows+i], (*[portableTileCols]float64)(strip[d*portableTileCols:])
				s0, s1, s2, s3 = s0+v*w[0], s1+v*w[1], s2+v*w[2], s3+v*w[3]
				s4, s5, s6, s7 = s4+v*w[4], s5+v*w[5], s6+v*w[6], s7+v*w[7]
			}
			row := c[i*stride+t*portableTileCols:]
			for j, s := range [...]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
				row[j] -= s
			}
		}
	}
}

func transpose4Go(dst, src []float64, cols, dstStride, srcStride int) {
	r0, r1, r2, r3 := src[:cols], src[srcStride:][:cols], src[2*srcStride:][:cols], src[3*srcStride:][:cols]
	for j := range r0 {
		*(*[4]float64)(dst[j*dstStride:]) = [4]float64{r0[j], r1[j], r2[j], r3[j]}
	}
}
