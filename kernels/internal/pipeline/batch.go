// Package pipeline is what the pipelined kernels share: their batches, and the formulas of a line of stages.
package pipeline

import (
	"math"
	"math/bits"
)

// DefaultBatch returns the largest power of two that is at most √items, so that as a stream lengthens, both the cost of
// its messages and the time to fill the pipeline become negligible.
func DefaultBatch(items int) int {
	return 1 << (bits.Len(uint(math.Sqrt(float64(max(1, items))))) - 1)
}

// Batches returns the number of batches that hold so many items.
func Batches(items, batch int) int {
	if items == 0 {
		return 0
	}
	return (items-1)/batch + 1
}
