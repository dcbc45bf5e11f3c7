// Package formulatest holds the bounds and the draws that the tests of several kernels share.
package formulatest

import (
	"math/bits"
	"math/rand/v2"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/kerneltest"
	"github.com/gongbench/gong/models"
)

// LinkBound is the stated bound of a link formula. It is wider on bsp, whose syncs send in a random order and take in
// the next superstep's early messages, and on ng, where the order in which requests arrive decides that of the replies.
func LinkBound(params kernels.Params, _ *models.Machine) kerneltest.Bound {
	if OnNG(params) && params.Kernel != "sieve" {
		return kerneltest.Bound{Relative: 0.3}
	}
	if params.Runner == "bsp" || OnNG(params) {
		return kerneltest.Bound{Relative: 0.5}
	}
	return kerneltest.Bound{Relative: 0.15}
}

// CollectiveBound is LinkBound, but exact at powers of two.
func CollectiveBound(params kernels.Params, machine *models.Machine) kerneltest.Bound {
	if params.Runner != "bsp" && !OnNG(params) && bits.OnesCount(uint(params.P)) == 1 {
		return kerneltest.Bound{}
	}
	return LinkBound(params, machine)
}

// Estimate is the stated bound of a pipeline's estimated w or h. Which stage is the busiest in a superstep is mostly
// chance when the batch is short.
func Estimate(params kernels.Params) kerneltest.Bound {
	if params.Batch < 16 {
		return kerneltest.Bound{Relative: 0.5}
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

// OnNG reports whether the cell is the ng runner's. Its compiler's allocations vary too much to count a repetition's.
func OnNG(params kernels.Params) bool { return params.Runner == "ng" }
