package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

var costs = collective.Costs(operation)

func operation(params kernels.Params) collective.Operation {
	return collective.Operation{
		Algorithm: schedule.Algorithm(params.Variant), P: params.P, N: 1, RegistersNothing: true,
		LocalName: "local inner product",
		Local: func(rank int) models.Work {
			_, length := schedule.Share(params.N, params.P, rank)
			return multiplying(length)
		},
		Combine: new(add.Work(1, 16)),
	}
}
