package kapl

import (
	_ "embed" // For the sample program.

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport/goroutine"
)

//go:embed sample.kap
var sample []byte

// reduce is the step to which the NG-machine charges its own work. An operation is one reduction.
var reduce = kernels.Step[*ng.Machine]{
	Name:     ng.ReduceStep,
	Overhead: true,
	Do: func(machine *ng.Machine) (operations, bytes int) {
		report, err := machine.Run()
		if err != nil {
			panic(err)
		}
		return int(report.Reductions), ng.ReduceBytes
	},
	Sample: func(kernels.Params, int) func() *ng.Machine {
		block := Step("Block", ng.Block, func(call *ng.Call) ng.Value { return ng.BlockValue(call, ng.NewItems[int64](call, 1)) }, ng.Any)
		program, err := ng.Compile("sample.kap", sample, ng.Options{Primitives: []ng.Primitive{block, Length}})
		if err != nil {
			panic(err)
		}
		machine := program.NewMachine(goroutine.New(1)[0], ng.RunOptions{Buffer: buffer})
		return func() *ng.Machine { return machine }
	},
}
