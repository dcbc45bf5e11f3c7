// Package formulatest holds the bounds and the draws that the tests of several kernels share.
package formulatest

import (
	"math/bits"
	"math/rand/v2"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/models"
)

// CollectiveBound is that of a collective's link formula: exact at powers of two. The bsp runner sends in a random
// order, which its formula does not follow.
func CollectiveBound(params kernels.Params, _ *models.Machine) kerneltest.Bound {
	if params.Runner != "bsp" && bits.OnesCount(uint(params.P)) == 1 {
		return kerneltest.Bound{}
	}
	return kerneltest.Bound{Relative: 0.15}
}

// AnyBatch gives half of the cells a batch from 1 to 128, and leaves the others the default.
func AnyBatch(params kernels.Params, random *rand.Rand) kernels.Params {
	if random.IntN(2) == 0 {
		params.Batch = 1 + random.IntN(1<<random.IntN(8))
	}
	return params
}

// OnNG reports whether the cell is the ng runner's, whose graph lives on a garbage-collected heap.
func OnNG(params kernels.Params) bool { return params.Runner == "ng" }
