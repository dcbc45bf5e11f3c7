package aggregate

import (
	_ "embed" // For the Kap²l source.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/kernels/internal/keys"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/runners/schedule"
	"github.com/gongbench/gong/transport"
)

//go:embed aggregate.kap
var kaplSource []byte

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	plan := kapl.NewPlan(ep, s.Params, (*schedule.Plan).AllReduce)
	kapl.Program{Name: "aggregate.kap", Source: kaplSource, Inputs: plan.Inputs(), Primitives: plan.Primitives(
		kapl.Quick("Keys", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, s.keys) }, ng.Int),
		kapl.Step("Add", ng.Block, func(call *ng.Call) ng.Value {
			plus(call, ng.Items[int64](call, 0), ng.Items[int64](call, 1))
			return call.Arg(0)
		}, ng.Block, ng.Block),
		kapl.Step("Keep", ng.Any, func(call *ng.Call) ng.Value {
			keys.Copy.Run(call, keys.Pair{To: s.sums, From: ng.Items[int64](call, 0)})
			return ng.Eod()
		}, ng.Block),
	)}.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	// The keys are sent as they are, and the sums copied into place at the end.
	o := operation(params)
	o.Local = func(int) models.Work { return keys.Copying(0) }
	return kapl.Collective(o, machine, keys.Copying(float64(params.N)))
}
