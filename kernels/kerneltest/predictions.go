package kerneltest

import (
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport/launch"
)

// formulaBound is what Program.Holds promises.
var formulaBound = Bound{Relative: 0.1}

// Predictions holds all that can stand in for a program to the program itself, on random clusters and under every
// model: a closed form within 10% wherever it claims to hold, and a skeleton within its bound everywhere.
func (k *Tester) Predictions(t *testing.T, draws Draws, skeletonBound Bound) {
	wanted := func(program kernels.Program) bool { return program.Skeleton != nil }
	k.each(t, wanted, func(t *testing.T, program kernels.Program, params kernels.Params) {
		var formulas, skeletons comparisons
		acrossNodes := 0
		draws.cells(params, func(cell kernels.Params, topology models.Topology, random *rand.Rand) {
			model := []string{"link", "link", "link", "bsp", "loggp"}[random.IntN(5)]
			options := launch.Options{P: cell.P, Machine: RandomCluster(topology, cell.P, random), Model: model}
			// One repetition, as in a prediction: on bsp each has an order of sends of its own.
			cell = k.settle(t, cell)
			result, err := inProcess(k.kernel, "sim", options, cell, 1)
			if err = cmp.Or(err, verdict(result.Results)); err != nil {
				t.Fatalf("%s: %v", describe(cell), err)
			}
			simulated := result.Simulation.Time
			compare := func(name string, made *comparisons, predicted float64, within Bound) {
				if made.add(predicted, simulated); predicted < 0 || !within.holds(predicted, simulated) {
					machine, _ := json.Marshal(options.Machine)
					t.Errorf("%s under %s: the %s gives %.1f, but sim takes %.1f on %s",
						describe(cell), model, name, predicted, simulated, machine)
				}
			}
			if time, found := closedForm(program, cell, options.Machine, model); found {
				compare("formula", &formulas, time, formulaBound)
				if perNode := options.Machine.RanksPerNode(model); 0 < perNode && perNode < cell.P {
					acrossNodes++
				}
			}
			if skeleton := program.Skeleton(cell); skeleton.Run != nil {
				compare("skeleton", &skeletons, ReplaySkeleton(t, skeleton, options).Simulation.Time, skeletonBound)
			}
		})
		t.Logf("%d formulas, %d of them across nodes, within %.1f%%; %d skeletons within %.1f%%",
			formulas.count, acrossNodes, 100*formulas.worst, skeletons.count, 100*skeletons.worst)
	})
}

type comparisons struct {
	count int
	worst float64
}

func (c *comparisons) add(predicted, simulated float64) {
	if c.count++; simulated > 0 {
		c.worst = max(c.worst, math.Abs(predicted/simulated-1))
	}
}

// closedForm returns the time by the model's formula, if the program has one that holds.
func closedForm(program kernels.Program, params kernels.Params, m *models.Machine, model string) (float64, bool) {
	if !program.FormulaHolds(params, m, model) {
		return 0, false
	}
	if model == "link" {
		return program.Link(params, m).Sum().Total(), true
	}
	w, h, s := program.BSP(params).Totals()
	b := m.BSP.On(params.P)
	return w + h*b.G + s*b.L, true
}

// ReplaySkeleton runs a skeleton on sim, and ends the test if it fails.
func ReplaySkeleton(t testing.TB, skeleton kernels.Skeleton, options launch.Options) launch.Observations {
	t.Helper()
	seen, err := launch.Run(t.Context(), "sim", options, skeleton.Execute)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}
