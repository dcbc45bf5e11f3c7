// Package formulatest holds what the tests of several kernels share.
package formulatest

import (
	"math/rand/v2"

	"github.com/gongbench/gong/kernels"
)

// AnyBatch gives half of the cells a batch from 1 to 128, and leaves the others the default.
func AnyBatch(params kernels.Params, random *rand.Rand) kernels.Params {
	if random.IntN(2) == 0 {
		params.Batch = 1 + random.IntN(1<<random.IntN(8))
	}
	return params
}

// OnNG reports whether the cell is the ng runner's. Its compiler's allocations vary too much to count a repetition's.
func OnNG(params kernels.Params) bool { return params.Runner == "ng" }
