package kerneltest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport/launch"
)

// Draws says which random cells a formula is tested on. The draws are seeded, so a failure repeats.
type Draws struct {
	// Count is the number of cells for each program and variant; the default is 40, and a quarter runs under -short.
	Count int
	// p is drawn up to MaxP (default 20), and n log-uniformly from MinN to MaxN (defaults 1 and 2,000).
	MaxP, MinN, MaxN int
	// Settings, if set, chooses the grid, block or batch of a cell.
	Settings func(kernels.Params, *rand.Rand) kernels.Params
}

// cells calls try with each random cell, half of them at a power of two, and a topology that fits it.
func (d Draws) cells(params kernels.Params, try func(kernels.Params, models.Topology, *rand.Rand)) {
	random := rand.New(rand.NewPCG(1, 2))
	count, most := cmp.Or(d.Count, 40), cmp.Or(d.MaxP, 20)
	if testing.Short() {
		count = (count + 3) / 4
	}
	low, high := math.Log(float64(cmp.Or(d.MinN, 1))), math.Log(float64(cmp.Or(d.MaxN, 2000)))
	for i := range count {
		cell := params
		cell.P = 1 + random.IntN(most)
		if i%2 == 0 {
			cell.P = 1 << random.IntN(1+int(math.Log2(float64(most))))
		}
		cell.N = int(math.Round(math.Exp(low + random.Float64()*(high-low))))
		cell.Seed = 1 + random.Uint64N(1000)
		if d.Settings != nil {
			cell = d.Settings(cell, random)
		}
		var fitting []models.Topology
		for _, topology := range models.Topologies() {
			if topology.Check(cell.P) == nil {
				fitting = append(fitting, topology)
			}
		}
		try(cell, fitting[random.IntN(len(fitting))], random)
	}
}

// A Bound is how far a formula may be from what is counted: Relative times the count, plus Absolute.
// The zero Bound asks for equality, up to rounding.
type Bound struct{ Relative, Absolute float64 }

func (b Bound) holds(formula, counted float64) bool {
	const rounding = 1e-9
	return math.Abs(formula-counted) <= (b.Relative+rounding)*counted+b.Absolute
}

// BSPBounds bounds a BSP formula's W, H and S.
type BSPBounds struct{ W, H, S Bound }

// BSPFormulas compares the counted w, h and s of the bsp program with its formula, or with its skeleton's counts
// where the formula does not hold. Nil bounds ask for equality.
func (k *Tester) BSPFormulas(t *testing.T, draws Draws, bounds func(kernels.Params) BSPBounds) {
	wanted := func(program kernels.Program) bool { return program.Runner == "bsp" && program.BSP != nil }
	k.each(t, wanted, func(t *testing.T, program kernels.Program, params kernels.Params) {
		draws.cells(params, func(cell kernels.Params, _ models.Topology, _ *rand.Rand) {
			result := k.Run(t, Cell{Params: cell, Options: launch.Options{Count: true}})
			var within BSPBounds
			if bounds != nil {
				within = bounds(result.Params)
			}
			cost, machine := program.BSP(result.Params), &models.Machine{Abstract: true, BSP: &models.BSP{G: 1, L: 1}}
			if !program.FormulaHolds(result.Params, machine, "bsp") && program.Skeleton != nil {
				options := launch.Options{P: cell.P, Machine: machine, Model: "bsp", Count: true}
				cost = ReplaySkeleton(t, program.Skeleton(result.Params), options).Counts.Supersteps
			}
			w, h, s := cost.Totals()
			countedW, countedH, countedS := result.Counts.Supersteps.Totals()
			if !within.W.holds(w, countedW) || !within.H.holds(h, countedH) || !within.S.holds(s, countedS) {
				t.Errorf("%s: the formula gives w, h, s = %.1f, %.1f, %.1f, but the counts are %.0f, %.0f, %.0f",
					describe(result.Params), w, h, s, countedW, countedH, countedS)
			}
		})
	})
}

// LinkFormulas compares each program's time on sim with its link formula, on random topologies, link delays and
// software overheads, without congestion, wherever the formula claims to hold. A nil bound asks for equality.
func (k *Tester) LinkFormulas(t *testing.T, draws Draws, bound func(kernels.Params, *models.Machine) Bound) {
	wanted := func(program kernels.Program) bool { return program.Link != nil && program.Runner != kernels.Sequential }
	k.each(t, wanted, func(t *testing.T, program kernels.Program, params kernels.Params) {
		worst := 0.0
		draws.cells(params, func(cell kernels.Params, topology models.Topology, random *rand.Rand) {
			machine := randomMachine(topology, random)
			if !program.FormulaHolds(k.settle(t, cell), machine, "link") {
				return
			}
			result := k.Run(t, Cell{Params: cell, Transport: "sim", Options: launch.Options{Machine: machine}})
			var within Bound
			if bound != nil {
				within = bound(result.Params, machine)
			}
			formula, simulated := program.Link(result.Params, machine).Sum().Total(), result.Simulation.Time
			if simulated > 0 {
				worst = max(worst, math.Abs(formula/simulated-1))
			}
			if link := machine.Link; !within.holds(formula, simulated) {
				t.Errorf("%s, %s, T = P = %g, send %v, receive %v: the formula gives %.1f, but sim takes %.1f",
					describe(result.Params), topology, link.Transmit, link.Send, link.Receive, formula, simulated)
			}
		})
		t.Logf("the largest error is %.1f%%", 100*worst)
	})
}
