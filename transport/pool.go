package transport

import (
	"math/bits"
	"sync"
	"unsafe"
)

const (
	smallestClass = 7  // 128 bytes, so that no two buffers share a pair of cache lines
	classes       = 31 // a buffer's capacity is 1<<class, up to MaxMessage
	mostKept      = 16
)

// kept bounds a rank's own free list: many small buffers, few large ones and no huge one.
func kept(class int) int {
	switch {
	case class <= 16:
		return mostKept
	case class <= 24:
		return 2
	}
	return 0
}

// A Pool recycles one rank's buffers, so that messages allocate nothing in steady state. The zero value is ready.
type Pool struct {
	free [classes][][]byte
}

// surplus passes buffers on to the ranks that send more than they receive. The garbage collector takes what none
// of them wants. It holds each buffer's first byte, since storing a slice would allocate.
var surplus [classes]sync.Pool

// Allocate implements Endpoint, for n up to MaxMessage.
func (p *Pool) Allocate(n int) []byte {
	class := bits.Len(uint(max(n, 1<<smallestClass) - 1))
	if free := p.free[class]; len(free) > 0 {
		p.free[class] = free[:len(free)-1]
		return free[len(free)-1][:n]
	}
	if first, ok := surplus[class].Get().(*byte); ok {
		return unsafe.Slice(first, 1<<class)[:n]
	}
	return make([]byte, n, 1<<class)
}

// Release implements Endpoint.
func (p *Pool) Release(buffer []byte) {
	switch class := bits.Len(uint(cap(buffer))) - 1; {
	case class < smallestClass || class >= classes:
	case p.free[class] == nil:
		// At its full length from the start, it shares no cache line with another rank's list.
		p.free[class] = make([][]byte, 0, mostKept)
		p.Release(buffer)
	case len(p.free[class]) < kept(class):
		p.free[class] = append(p.free[class], buffer)
	default:
		surplus[class].Put(unsafe.SliceData(buffer))
	}
}

// Grow lengthens a buffer by n bytes with arbitrary contents, moving it to a larger one of the endpoint's if need be.
func Grow(ep Endpoint, buffer []byte, n int) []byte {
	if len(buffer)+n <= cap(buffer) {
		return buffer[:len(buffer)+n]
	}
	larger := ep.Allocate(len(buffer) + n)
	copy(larger, buffer)
	ep.Release(buffer)
	return larger
}
