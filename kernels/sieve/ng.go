package sieve

import (
	_ "embed" // For the Kap²l source.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/internal/kapl"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
)

var (
	//go:embed staged.kap
	stagedSource []byte
	//go:embed dynamic.kap
	dynamicSource []byte
)

var ngProgram = kapl.Describe(kernels.Program{Run: kernels.Bind(newShare, onNG), Link: ngCost, Note: approximate})

func onNG(ep transport.Endpoint, s *share, region *kernels.Region) {
	batch := func(call *ng.Call) []int64 { return ng.Items[int64](call, 0) }
	prime := make([]int64, 1)
	program := kapl.Program{Name: "staged.kap", Source: stagedSource, Inputs: []ng.Input{kapl.Number("batches", s.batches), kapl.Number("n", s.N)}}
	program.Primitives = []ng.Primitive{
		kapl.Length,
		kapl.Step("Batch", ng.Block, func(call *ng.Call) ng.Value {
			// A batch may wait in a buffer, so each has memory of its own.
			s.buffer = ng.NewItems[int64](call, s.batch)
			return ng.BlockValue(call, s.candidates(call, call.Int(0)))
		}, ng.Int),
		kapl.Step("Sift", ng.Block, func(call *ng.Call) ng.Value {
			return ng.BlockValue(call, s.survivors(call, batch(call), s.filters))
		}, ng.Block),
		kapl.Step("SiftBy", ng.Block, func(call *ng.Call) ng.Value {
			prime[0] = call.Arg(1).Int()
			return ng.BlockValue(call, s.survivors(call, batch(call), prime))
		}, ng.Block, ng.Int),
		kapl.Step("Collect", ng.Int, func(call *ng.Call) ng.Value {
			s.collect(call, batch(call))
			return ng.IntValue(len(s.primes))
		}, ng.Block),
		kapl.Quick("First", ng.Int, func(call *ng.Call) ng.Value { return ng.IntValue(batch(call)[0]) }, ng.Block),
		kapl.Quick("Front", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, batch(call)[:1]) }, ng.Block),
		kapl.Quick("Rest", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, batch(call)[1:]) }, ng.Block),
	}
	if s.Variant == "dynamic" {
		program.Name, program.Source, program.TimesCreation = "dynamic.kap", dynamicSource, true
	}
	program.Run(ep, region)
}

func ngCost(params kernels.Params, machine *models.Machine) models.LinkCost {
	return kapl.Pipeline(expected(params), machine)
}
