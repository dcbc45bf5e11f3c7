package multibroadcast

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

//go:embed multibroadcast.kap
var kaplSource []byte

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	plan := kapl.NewPlan(ep, s.Params, (*schedule.Plan).AllGather)
	kapl.Program{Name: "multibroadcast.kap", Source: kaplSource, Inputs: plan.Inputs(), Primitives: plan.Primitives(
		kapl.Length,
		kapl.Quick("Keys", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, s.keys) }, ng.Int),
		kapl.Quick("First", ng.Int, func(call *ng.Call) ng.Value {
			return ng.IntValue(plan.Round(call.Int(0)).Receives[0].Offset / s.N)
		}, ng.Int),
		kapl.Step("Store", ng.Block, func(call *ng.Call) ng.Value {
			arrived := ng.Items[int64](call, 0)
			place := s.list[call.Int(1)*s.N:][:len(arrived)]
			keys.Copy.Run(call, keys.Pair{To: place, From: arrived})
			return ng.BlockValue(call, place)
		}, ng.Block, ng.Int),
		kapl.Quick("Subcube", ng.Block, func(call *ng.Call) ng.Value {
			size := 1 << call.Int(2)
			first := s.rank &^ (size - 1)
			return ng.BlockValue(call, s.list[first*s.N:min(s.P, first+size)*s.N])
		}, ng.Block, ng.Block, ng.Int),
	)}.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	n := float64(params.N)
	return kapl.Collective(operation(params), machine, keys.Copy.Work(n*float64(params.P-1), 16*n))
}
