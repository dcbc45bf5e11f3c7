package kernels

import "github.com/gongbench/gong/kernels/internal/dense"

// DAXPY is the step y += a·x, whose rate on 1,024 values is a machine's r. It has 16 bytes and 2 flops a value.
var DAXPY Prober = &Step[[2][]float64]{
	Name: "daxpy",
	Do: func(v [2][]float64) (operations, bytes int) {
		// As in bspbench, a second pass undoes the first, so that the values stay finite.
		dense.Axpy(1.0/3, v[0], v[1])
		dense.Axpy(-1.0/3, v[0], v[1])
		return 4 * len(v[0]), 16 * len(v[0])
	},
	Sample: func(params Params, bytes int) func() [2][]float64 {
		n := max(1, bytes/16)
		v := [2][]float64{make([]float64, n), make([]float64, n)}
		for i := range n {
			v[0][i], v[1][i] = RandomReal(params.Seed, 2*i), RandomReal(params.Seed, 2*i+1)
		}
		return func() [2][]float64 { return v }
	},
}
