package interp

import (
	"unsafe"

	"github.com/gongbench/gong/languages/internal/ir"
)

// registerBytes is what the processor's vector instructions work on at once.
const registerBytes = 32

type (
	// A wideKernel is a kernel over so many bytes, which fill one or more registers.
	wideKernel func(bytes int, into, first, second, third int64)
	// A skip returns the bytes, in whole registers, before the first value that may change a minimum or a maximum.
	skip func(bytes int, from, result int64) int
)

// wide has the processor's vector code, for Real32 and Real64 in that order. It gives the same bits as the Go kernels,
// and is empty where there is none.
var wide struct {
	operations map[ir.Op][2]wideKernel
	triads     map[[2]ir.Op][2]wideKernel
	skips      map[ir.Op][2]skip
}

func sizeOf[T number]() int { return int(unsafe.Sizeof(T(0))) }

// widened leaves a kernel only the values that do not fill a register.
func widened[T float](narrow kernel, choices [2]wideKernel) kernel {
	size := sizeOf[T]()
	do, lanes := choices[size/8], registerBytes/size
	if do == nil {
		return narrow
	}
	return func(n int, into, first, second, third int64) {
		rest := n & (lanes - 1)
		done := int64((n - rest) * size)
		if done > 0 {
			do(int(done), into, first, second, third)
		}
		if rest > 0 {
			narrow(rest, into+done, first+done, second+done, third+done)
		}
	}
}

// skipping leaves a fold only the stretches that may change its result.
func skipping[T float](narrow fold, choices [2]skip) fold {
	const stretch = 16
	size := sizeOf[T]()
	pass := choices[size/8]
	if pass == nil {
		return narrow
	}
	return func(into, from int64, n int) {
		for bytes := n * size; bytes > 0; {
			passed := pass(bytes&-registerBytes, from, into)
			folded := min(bytes-passed, stretch*size)
			if folded > 0 {
				narrow(into, from+int64(passed), folded/sizeOf[T]())
			}
			from, bytes = from+int64(passed+folded), bytes-passed-folded
		}
	}
}
