package kernels

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
)

// A Step is a named piece of local computation. Running it through Run is what gets a kernel counted and calibrated.
type Step[In any] struct {
	Name string
	// Overhead marks a step that is not the kernel's arithmetic, such as packing: it is priced, but not counted in w.
	Overhead bool
	// Do computes, and returns the operations that it really performed and its working set in bytes.
	Do func(In) (operations, bytes int)
	// Sample prepares typical inputs with a working set of about so many bytes, for a cell with these params.
	// The function that it returns is called, untimed, before each Do, and restores whatever Do has used up.
	Sample func(params Params, bytes int) func() In
	// Shape is set if the step's rate depends on the cell, and not on its working set alone.
	Shape *Shape
}

// A Shape is the figure of a cell on which a step's rate depends, such as the width of LU's panels. A saved machine
// has the step's rates at several shapes, and a forecast interpolates between them.
type Shape struct {
	// Of returns the shape of a settled cell. It is positive.
	Of func(Params) float64
	// Probed returns the cells at whose shapes gong probe measures the step, given a usual one. They are then settled.
	Probed func(usual Params) []Params
}

// ShapeOf returns a step's Shape, or nil if it has none.
func ShapeOf(step Prober) *Shape {
	if shaped, ok := step.(interface{ shape() *Shape }); ok {
		return shaped.shape()
	}
	return nil
}

func (s *Step[In]) shape() *Shape { return s.Shape }

// NameOf returns a step's name.
func NameOf(step Prober) string { return step.Work(0, 0).Step }

// StepsOn returns the steps that the kernel's program for the runner may charge.
func (k Kernel) StepsOn(runner string) []Prober {
	program, _ := k.Program(runner) // A runner that the kernel lacks has no steps of its own.
	return slices.Concat(k.Steps, program.Steps)
}

// Run performs the step and charges it to a runner's process.
func (s *Step[In]) Run(meter transport.Meter, in In) {
	operations, bytes := s.Do(in)
	meter.Charge(s.Work(float64(operations), float64(bytes)))
}

// Work describes so many operations of the step, in calls with a working set of so many bytes. Formulas use it.
func (s *Step[In]) Work(operations, bytes float64) models.Work {
	return models.Work{Step: s.Name, Operations: operations, Bytes: bytes, Overhead: s.Overhead}
}

// A Prober is a Step with any type of input, as the harness sees it.
type Prober interface {
	// Work describes the step's operations.
	Work(operations, bytes float64) models.Work
	// Probe returns a function that readies an input, and one that performs the step on it.
	Probe(params Params, bytes int) (prepare func(), perform func() models.Work)
}

// Probe implements Prober.
func (s *Step[In]) Probe(params Params, bytes int) (prepare func(), perform func() models.Work) {
	if s.Sample == nil {
		panic(fmt.Sprintf("the step %q cannot be calibrated: give it a Sample, or leave it out of Steps", s.Name))
	}
	var in In
	next := s.Sample(params, bytes)
	return func() { in = next() }, func() models.Work {
		operations, bytes := s.Do(in)
		return s.Work(float64(operations), float64(bytes))
	}
}
