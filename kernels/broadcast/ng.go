package broadcast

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

//go:embed broadcast.kap
var kaplSource []byte

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	parts := 1
	if s.Variant == string(schedule.TwoPhase) {
		parts = min(s.P, s.N)
	}
	part := func(list []int64, j int) []int64 {
		offset, length := schedule.Share(s.N, parts, j)
		return list[offset:][:length]
	}
	kapl.Program{Name: "broadcast.kap", Source: kaplSource, Inputs: []ng.Input{kapl.Number("parts", parts)}, Primitives: []ng.Primitive{
		kapl.Length,
		kapl.Quick("Cut", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, part(s.keys, call.Int(0))) }, ng.Int),
		kapl.Step("Store", ng.Block, func(call *ng.Call) ng.Value {
			place := part(s.list, call.Int(1))
			keys.Copy.Run(call, keys.Pair{To: place, From: ng.Items[int64](call, 0)})
			return ng.BlockValue(call, place)
		}, ng.Block, ng.Int),
	}}.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	// The root does not copy before it sends: every rank copies what it gets.
	o := operation(params)
	o.Local = func(int) models.Work { return keys.Copying(0) }
	return kapl.Collective(o, machine, keys.Copying(float64(params.N)))
}
