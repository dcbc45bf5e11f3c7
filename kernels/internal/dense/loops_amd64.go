package dense

import "golang.org/x/sys/cpu"

const avx512TileCols = 32

// available lists the loops that this processor runs, fastest first.
func available() []*loops {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []*loops{portable()}
	}
	avx2 := loops{
		name: "avx2", tileCols: 8,
		dot: dotAVX2, axpy: axpyAVX2, addInts: addIntsAVX2,
		scale: scaleAVX2, swap: swapAVX2, maxAbs: maxAbsAVX2,
		combine: combineAVX2, tiles: tilesAVX2, transpose4: transpose4AVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return []*loops{&avx2, portable()}
	}
	avx512 := avx2
	avx512.name, avx512.tileCols = "avx512", avx512TileCols
	avx512.dot, avx512.tiles = dotAVX512, tilesAVX512
	return []*loops{&avx512, &avx2, portable()}
}
