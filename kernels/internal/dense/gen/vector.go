package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width holds the instructions for a whole vector, or for a single word.
type width struct {
	lanes    int
	vector   func() reg.VecVirtual
	register func(reg.VecVirtual) Op
	move     func(from, to Op)
	multiply func(...Op)
	fma      func(...Op)
	fnma     func(...Op)
}

var single = width{1, YMM, func(v reg.VecVirtual) Op { return v.AsX() },
	func(from, to Op) { VMOVSD(from, to) }, VMULSD, VFMADD231SD, VFNMADD231SD}

func (set isa) packed() width {
	return width{set.lanes, set.vector, func(v reg.VecVirtual) Op { return v },
		func(from, to Op) { VMOVUPD(from, to) }, VMULPD, VFMADD231PD, VFNMADD231PD}
}

func (w width) load(from Mem) Op {
	r := w.register(w.vector())
	w.move(from, r)
	return r
}

// elementwise covers n words, and calls body with each vector's or word's offset.
func (set isa) elementwise(n reg.Register, pointers []reg.Register, body func(w width, i int)) {
	while(n, 4*set.lanes, pointers, func() {
		for i := range 4 {
			body(set.packed(), i*set.lanes)
		}
	})
	while(n, set.lanes, pointers, func() { body(set.packed(), 0) })
	while(n, 1, pointers, func() { body(single, 0) })
	finish()
}

func (set isa) broadcast(parameter string) reg.VecVirtual {
	v := set.vector()
	VBROADCASTSD(Load(Param(parameter), XMM()), v)
	return v
}

func axpy(set isa) {
	function("axpy"+set.name, "func(y, x []float64, a float64)")
	y, x, a := base("y"), base("x"), set.broadcast("a")
	set.elementwise(length("y"), []reg.Register{y, x}, func(w width, i int) {
		v := w.load(word(y, i))
		w.fma(word(x, i), w.register(a), v)
		w.move(v, word(y, i))
	})
}

func addInts(set isa) {
	function("addInts"+set.name, "func(dst, src []int64)")
	dst, src := base("dst"), base("src")
	set.elementwise(length("dst"), []reg.Register{dst, src}, func(w width, i int) {
		v := w.load(word(dst, i))
		VPADDQ(w.load(word(src, i)), v, v)
		w.move(v, word(dst, i))
	})
}

func scale(set isa) {
	function("scale"+set.name, "func(x []float64, a float64)")
	x, a := base("x"), set.broadcast("a")
	set.elementwise(length("x"), []reg.Register{x}, func(w width, i int) {
		v := w.register(w.vector())
		w.multiply(word(x, i), w.register(a), v)
		w.move(v, word(x, i))
	})
}

func swap(set isa) {
	function("swap"+set.name, "func(x, y []float64)")
	x, y := base("x"), base("y")
	set.elementwise(length("x"), []reg.Register{x, y}, func(w width, i int) {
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

func maxAbs(set isa) {
	function("maxAbs"+set.name, "func(x []float64) float64")
	x, n := base("x"), length("x")
	pointers, greatest, magnitude := []reg.Register{x}, set.zeros(4), set.vector()
	allButSign := GP64()
	MOVQ(U64(1<<63-1), allButSign)
	VMOVQ(allButSign, magnitude.AsX())
	VBROADCASTSD(magnitude.AsX(), magnitude)
	include := func(w width, i int) {
		v := w.load(word(x, set.lanes*i))
		VANDPD(w.register(magnitude), v, v)
		VMAXPD(w.register(greatest[i]), v, w.register(greatest[i]))
	}
	while(n, 4*set.lanes, pointers, func() {
		for i := range greatest {
			include(set.packed(), i)
		}
	})
	foldVectors(greatest, VMAXPD)
	while(n, set.lanes, pointers, func() { include(set.packed(), 0) })
	set.foldLanes(greatest[0], VMAXPD)
	while(n, 1, pointers, func() { include(single, 0) })
	VZEROUPPER()
	Store(greatest[0].AsX(), ReturnIndex(0))
	RET()
}
