package goroutine

import "unsafe"

func (e *endpoint) Reaches(int) bool { return true }

func (e *endpoint) ReadRank(_ int, address uintptr, into []byte) { copy(into, at(address, len(into))) }

func (e *endpoint) WriteRank(_ int, address uintptr, from []byte) { copy(at(address, len(from)), from) }

// at is safe because the rank that sent the address keeps the memory alive.
func at(address uintptr, length int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), length)
}
