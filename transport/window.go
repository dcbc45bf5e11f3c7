package transport

import "unsafe"

// A Window endpoint can copy straight between this rank's memory and another's, which spares BSP's hp transfers every
// buffer. The other rank must have sent the Address, and must keep that memory alive and untouched until a
// later barrier.
type Window interface {
	// Reaches reports whether the other two methods work between this rank and that one.
	Reaches(rank int) bool
	ReadRank(rank int, address uintptr, into []byte)
	WriteRank(rank int, address uintptr, from []byte)
}

// Address returns where memory lies, for another rank's Window. The memory must be on the heap, which never moves.
func Address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

// WindowOf returns the window of an endpoint, or of the one that it only watches, or nil if there is none.
func WindowOf(ep Endpoint) Window {
	if watcher, ok := ep.(interface{ Window() Window }); ok {
		return watcher.Window()
	}
	window, _ := ep.(Window)
	return window
}
