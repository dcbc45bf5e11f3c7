package engine

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate is make, but asks for huge pages under a long slice. A large run takes its ranks in turn, and would
// otherwise spend much of its time on page faults and address translation.
func allocate[T any](n int) []T {
	const hugePage = 2 << 20
	items := make([]T, n)
	size := n * int(unsafe.Sizeof(items[0]))
	if size < 2*hugePage {
		return items
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size)
	first := int(-uintptr(unsafe.Pointer(&items[0])) % hugePage)
	// It is only advice: without it the run is slower, and no less right.
	_ = unix.Madvise(bytes[first:][:(size-first)/hugePage*hugePage], unix.MADV_HUGEPAGE)
	return items
}
