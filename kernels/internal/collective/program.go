package collective

import (
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/linkcost"
	"github.com/gongbench/gong/models"
)

// Costs describes a kernel's operation in any cell.
type Costs func(kernels.Params) Operation

// Unsynced gives a program that passes messages its formula and its skeleton.
func (c Costs) Unsynced(program kernels.Program) kernels.Program {
	program.Link = func(params kernels.Params, machine *models.Machine) models.LinkCost {
		return c(params).Link(machine)
	}
	program.Skeleton = func(params kernels.Params) kernels.Skeleton { return c(params).skeleton(params) }
	program.Holds = func(params kernels.Params, machine *models.Machine, model string) bool {
		if model == "bsp" {
			return linkcost.Uncontended(params, machine, model)
		}
		return linkcost.Unhindered(params, machine, model) && c(params).linkHolds(params, machine)
	}
	return program
}

// Synced is Unsynced for a program that ends every round with a barrier. It adds the BSP formula.
func (c Costs) Synced(program kernels.Program) kernels.Program {
	program.BSP = func(params kernels.Params) models.BSPCost { return c(params).BSP() }
	return Costs(func(params kernels.Params) Operation {
		o := c(params)
		o.Synced = true
		return o
	}).Unsynced(program)
}
