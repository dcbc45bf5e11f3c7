package aggregate

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

var costs = collective.Costs(operation)

func operation(params kernels.Params) collective.Operation {
	n := float64(params.N)
	return collective.Operation{
		Algorithm: schedule.Algorithm(params.Variant), P: params.P, N: params.N,
		LocalName: "copy the keys",
		Local:     func(int) models.Work { return keys.Copying(n) },
		// Only the runners' own reductions keep to rank order, which integers do not need.
		AddsAtOnce: params.Runner != "pfortran",
		Combine:    new(add.Work(n, 16*n)),
	}
}
