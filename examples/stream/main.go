// Stream makes blocks of reals on one rank, and adds each up on another. The network is in Kap²l, and the loops in Go.
package main

import (
	"fmt"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

const source = "Let Par(x) = x in Par||(Sum(Par||(Squares(sizes) @ 1)) @ 2)"

func inverseSquares(call *ng.Call) ng.Value {
	items := ng.NewItems[float64](call, call.Int(0))
	for i := range items {
		items[i] = 1 / float64((i+1)*(i+1))
	}
	return ng.BlockValue(call, items)
}

func sum(call *ng.Call) ng.Value {
	total := 0.0
	for _, item := range ng.Items[float64](call, 0) {
		total += item
	}
	return ng.RealValue(total)
}

func show(values []ng.Value) (more bool) {
	for _, value := range values {
		fmt.Printf("%.4f\n", value.Real())
	}
	return true
}

func main() {
	launch.Main(func(ep transport.Endpoint) {
		program, err := ng.Compile("stream.kap", []byte(source), ng.Options{
			Inputs: []ng.Input{ng.Finite("sizes", ng.IntValue(10), ng.IntValue(1000))},
			Primitives: []ng.Primitive{
				{Name: "Squares", Params: []ng.Type{ng.Int}, Result: ng.Block, Do: inverseSquares},
				{Name: "Sum", Params: []ng.Type{ng.Block}, Result: ng.Real, Do: sum},
			},
		})
		if err == nil {
			_, err = program.NewMachine(ep, ng.RunOptions{Output: show}).Run()
		}
		if err != nil {
			ep.Abort(err)
		}
	})
}
