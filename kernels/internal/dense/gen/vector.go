package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width holds the instructions for a whole AVX2 vector, or for a single word.
type width struct {
	lanes    int
	register func(reg.VecVirtual) Op
	move     func(from, to Op)
	multiply func(...Op)
	fma      func(...Op)
	fnma     func(...Op)
}

var (
	packed = width{4, func(v reg.VecVirtual) Op { return v },
		func(from, to Op) { VMOVUPD(from, to) }, VMULPD, VFMADD231PD, VFNMADD231PD}
	single = width{1, func(v reg.VecVirtual) Op { return v.AsX() },
		func(from, to Op) { VMOVSD(from, to) }, VMULSD, VFMADD231SD, VFNMADD231SD}
)

func (w width) load(from Mem) Op {
	r := w.register(YMM())
	w.move(from, r)
	return r
}

// elementwise covers n words, and calls body with each vector's or word's offset.
func elementwise(n reg.Register, pointers []reg.Register, body func(w width, i int)) {
	while(n, 16, pointers, func() {
		for i := 0; i < 16; i += 4 {
			body(packed, i)
		}
	})
	while(n, 4, pointers, func() { body(packed, 0) })
	while(n, 1, pointers, func() { body(single, 0) })
	finish()
}

func broadcast(parameter string) reg.VecVirtual {
	v := YMM()
	VBROADCASTSD(Load(Param(parameter), XMM()), v)
	return v
}

func axpy() {
	function("axpyAVX2", "func(y, x []float64, a float64)")
	y, x, a := base("y"), base("x"), broadcast("a")
	elementwise(length("y"), []reg.Register{y, x}, func(w width, i int) {
		v := w.load(word(y, i))
		w.fma(word(x, i), w.register(a), v)
		w.move(v, word(y, i))
	})
}

func addInts() {
	function("addIntsAVX2", "func(dst, src []int64)")
	dst, src := base("dst"), base("src")
	elementwise(length("dst"), []reg.Register{dst, src}, func(w width, i int) {
		v := w.load(word(dst, i))
		VPADDQ(w.load(word(src, i)), v, v)
		w.move(v, word(dst, i))
	})
}

func scale() {
	function("scaleAVX2", "func(x []float64, a float64)")
	x, a := base("x"), broadcast("a")
	elementwise(length("x"), []reg.Register{x}, func(w width, i int) {
		v := w.register(YMM())
		w.multiply(word(x, i), w.register(a), v)
		w.move(v, word(x, i))
	})
}

func swap() {
	function("swapAVX2", "func(x, y []float64)")
	x, y := base("x"), base("y")
	elementwise(length("x"), []reg.Register{x, y}, func(w width, i int) {
		u, v := w.load(word(x, i)), w.load(word(y, i))
		w.move(u, word(y, i))
		w.move(v, word(x, i))
	})
}

// foldVectors combines the vectors, a power of two of them, into the first.
func foldVectors(vectors []reg.VecVirtual, op func(...Op)) {
	for half := len(vectors) / 2; half > 0; half /= 2 {
		for i := range half {
			op(vectors[i+half], vectors[i], vectors[i])
		}
	}
}

// foldLanes combines the lanes of v into its lowest.
func (set isa) foldLanes(v reg.VecVirtual, op func(...Op)) {
	upper := set.vector()
	if set.lanes == 8 {
		VEXTRACTF64X4(U8(1), v, upper.AsY())
		op(upper.AsY(), v.AsY(), v.AsY())
	}
	VEXTRACTF128(U8(1), v.AsY(), upper.AsX())
	op(upper.AsX(), v.AsX(), v.AsX())
	VUNPCKHPD(v.AsX(), v.AsX(), upper.AsX())
	op(upper.AsX(), v.AsX(), v.AsX())
}

func dot(set isa) {
	function("dot"+set.name, "func(x, y []float64) float64")
	x, y, n := base("x"), base("y"), length("x")
	pointers, sums := []reg.Register{x, y}, set.zeros(8)
	accumulate := func(sums []reg.VecVirtual) {
		while(n, len(sums)*set.lanes, pointers, func() {
			for i, sum := range sums {
				v := set.vector()
				VMOVUPD(word(x, i*set.lanes), v)
				VFMADD231PD(word(y, i*set.lanes), v, sum)
			}
		})
	}
	accumulate(sums)
	foldVectors(sums, VADDPD)
	accumulate(sums[:1])
	set.foldLanes(sums[0], VADDPD)
	while(n, 1, pointers, func() { VFMADD231SD(word(y, 0), single.load(word(x, 0)), sums[0].AsX()) })
	VZEROUPPER()
	Store(sums[0].AsX(), ReturnIndex(0))
	RET()
}

func maxAbs() {
	function("maxAbsAVX2", "func(x []float64) float64")
	x, n := base("x"), length("x")
	pointers, greatest, magnitude := []reg.Register{x}, avx2.zeros(4), avx2.zeros(1)[0]
	VPCMPEQQ(magnitude, magnitude, magnitude)
	VPSRLQ(U8(1), magnitude, magnitude)
	include := func(w width, i int) {
		v := w.load(word(x, 4*i))
		VANDPD(w.register(magnitude), v, v)
		VMAXPD(w.register(greatest[i]), v, w.register(greatest[i]))
	}
	while(n, 16, pointers, func() {
		for i := range greatest {
			include(packed, i)
		}
	})
	foldVectors(greatest, VMAXPD)
	while(n, 4, pointers, func() { include(packed, 0) })
	avx2.foldLanes(greatest[0], VMAXPD)
	while(n, 1, pointers, func() { include(single, 0) })
	VZEROUPPER()
	Store(greatest[0].AsX(), ReturnIndex(0))
	RET()
}
