package multibroadcast

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

var costs = collective.Costs(operation)

func operation(params kernels.Params) collective.Operation {
	return collective.Operation{
		Algorithm: schedule.Algorithm(params.Variant), P: params.P, N: params.N,
		LocalName: "copy the keys",
		Local:     func(int) models.Work { return keys.Copying(float64(params.N)) },
	}
}
