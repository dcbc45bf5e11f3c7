package predict

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/transport/launch"
	"github.com/gongbench/gong/transport/sim"
)

// The methods by which a kernel is priced, as Prediction.Method names them.
const (
	// ByFormula is a closed form, where it is within 10% of the event engine.
	ByFormula = "formula"
	// BySkeleton is a replay of the program's work and messages, without its data.
	BySkeleton = "skeleton"
	// ByReplay is a run of the program itself in virtual time.
	ByReplay = "replay"
	// ByEstimate is a closed form outside the range in which it holds, for a cell that is too large to replay.
	ByEstimate = "estimate"
)

// Where a closed form can stand in, a replay is held to about a second by these limits.
const (
	mostSkeletonEvents = 1e6
	mostProgramEvents  = 1e5
	mostOperations     = 1e9
	mostBytes          = 256 << 20
)

// Method returns the way in which Price would price the kernel for settled params.
func (t Target) Method(k kernels.Kernel, params kernels.Params) (string, error) {
	program, err := k.Program(params.Runner)
	if err != nil {
		return "", err
	}
	// No closed form knows of congestion.
	estimable := HasFormula(k, params.Runner, t.Model) && !t.congested()
	if estimable && program.FormulaHolds(params, t.Machine, t.Model) {
		return ByFormula, nil
	}
	var skeleton kernels.Skeleton
	if program.Skeleton != nil {
		skeleton = program.Skeleton(params)
	}
	fits := sim.Check(params.P, t.Machine, t.Model) == nil && checkMessages(k, params) == nil
	switch {
	case skeleton.Run != nil && (!estimable || fits && skeleton.Events <= mostSkeletonEvents):
		return BySkeleton, nil
	case !estimable || skeleton.Run == nil && fits && quickToRun(k, params):
		return ByReplay, nil
	}
	return ByEstimate, nil
}

// quickToRun judges a program by the skeletons of the kernel's others, which send much the same messages.
func quickToRun(k kernels.Kernel, params kernels.Params) bool {
	long := func(p kernels.Program) bool {
		return p.Skeleton != nil && p.Skeleton(params).Events > mostProgramEvents
	}
	return !slices.ContainsFunc(k.Programs, long) &&
		(k.Work == nil || models.Superstep{Work: k.Work(params)}.W() <= mostOperations) &&
		(k.Memory == nil || k.Memory(params) <= mostBytes)
}

// Price prices the kernel for settled params by the quickest method that is accurate for the cell and the machine.
func (t Target) Price(ctx context.Context, k kernels.Kernel, params kernels.Params) (Prediction, error) {
	return t.price(ctx, k, params, false)
}

// price adds a replay's critical path if it is to explain.
func (t Target) price(
	ctx context.Context, k kernels.Kernel, params kernels.Params, explain bool,
) (p Prediction, err error) {
	method, err := t.Method(k, params)
	if err != nil {
		return p, err
	}
	program, _ := k.Program(params.Runner)
	switch method {
	case ByReplay:
		return t.replay(ctx, k, params, explain)
	case BySkeleton:
		p, err = t.replaySkeleton(ctx, k, program, params, explain)
	}
	if errors.Is(err, engine.ErrHorizon) && HasFormula(k, params.Runner, t.Model) {
		method = ByEstimate
	} else if err != nil {
		return p, err
	}
	if method != BySkeleton {
		p = t.closedForm(k, program, params)
	}
	if p.Params, p.Method = &params, method; method == ByEstimate {
		p.Warnings = append(p.Warnings, "an estimate is a closed form for a cell that is too large to replay quickly: "+
			"it can be out by half where ranks queue or fall out of step, and --replay runs the program instead")
	}
	t.addSpeedup(&p, k)
	return p, nil
}

// addSpeedup compares a kernel's prediction with its best sequential program. A collective has none.
func (t Target) addSpeedup(p *Prediction, k kernels.Kernel) {
	p.Sequential, p.Speedup, p.Efficiency = nil, nil, nil
	if k.Work != nil && !k.Collective {
		p.compareWith(compute(t.Machine, k.Work(*p.Params)), p.P)
	}
}

func (t Target) replaySkeleton(
	ctx context.Context, k kernels.Kernel, program kernels.Program, params kernels.Params, explain bool,
) (Prediction, error) {
	skeleton := program.Skeleton(params)
	name := fmt.Sprintf("the skeleton of %s at n = %d, p = %d", k.Name, params.N, params.P)
	if err := sim.Check(params.P, t.Machine, t.Model); err != nil {
		return Prediction{}, usage.Errorf("%s is replayed in virtual time: %w", name, err)
	}
	// At worst every message is in flight at once.
	const bytesPerEvent = 100
	if err := memory.Check(name, bytesPerEvent*skeleton.Events); err != nil {
		return Prediction{}, err
	}
	counted := program.BSP != nil || t.calibrated()
	options := launch.Options{P: params.P, Machine: t.Machine, Model: t.Model, Count: counted, Explain: true}
	seen, err := launch.Run(ctx, "sim", options, skeleton.Execute)
	if err != nil {
		return Prediction{}, fmt.Errorf("replaying %s: %w", name, err)
	}
	p := t.alongPath(*seen.Engine)
	if explain {
		p.explain(*seen.Engine)
	}
	if t.calibrated() {
		p.Warnings = t.outsideCounts(*seen.Counts, p.Time*float64(params.P))
	}
	if program.BSP != nil && t.Model == "bsp" {
		counts := t.bspPrediction(byName(seen.Counts.Supersteps), params.P)
		p.Counts, p.Terms = counts.Counts, counts.Terms
		if t.Machine.Sharing(params.P) == 1 {
			p.Split, p.Dominant = counts.Split, counts.Dominant
		}
		if counts.Effective != nil {
			p.Effective = new(effective(seen.Counts.Supersteps, t.Machine, p.Split))
		}
	}
	return p, nil
}

// alongPath describes a skeleton's run as a formula would: by the terms of its critical path, not by the mean rank.
func (t Target) alongPath(result engine.Result) Prediction {
	var split Split
	var terms []Term
	for _, s := range result.CriticalPath {
		term := Term{Name: s.Label, Time: s.Total()}
		// The path does not tell a message's delay from its overheads.
		if link := t.Machine.Link; t.Model == "link" && link.Send.At(0)+link.Receive.At(0) == 0 {
			term.Delays = &Delays{Compute: s.Computation, Delay: s.Communication + s.Synchronisation}
		}
		split, terms = split.plus(Split(s.Activity)), append(terms, term)
	}
	p := t.newPrediction(BySkeleton, result.Time, split)
	if p.Terms = terms; t.Model == "link" {
		p.Communication = new(split.Communication + split.Synchronisation)
	}
	return p
}

// byName adds up the supersteps of each name, as the terms of a formula do.
func byName(supersteps models.BSPCost) (terms models.BSPCost) {
	for _, s := range supersteps {
		i := slices.IndexFunc(terms, func(term models.Superstep) bool { return term.Name == s.Name })
		if i < 0 {
			i, terms = len(terms), append(terms, models.Superstep{Name: s.Name})
		}
		term := &terms[i]
		term.Work = append(term.Work, s.Work...)
		term.H, term.Requests, term.Syncs = term.H+s.H, term.Requests+s.Requests, term.Syncs+s.Syncs
	}
	return terms
}
