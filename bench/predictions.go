package bench

import (
	"context"
	"runtime"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
)

// A forecast is all that a cell's predictions may use. No timing of the cell's program is among it.
type forecast struct {
	kernel kernels.Kernel
	params kernels.Params
	// counted serves a BSP program that has no formula.
	counted models.BSPCost
	// classic is bspbench's machine, and machine the calibrated one.
	classic, machine *models.Machine
	// gate is what the start gate adds to a timed region.
	gate float64
}

// formulas returns the predictions that are arithmetic.
func (f forecast) formulas() results.Calibration {
	c := results.Calibration{Machine: *f.machine}
	program, _ := f.kernel.Program(f.params.Runner) // The cell is settled.
	if program.Link != nil && f.machine.Link != nil {
		c.Predicted.Link = new(f.gate + predict.Link(program, f.params, f.machine).Sum().Total())
	}
	if f.params.Runner != "bsp" || f.machine.BSP == nil {
		return c
	}
	cost := f.counted
	if program.BSP != nil {
		cost = program.BSP(f.params)
	}
	// The gate is shared out over the syncs, so that r, g and l alone give the prediction.
	withGate := f.machine.Clone()
	if _, _, syncs := cost.Totals(); syncs > 0 {
		withGate.BSP.L += f.gate / syncs
	}
	split, values := predict.BSP(cost, withGate, f.params.P)
	c.Predicted.Classic, c.Predicted.BSP = new(predict.Classic(cost, f.classic).Total()), new(split.Total())
	if values.R > 0 {
		c.BSP = &values
	}
	return c
}

// replay runs the program in virtual time. It returns nil for one too large to run beside the ranks.
func (f forecast) replay(ctx context.Context) (*float64, error) {
	if f.kernel.Memory != nil && 2*f.kernel.Memory(f.params) > memory.Total() {
		return nil, nil
	}
	// Left to itself, the collector would clear up after the replay during the next sample.
	defer runtime.GC()
	prediction, err := predict.Target{Machine: f.machine, Model: "link"}.Replay(ctx, f.kernel, f.params)
	if err != nil {
		return nil, err
	}
	// Where ranks share cores, the simulated gate has already let them go in turn.
	simulatedGate := (f.machine.Sharing(f.params.P) - 1) * f.machine.Switch
	return new(prediction.Time + max(0, f.gate-simulatedGate)), nil
}
