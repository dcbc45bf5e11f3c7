package interp

import (
	"unsafe"

	"github.com/gongbench/gong/languages/internal/ir"
)

// A program's memory is slices of words that an Instance or a Thread keeps alive. The collector neither scans nor moves
// them, so their addresses are plain numbers, and the compiled code checks every address that it computes.

// At returns the T at an address in a program's memory.
func At[T any](address int64) *T { return (*T)(unsafe.Add(nil, address)) }

// Bytes returns n bytes of a program's memory.
func Bytes(address int64, n int) []byte {
	if n <= 0 {
		return nil
	}
	return unsafe.Slice(At[byte](address), n)
}

// A Memory is zeroed bytes at a fixed address, which is valid for as long as the Memory is reachable.
type Memory struct{ words []uint64 }

// NewMemory allocates so many bytes. It is never inlined, so that they cannot lie on a stack, which moves.
//
//go:noinline
func NewMemory(bytes int) Memory {
	// The spare word keeps the address of the end inside the allocation.
	return Memory{make([]uint64, (bytes+7)/8+1)}
}

// Start returns the address of the first byte.
func (m Memory) Start() int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(m.words)))) }

// Len returns the number of bytes.
func (m Memory) Len() int { return 8 * max(0, len(m.words)-1) }

// A Frame is the address of one call's local variables.
type Frame int64

type frameHeader struct {
	thread uintptr
	link   Frame
}

// Thread returns the thread that made the call.
func (f Frame) Thread() *Thread { return *At[*Thread](int64(f)) }

// Link returns the frame of the enclosing routine.
func (f Frame) Link() Frame { return At[frameHeader](int64(f)).link }

// SetLink replaces the frame of the enclosing routine.
func (f Frame) SetLink(link Frame) { At[frameHeader](int64(f)).link = link }

// Address returns the address of one of the frame's own variables.
func (f Frame) Address(v *ir.Var) int64 { return int64(f) + int64(v.Offset) }
