// Package pipeline is what the pipelined kernels share: their batches, and the formulas and the skeleton of a
// line of stages.
package pipeline

import (
	"math"
	"math/bits"

	"github.com/gongbench/gong/kernels"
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

// LargestMessage returns the bytes of a whole batch, or 0 if it has no other rank to go to.
func LargestMessage(params kernels.Params) float64 {
	return 8 * float64(min(params.Batch, params.N)) * float64(min(1, params.P-1))
}
