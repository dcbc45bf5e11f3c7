package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/memory"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
	"github.com/gongbench/gong/transport/sim"
)

// Replay runs the kernel's real program for settled params in virtual time, and checks its answer. It needs no
// formula, but takes as long as the computation does on one core, and as much memory as all ranks together.
func (t Target) Replay(ctx context.Context, k kernels.Kernel, params kernels.Params) (Prediction, error) {
	return t.replay(ctx, k, params, false)
}

func (t Target) replay(ctx context.Context, k kernels.Kernel, params kernels.Params, explain bool) (Prediction, error) {
	seen, err := t.run(ctx, k, params, explain)
	if err != nil {
		return Prediction{}, err
	}
	p := t.Simulated(*seen.Simulation)
	p.Params = &params
	p.explain(*seen.Engine)
	if runners.Named(params.Runner).Supersteps {
		p.Counts = countsOf(seen.Counts.Supersteps)
	}
	if k.Work != nil || k.Collective {
		t.addSpeedup(&p, k)
	}
	p.Warnings = t.outsideCounts(*seen.Counts, p.Time*float64(params.P))
	return p, nil
}

// CheckReplay refuses a replay that has too many ranks, or needs more memory than this computer has.
func (t Target) CheckReplay(k kernels.Kernel, params kernels.Params) error {
	if err := sim.Check(params.P, t.Machine, t.Model); err != nil {
		return usage.Errorf("%s on %s is priced by running it in virtual time: %w", k.Name, params.Runner, err)
	}
	bytes := memory.Ranks("sim", params.P)
	if k.Memory != nil {
		bytes += k.Memory(params)
	}
	return cmp.Or(memory.Check(fmt.Sprintf("a replay of %s at n = %d, p = %d", k.Name, params.N, params.P), bytes),
		checkMessages(k, params))
}

func checkMessages(k kernels.Kernel, params kernels.Params) error {
	if k.LargestMessage == nil || k.LargestMessage(params) <= transport.MaxMessage {
		return nil
	}
	return usage.Errorf("a replay of %s at n = %d, p = %d sends a message of about %.3g GiB, and the limit is %d GiB: "+
		"lower --n", k.Name, params.N, params.P, k.LargestMessage(params)/(1<<30), transport.MaxMessage>>30)
}

func (t Target) simulate(ctx context.Context, k kernels.Kernel, params kernels.Params) (launch.Observations, error) {
	return t.run(ctx, k, params, false)
}

func (t Target) run(
	ctx context.Context, k kernels.Kernel, params kernels.Params, explain bool,
) (launch.Observations, error) {
	if err := t.CheckReplay(k, params); err != nil {
		return launch.Observations{}, err
	}
	wrong := make([]string, params.P)
	options := launch.Options{P: params.P, Machine: t.Machine, Model: t.Model, Count: true, Explain: explain}
	seen, err := launch.Run(ctx, "sim", options, func(ep transport.Endpoint) {
		wrong[ep.Rank()] = k.Execute(ep, params, 1).Wrong
	})
	if err != nil {
		return seen, fmt.Errorf("replaying %s on %s: %w", k.Name, params.Runner, err)
	}
	if rank := slices.IndexFunc(wrong, func(reason string) bool { return reason != "" }); rank >= 0 {
		return seen, fmt.Errorf("%s on %s gave a wrong answer on rank %d: %s", k.Name, params.Runner, rank, wrong[rank])
	}
	return seen, nil
}

// Simulated describes a run in virtual time, such as a priced trace. Its split is the mean over the ranks.
func (t Target) Simulated(run models.Simulation) Prediction {
	var split Split
	ranks := float64(len(run.Ranks))
	for _, a := range run.Ranks {
		split = split.plus(Split{a.Computation / ranks, a.Communication / ranks, a.Synchronisation / ranks})
	}
	p := t.newPrediction(ByReplay, run.Time, split)
	if t.Model == "link" {
		p.Communication = &split.Communication
	}
	p.compareWith(run.Sequential, len(run.Ranks))
	return p
}

// Scheduled describes the finish times of a GOAL schedule's ranks, which say nothing of the split.
//
// Deprecated: Replayer.Schedule prices a schedule under any model, with its split.
func (t Target) Scheduled(finish []float64) Prediction {
	latest := 0.0
	for _, time := range finish {
		latest = max(latest, time)
	}
	p := t.newPrediction(ByReplay, latest, Split{})
	p.Finish = finish
	return p
}
