//go:build !amd64 && !arm64

package pfortran

import "runtime"

// returnAddresses is the slow way, where Go keeps no frame pointers.
func returnAddresses() (first, second, third uintptr) {
	var stack [3]uintptr
	runtime.Callers(3, stack[:])
	return stack[0], stack[1], stack[2]
}
