// Package kapl runs the kernels' Kap²l programs on the NG-machine, and has the terms that it adds to their formulas.
package kapl

import (
	"errors"
	"math"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport"
)

// buffer keeps each stage of a pipeline one block ahead of the next. A longer one would let a reply carry several
// batches, depending on timing, and --batch would no longer be the size of a message.
const buffer = 1

// A Program is Kap²l source, with what it takes from Go on one rank.
type Program struct {
	Name   string
	Source []byte
	// Inputs are given beside p, the number of ranks.
	Inputs     []ng.Input
	Primitives []ng.Primitive
	// TimesCreation starts the clock before the root has built the network.
	TimesCreation bool
}

// Number returns a constant integer input.
func Number(name string, value int) ng.Input { return ng.Constant(name, ng.IntValue(value)) }

// Flag returns a constant boolean input.
func Flag(name string, value bool) ng.Input { return ng.Constant(name, ng.BoolValue(value)) }

// Step returns a primitive that computes.
func Step(name string, result ng.Type, do func(*ng.Call) ng.Value, params ...ng.Type) ng.Primitive {
	return ng.Primitive{Name: name, Params: params, Result: result, Do: do}
}

// Quick returns a primitive that only looks something up.
func Quick(name string, result ng.Type, do func(*ng.Call) ng.Value, params ...ng.Type) ng.Primitive {
	return ng.Primitive{Name: name, Params: params, Result: result, Do: do, Quick: true}
}

// Length is the primitive that counts a block's items.
var Length = Quick("Length", ng.Int, func(call *ng.Call) ng.Value { return ng.IntValue(len(ng.Items[int64](call, 0))) }, ng.Block)

// Run builds the network anew for each repetition, and times its reduction. A rank's time ends with its last step or
// the last values that it sends, whichever is later: the root's wait for all ranks is not part of it.
func (k Program) Run(ep transport.Endpoint, region *kernels.Region) {
	options := ng.Options{Inputs: append(k.Inputs, Number("p", ep.Size()))}
	for _, primitive := range k.Primitives {
		if do := primitive.Do; !primitive.Quick {
			primitive.Do = func(call *ng.Call) ng.Value {
				result := do(call)
				region.Stop()
				return result
			}
		}
		options.Primitives = append(options.Primitives, primitive)
	}
	program, err := ng.Compile(k.Name, k.Source, options)
	if err != nil {
		ep.Abort(err)
	}
	if warnings := program.Warnings(); len(warnings) > 0 {
		ep.Abort(errors.New(warnings[0]))
	}
	start := func() {
		region.Start()
		region.Stop()
	}
	limits := ng.RunOptions{Buffer: buffer, MaxReductions: math.MaxInt64, MaxProcesses: math.MaxInt64, Sent: region.Stop}
	if !k.TimesCreation {
		limits.Gate = start
	}
	for machine := program.NewMachine(ep, limits); region.More(); {
		if k.TimesCreation {
			start()
		}
		if _, err := machine.Run(); err != nil {
			ep.Abort(err)
		}
	}
}
