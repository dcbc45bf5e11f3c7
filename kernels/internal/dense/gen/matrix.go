package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

func copyOf(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// tiles is the micro-kernel of the matrix product.
func tiles(set isa) {
	function("tiles"+set.name, "func(c, a, b []float64, k, count, stride int)")
	c, b, count, stride := base("c"), base("b"), Load(Param("count"), GP64()), inBytes("stride")
	cols := set.tileVectors * set.lanes

	Label("tile")
	Comment("The tile is needed only at the end: fetch it meanwhile.")
	row := copyOf(c)
	for range tileRows {
		for j := 0; j < cols; j += 8 {
			PREFETCHT0(word(row, j+7))
		}
		ADDQ(stride, row)
	}
	sums := set.zeros(tileRows * set.tileVectors)
	a, k := base("a"), Load(Param("k"), GP64())
	for _, unroll := range []int{4, 1} {
		while(k, unroll, nil, func() {
			for d := range unroll {
				outerProduct(set, sums, word(a, d*tileRows), word(b, d*cols))
			}
			ADDQ(U32(8*unroll*tileRows), a)
			ADDQ(U32(8*unroll*cols), b)
		})
	}
	MOVQ(c, row)
	for i := range tileRows {
		for j := range set.tileVectors {
			v := set.vector()
			VMOVUPD(word(row, j*set.lanes), v)
			VSUBPD(sums[i*set.tileVectors+j], v, v)
			VMOVUPD(v, word(row, j*set.lanes))
		}
		ADDQ(stride, row)
	}
	ADDQ(U32(8*cols), c)
	DECQ(count)
	JNZ(LabelRef("tile"))
	finish()
}

// outerProduct adds to a tile the product of the column at a and the row at b.
func outerProduct(set isa, sums []reg.VecVirtual, a, b Mem) {
	row := make([]reg.VecVirtual, set.tileVectors)
	for j := range row {
		row[j] = set.vector()
		VMOVUPD(b.Offset(8*j*set.lanes), row[j])
	}
	for i := range tileRows {
		factor := set.vector()
		VBROADCASTSD(a.Offset(8*i), factor)
		for j, v := range row {
			VFMADD231PD(v, factor, sums[i*len(row)+j])
		}
	}
}

func combine(set isa) {
	function("combine"+set.name, "func(y, c, x []float64, k, inc, stride int)")
	y, x, n, inc, stride := base("y"), base("x"), length("y"), inBytes("inc"), inBytes("stride")
	strips := func(w width, vectors int) {
		while(n, vectors*w.lanes, []reg.Register{y, x}, func() {
			sums := make([]Op, vectors)
			for j := range sums {
				sums[j] = w.load(word(y, j*w.lanes))
			}
			c, row, k, factor := base("c"), copyOf(x), Load(Param("k"), GP64()), set.vector()
			term := fmt.Sprint("term", vectors*w.lanes)
			Label(term)
			VBROADCASTSD(word(c, 0), factor)
			for j, sum := range sums {
				w.fnma(word(row, j*w.lanes), w.register(factor), sum)
			}
			ADDQ(inc, c)
			ADDQ(stride, row)
			DECQ(k)
			JNZ(LabelRef(term))
			for j, sum := range sums {
				w.move(sum, word(y, j*w.lanes))
			}
		})
	}
	for vectors := 8; vectors > 0; vectors /= 2 {
		strips(set.packed(), vectors)
	}
	strips(single, 1)
	finish()
}

func transpose4() {
	function("transpose4AVX2", "func(dst, src []float64, cols, dstStride, srcStride int)")
	dst, dstStride, srcStride := base("dst"), inBytes("dstStride"), inBytes("srcStride")
	rows := []reg.Register{base("src")}
	for i := range 3 {
		rows = append(rows, copyOf(rows[i]))
		ADDQ(srcStride, rows[i+1])
	}
	// halves loads two words from row i and the two below them in row i+2.
	halves := func(i, j int) reg.VecVirtual {
		v := YMM()
		VMOVUPD(word(rows[i], j), v.AsX())
		VINSERTF128(U8(1), word(rows[i+2], j), v, v)
		return v
	}
	while(Load(Param("cols"), GP64()), 4, rows, func() {
		for j := 0; j < 4; j += 2 {
			even, odd := halves(0, j), halves(1, j)
			for _, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
				column := YMM()
				unpack(odd, even, column)
				VMOVUPD(column, word(dst, 0))
				ADDQ(dstStride, dst)
			}
		}
	})
	finish()
}
