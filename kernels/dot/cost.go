package dot

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/collective"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/schedule"
)

func operation(params kernels.Params) collective.Operation {
	return collective.Operation{
		Algorithm: schedule.Algorithm(params.Variant), P: params.P, N: 1,
		LocalName: "local inner product",
		Local: func(rank int) models.Work {
			_, length := schedule.Share(params.N, params.P, rank)
			return multiplying(length)
		},
		Combine: new(add.Work(1, 16)),
	}
}

func bspCost(params kernels.Params) models.BSPCost { return operation(params).BSP() }

func syncedCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return operation(params).SyncedLink(machine)
}

func linkCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return operation(params).Link(machine)
}
