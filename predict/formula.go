package predict

import (
	"context"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// MaxRanks is the largest p that is priced.
const MaxRanks = 1 << 24

// Settle fills in the kernel's defaults, and refuses params that cannot be priced.
func Settle(k kernels.Kernel, params kernels.Params) (kernels.Params, error) {
	if params.P > MaxRanks {
		return params, usage.Errorf("p is %d: predict's limit is %d", params.P, MaxRanks)
	}
	return k.Settle(params)
}

// HasFormula reports whether the kernel's program for the runner has a formula under the model.
func HasFormula(k kernels.Kernel, runner, model string) bool {
	program, err := k.Program(runner)
	return err == nil && (model == "bsp" && program.BSP != nil || model == "link" && program.Link != nil)
}

// Formula is Price for a program that has a formula under the model, and an error for any other.
func (t Target) Formula(k kernels.Kernel, params kernels.Params) (Prediction, error) {
	if _, err := formulaOf(k, params, t.Model); err != nil {
		return Prediction{}, err
	}
	return t.Price(context.Background(), k, params)
}

// Time is Formula's time alone, for a search.
func (t Target) Time(k kernels.Kernel, params kernels.Params) (float64, error) {
	p, err := t.Formula(k, params)
	return p.Time, err
}

// closedForm evaluates the program's formula under the model, which it must have.
func (t Target) closedForm(k kernels.Kernel, program kernels.Program, params kernels.Params) Prediction {
	var p Prediction
	if t.Model == "bsp" {
		cost := program.BSP(params)
		p = t.bspPrediction(cost, params.P)
		p.Warnings = t.outsideSupersteps(cost, p.Time)
	} else {
		p = t.linkPrediction(Link(program, params, t.Machine))
		// A link formula keeps no sizes, but the variant's BSP formula has the same steps and much the same messages.
		for _, twin := range k.Programs {
			if _, err := k.Settle(withRunner(params, twin.Runner)); err == nil && twin.BSP != nil && t.calibrated() {
				p.Warnings = t.outsideSupersteps(twin.BSP(withRunner(params, twin.Runner)), p.Time)
			}
		}
	}
	p.Note = program.Note
	return p
}

func formulaOf(k kernels.Kernel, params kernels.Params, model string) (kernels.Program, error) {
	if !HasFormula(k, params.Runner, model) {
		return kernels.Program{}, usage.Errorf("%s on %s has no %s formula", k.Name, params.Runner, model)
	}
	return k.Program(params.Runner)
}

func withRunner(params kernels.Params, runner string) kernels.Params {
	params.Runner = runner
	return params
}

// Link evaluates the program's closed form under the link model, whether or not it holds. Ranks that share a core take
// turns at their computation and their overheads, unless the formula has its own term for that.
func Link(program kernels.Program, params kernels.Params, m *models.Machine) models.LinkCost {
	cost := program.Link(params, m)
	if program.LinkSharesCores {
		return cost
	}
	for i := range cost {
		cost[i].Compute *= m.Sharing(params.P)
		cost[i].Overhead *= m.Sharing(params.P)
	}
	return cost
}

func (t Target) bspPrediction(cost models.BSPCost, ranks int) Prediction {
	m := t.Machine
	split, values := BSP(cost, m, ranks)
	p := t.newPrediction(ByFormula, split.Total(), split)
	p.Counts = countsOf(cost)
	for _, s := range cost {
		p.Terms = append(p.Terms, Term{Name: s.Name, Time: priceSuperstep(s, m, ranks).Total(),
			Counts: &Counts{s.W(), s.H, s.Syncs}})
	}
	if values.R > 0 && (len(m.Steps) > 0 || len(m.BSP.Block) > 0 || m.Sharing(ranks) > 1) {
		p.Effective = &values
	}
	return p
}

func countsOf(cost models.BSPCost) *Counts {
	w, h, s := cost.Totals()
	return &Counts{w, h, s}
}

func (t Target) linkPrediction(cost models.LinkCost) Prediction {
	var terms []Term
	var sum Delays
	for _, term := range cost {
		if link := t.Machine.Link; link.Lumped && link.Send.At(0) == 0 && link.Receive.At(0) == 0 {
			term.Delay, term.Overhead = term.Delay+term.Overhead, 0
		}
		terms = append(terms, Term{Name: term.Name, Time: term.Total(),
			Delays: &Delays{term.Compute, term.Delay, term.Overhead}})
		sum = Delays{sum.Compute + term.Compute, sum.Delay + term.Delay, sum.Overhead + term.Overhead}
	}
	split := Split{Computation: sum.Compute, Communication: sum.Delay + sum.Overhead}
	p := t.newPrediction(ByFormula, split.Total(), split)
	p.Terms, p.Communication = terms, &sum.Delay
	return p
}
