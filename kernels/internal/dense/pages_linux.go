package dense

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MiB pages under untouched memory. Each row of a large matrix lies in a page of its
// own, and with small pages the address translation, not the cache, limits the work on a column of tiles.
func preferHugePages(data []float64) {
	const hugePage = 2 << 20
	if 8*len(data) < 2*hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 8*len(data))
	skip := -uintptr(unsafe.Pointer(&data[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // only advice: a kernel may lack huge pages
}
