package collective

import "math/bits"

// elementBytes is the size that is assumed for an element, where a library goes by their count.
const elementBytes = 8

// blocks is a vector cut into a block for each rank.
type blocks struct {
	// counts has each block's bytes. If it is nil, total is shared evenly among size blocks.
	counts []int64
	total  int64
	size   int
}

func split(bytes int64, size int) blocks { return blocks{total: bytes, size: size} }

// blocksOf returns the vector of a call that has a block for each rank.
func blocksOf(c *Call, size int) blocks {
	if c.Kind != Allgatherv && c.Kind != ReduceScatter {
		return split(c.Bytes*int64(size), size)
	}
	b := blocks{counts: c.Counts, size: size}
	for _, count := range c.Counts {
		b.total += count
	}
	return b
}

func (b blocks) at(i int) int64 { return b.sum(i, i+1) }

// sum returns the bytes of the blocks from first up to end, which may wrap round.
func (b blocks) sum(first, end int) (bytes int64) {
	if end > b.size {
		return b.sum(first, b.size) + b.sum(0, end-b.size)
	}
	if b.counts == nil {
		each, longer := b.total/int64(b.size), int(b.total%int64(b.size))
		return int64(end-first)*each + int64(min(end, longer)-min(first, longer))
	}
	for _, count := range b.counts[first:end] {
		bytes += count
	}
	return bytes
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

// floorLog and ceilLog round the base-2 logarithm of a positive number.
func floorLog(n int) int { return bits.Len(uint(n)) - 1 }
func ceilLog(n int) int  { return bits.Len(uint(n - 1)) }
