// Package plain decides which Go values can travel between ranks, and lays them out in buffers.
package plain

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Check refuses a type whose bytes would mean nothing on another rank.
func Check[T any]() error {
	if t := reflect.TypeFor[T](); !is(t) || t.Size() == 0 {
		return fmt.Errorf("values of type %v cannot travel between ranks: "+
			"use numbers, booleans, and arrays or structs of them", t)
	}
	return nil
}

func is(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return is(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !is(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return reflect.Bool <= kind && kind <= reflect.Complex128
	}
}

// Size returns the bytes in a T.
func Size[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

// At returns the T that lies at the start of the bytes, in place. They must be aligned for it.
func At[T any](bytes []byte) *T {
	return (*T)(unsafe.Pointer(unsafe.SliceData(bytes[:Size[T]()])))
}

// One returns a variable as a slice of one value.
func One[T any](variable *T) []T { return unsafe.Slice(variable, 1) }

// Long hides bytes from escape analysis, so that handing long ones to a transport does not move every short one that
// the same code handles to the heap. They must be more than the 128 KiB that the compiler ever puts on a stack.
func Long(bytes []byte) []byte {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), len(bytes))
}

// Padded rounds a number of bytes up to whole words.
func Padded(bytes int) int { return (bytes + 7) &^ 7 }

// A Gap ends a struct that its rank writes all the time. The next object may be another rank's, and a cache line
// that two ranks share adds half to a round trip.
type Gap [64]byte
