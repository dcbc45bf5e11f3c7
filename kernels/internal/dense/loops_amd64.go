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
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512VL {
		return []*loops{&avx2, portable()}
	}
	// Four rows fill only half of a wider register, so the transposition stays as it is.
	avx512 := loops{
		name: "avx512", tileCols: avx512TileCols,
		dot: dotAVX512, axpy: axpyAVX512, addInts: addIntsAVX512,
		scale: scaleAVX512, swap: swapAVX512, maxAbs: maxAbsAVX512,
		combine: combineAVX512, tiles: tilesAVX512, transpose4: transpose4AVX2,
	}
	return []*loops{&avx512, &avx2, portable()}
}
