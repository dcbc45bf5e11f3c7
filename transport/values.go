package transport

import "unsafe"

// Bytes returns the memory of values, which must hold no pointers, without copying it.
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// Values is the inverse of Bytes. The bytes must be aligned for T, and T must not be empty.
func Values[T any](bytes []byte) []T {
	if len(bytes) == 0 && bytes != nil {
		return []T{} // at the end of an allocation there is no room for a *T, and the race detector objects
	}
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(value)))
}

// Words returns the number of 8-byte words that hold so many bytes.
func Words(bytes int) int { return (bytes + 7) / 8 }
