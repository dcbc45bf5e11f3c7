package bench

import (
	"context"
	"errors"
	"time"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
)

// A predictor has all that a cell's interleaved predictions may use. No timing of the cell's program is among it.
type predictor struct {
	kernel kernels.Kernel
	params kernels.Params
	counts *models.Counts
	// classic is bspbench's machine, machine the calibrated one, and saved that of the cell's forecast, if it has one.
	classic, machine, saved *models.Machine
	// gate is what the start gate adds to a timed region.
	gate float64
}

// Each of the predictions adds itself to a calibration, if it applies to the cell.
var predictions = [...]func(predictor, context.Context, *results.Calibration) error{
	predictor.link, predictor.bsp, predictor.replay,
}

// Only one calibration in predictionPeriod keeps its machine, which is long, and has the predictions that are slow.
const predictionPeriod = 3

// predict makes the cell's next calibration from the probes.
func (p predictor) predict(ctx context.Context, probes *calibration, done *tally) (c results.Calibration, err error) {
	const slow = 20 * time.Millisecond
	if p.machine, err = probes.machine(ctx, p.classic); err != nil {
		return c, err
	}
	p.machine.Uneven, p.gate = probes.uneven(), probes.gate()
	whole := done.calibrations%predictionPeriod == 0
	c.Drift = p.drift()
	if predict.ChargeEviction(p.machine, p.counts, probes.eviction()); whole {
		c.Machine = *p.machine
	}
	for i, add := range predictions {
		if start := time.Now(); whole || !done.slow[i] {
			if err := add(p, ctx, &c); err != nil {
				return c, err
			}
			done.slow[i] = time.Since(start) > slow
		}
	}
	return c, nil
}

// formulas returns the predictions of the cost models.
func (p predictor) formulas(ctx context.Context) (results.Calibration, error) {
	c := results.Calibration{Machine: *p.machine}
	c.Machine.Probed = nil
	err := errors.Join(p.link(ctx, &c), p.bsp(ctx, &c))
	return c, err
}

func (p predictor) link(ctx context.Context, c *results.Calibration) error {
	if !predict.HasFormula(p.kernel, p.params.Runner, "link") || p.machine.Link == nil {
		return nil
	}
	priced, err := predict.Target{Machine: p.machine, Model: "link"}.Price(ctx, p.kernel, p.params)
	if err == nil {
		c.Predicted.Link = new(priced.Time + predict.GateBeyond(priced, p.machine, p.params.P, p.gate))
	}
	return err
}

// bsp adds the textbook's prediction too. A program with no formula is priced by its counts.
func (p predictor) bsp(ctx context.Context, c *results.Calibration) error {
	if !runners.Named(p.params.Runner).Supersteps || p.machine.BSP == nil {
		return nil
	}
	program, _ := p.kernel.Program(p.params.Runner) // The cell is settled.
	cost := p.counts.Supersteps
	if program.BSP != nil {
		cost = program.BSP(p.params)
	}
	// The gate is shared out over the syncs, so that r, g and l alone give the prediction.
	target := predict.Target{Machine: p.machine.Clone(), Model: "bsp"}
	if _, _, syncs := cost.Totals(); syncs > 0 {
		target.Machine.BSP.L += p.gate / syncs
	}
	split, values := predict.BSP(cost, target.Machine, p.params.P)
	c.Predicted.Classic, c.Predicted.BSP = new(predict.Classic(cost, p.classic).Total()), new(split.Total())
	if program.BSP != nil {
		target.Machine.Uneven = nil
		priced, err := target.Price(ctx, p.kernel, p.params)
		if err != nil {
			return err
		}
		if priced.Effective != nil {
			c.Predicted.BSP, values = &priced.Time, *priced.Effective
		}
	}
	if values.R > 0 {
		c.BSP = &values
	}
	return nil
}

// replay runs the program in virtual time, unless it is too large to run beside the ranks.
func (p predictor) replay(ctx context.Context, c *results.Calibration) error {
	if p.kernel.Memory != nil && 2*(p.kernel.Memory(p.params)+memory.Ranks("sim", p.params.P)) > memory.Total() {
		return nil
	}
	priced, err := predict.Target{Machine: p.machine, Model: "link"}.Replay(ctx, p.kernel, p.params)
	if err == nil {
		c.Predicted.Replay = new(priced.Time + predict.GateBeyond(priced, p.machine, p.params.P, p.gate))
	}
	return err
}

// drift prices the cell's counted work and messages on both machines. It uses no timing of the cell.
func (p predictor) drift() *results.Drift {
	if p.saved == nil {
		return nil
	}
	change := func(cost func(*models.Machine) float64) *float64 {
		if before := cost(p.saved); before > 0 {
			return new(cost(p.machine)/before - 1)
		}
		return nil
	}
	return &results.Drift{
		Compute: change(func(m *models.Machine) float64 { return computeTime(m, p.counts.Work) }),
		Link: change(func(m *models.Machine) (time float64) {
			for _, size := range p.counts.Sizes {
				time += size.Y * (m.Link.Over(1, size.X).Total() + m.Link.Barrier*syncsPerMessage(p.counts))
			}
			return time
		}),
	}
}

// syncsPerMessage shares a program's syncs out over its messages, since the probes cannot tell their times well apart.
func syncsPerMessage(counts *models.Counts) float64 {
	_, _, syncs := counts.Supersteps.Totals()
	return syncs / float64(counts.Messages)
}
