// Command gen writes the amd64 assembly of package dense. It is a module of its own, so that Gong
// does not depend on avo. Run it with go generate in the folder above.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa describes a vector instruction set. One generator serves both, so they differ only in this.
type isa struct {
	name        string
	lanes       int
	tileVectors int
	vector      func() reg.VecVirtual
}

var (
	avx2   = isa{"AVX2", 4, 2, YMM}
	avx512 = isa{"AVX512", 8, 4, ZMM}
)

func main() {
	for _, set := range []isa{avx2, avx512} {
		for _, generate := range []func(isa){dot, tiles, axpy, addInts, scale, swap, maxAbs, combine} {
			generate(set)
		}
	}
	transpose4()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }

// inBytes loads a parameter that counts words.
func inBytes(name string) reg.Register {
	r := Load(Param(name), GP64())
	SHLQ(U8(3), r)
	return r
}

// word addresses the i-th word after a pointer.
func word(pointer reg.Register, i int) Mem { return Mem{Base: pointer, Disp: 8 * i} }

func (set isa) zeros(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = set.vector()
		VXORPD(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

// while repeats body as long as n is at least step, taking step from n and moving the pointers
// that many words on.
func while(n reg.Register, step int, pointers []reg.Register, body func()) {
	loop, done := fmt.Sprint("by", step), fmt.Sprint("after", step)
	CMPQ(n, U32(step))
	JL(LabelRef(done))
	Label(loop)
	body()
	for _, p := range pointers {
		ADDQ(U32(8*step), p)
	}
	SUBQ(U32(step), n)
	CMPQ(n, U32(step))
	JGE(LabelRef(loop))
	Label(done)
}
