package transport

import (
	"math/bits"
	"sync"
)

const (
	smallestClass = 6  // 64 bytes
	classes       = 33 // a buffer's capacity is 1<<class
	// keptPerClass bounds a rank's own free list; the rest goes to the ranks that send more than they receive.
	keptPerClass = 16
)

// A Pool recycles one rank's buffers, so that messages allocate nothing in steady state. The zero value is ready.
type Pool struct {
	free [classes][][]byte
}

var surplus [classes]struct {
	sync.Mutex
	buffers [][]byte
}

// Allocate implements Endpoint.
func (p *Pool) Allocate(n int) []byte {
	class := max(smallestClass, bits.Len(uint(max(n, 1)-1)))
	if len(p.free[class]) == 0 {
		shared := &surplus[class]
		shared.Lock()
		keep := max(0, len(shared.buffers)-keptPerClass/2)
		p.free[class] = append(p.free[class], shared.buffers[keep:]...)
		clear(shared.buffers[keep:])
		shared.buffers = shared.buffers[:keep]
		shared.Unlock()
		if len(p.free[class]) == 0 {
			return make([]byte, n, 1<<class)
		}
	}
	last := len(p.free[class]) - 1
	buffer := p.free[class][last]
	p.free[class][last] = nil
	p.free[class] = p.free[class][:last]
	return buffer[:n]
}

// Release implements Endpoint.
func (p *Pool) Release(buffer []byte) {
	class := bits.Len(uint(cap(buffer))) - 1
	if class < smallestClass {
		return
	}
	if free := p.free[class]; len(free) == keptPerClass {
		shared := &surplus[class]
		shared.Lock()
		shared.buffers = append(shared.buffers, free[:keptPerClass/2]...)
		shared.Unlock()
		p.free[class] = append(free[:0], free[keptPerClass/2:]...)
	}
	p.free[class] = append(p.free[class], buffer)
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
