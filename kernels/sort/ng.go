package sort

import (
	_ "embed" // For the Kap²l source.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
)

//go:embed sort.kap
var kaplSource []byte

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost, Note: approximate})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	inputs := []ng.Input{kapl.Number("batches", s.batches), kapl.Number("stages", s.stages)}
	kapl.Program{Name: "sort.kap", Source: kaplSource, Inputs: inputs, Primitives: []ng.Primitive{
		kapl.Length,
		kapl.Quick("Batch", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, s.input(call.Int(0))) }, ng.Int),
		kapl.Step("Insert", ng.Block, func(call *ng.Call) ng.Value {
			// What is passed on may wait in the stage's buffer, so each batch has memory of its own.
			s.passed = ng.NewItems[int64](call, s.batch)
			return ng.BlockValue(call, s.take(call, ng.Items[int64](call, 0)))
		}, ng.Block),
	}}.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return kapl.Pipeline(expected(params), machine)
}
