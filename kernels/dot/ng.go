package dot

import (
	_ "embed" // For the Kap²l source.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

//go:embed dot.kap
var kaplSource []byte

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	plan := kapl.NewPlan(ep, s.Params, (*schedule.Plan).AllReduce)
	own, operands := product{s.x, s.y, make([]float64, 1)}, make([]float64, 2)
	kapl.Program{Name: "dot.kap", Source: kaplSource, Inputs: plan.Inputs(), Primitives: plan.Primitives(
		kapl.Step("Product", ng.Real, func(call *ng.Call) ng.Value {
			multiply.Run(call, own)
			return ng.RealValue(own.value[0])
		}, ng.Int),
		kapl.Quick("Add", ng.Real, func(call *ng.Call) ng.Value {
			operands[0], operands[1] = call.Arg(0).Real(), call.Arg(1).Real()
			plus(call, operands[:1], operands[1:])
			return ng.RealValue(operands[0])
		}, ng.Real, ng.Real),
		kapl.Step("Keep", ng.Any, func(call *ng.Call) ng.Value {
			s.value[0] = call.Arg(0).Real()
			return ng.Eod()
		}, ng.Real),
	)}.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return kapl.Collective(operation(params), machine, models.Work{})
}
