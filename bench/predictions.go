package bench

import (
	"context"
	"runtime"
	"time"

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

// predictEach saves the predictions for each of so many samples that lay between the probes. Only the first keeps
// its machine, which is long, and a slow replay is not repeated.
func (f forecast) predictEach(ctx context.Context, probes *calibration, samples int, save func(results.Calibration) error) (err error) {
	const slowReplay = 50 * time.Millisecond
	// Left to itself, the collector would clear up after the replays during the next cell's samples.
	defer runtime.GC()
	replays := true
	for sample := range samples {
		near := probes.around(sample)
		f.machine, f.gate = near.machine(f.classic), near.gate()
		f.machine.Uneven = near.uneven()
		c, start := f.formulas(), time.Now()
		if replays {
			if c.Predicted.Replay, err = f.replay(ctx); err != nil {
				return err
			}
			replays = time.Since(start) < slowReplay
		}
		if sample > 0 {
			c.Machine = models.Machine{}
		}
		if err := save(c); err != nil {
			return err
		}
	}
	return nil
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
	prediction, err := predict.Target{Machine: f.machine, Model: "link"}.Replay(ctx, f.kernel, f.params)
	if err != nil {
		return nil, err
	}
	// Where ranks share cores, the simulated gate has already let them go in turn.
	return new(prediction.Time + max(0, f.gate-simulatedGate(f.machine, f.params.P))), nil
}
