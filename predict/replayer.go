package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/goal"
	"github.com/gongbench/gong/models/trace"
)

// A Replayer makes subjects of recorded programs, which the event engine prices under any model.
type Replayer struct{}

// A Stretch is the time that the critical path spends in one step or at one call site.
type Stretch struct {
	Label string  `json:"label"`
	Time  float64 `json:"time"`
	Split Split   `json:"split"`
}

// Trace returns the subject for a trace that gong run saved.
func (r Replayer) Trace(name string, recorded *trace.Trace) Subject {
	replay := func(ctx context.Context, config engine.Config) (engine.Result, error) {
		run, err := recorded.Price(ctx, config.Machine, config.Model)
		return engine.Result{Simulation: run}, err
	}
	s := r.subject(name, len(recorded.Ranks), replay, func(t Target, _ engine.Result, p *Prediction) {
		p.Warnings = t.OutsideTrace(recorded, p.Time)
	})
	s.Needs, s.Short = Needs{Runner: recorded.Runner}, cmp.Or(recorded.Label, name)
	return s
}

// Schedule returns the subject for a GOAL schedule.
func (r Replayer) Schedule(name string, schedule *goal.Schedule) Subject {
	replay := func(ctx context.Context, config engine.Config) (engine.Result, error) {
		if config.Model != "loggp" {
			return engine.Result{}, usage.Errorf("a schedule is priced under the loggp model")
		}
		finish, err := schedule.Finish(ctx, config.Machine)
		return engine.Result{Simulation: models.Simulation{Time: slices.Max(append(finish, 0))}, Finish: finish}, err
	}
	return r.subject(name, schedule.Ranks(), replay, func(_ Target, result engine.Result, p *Prediction) {
		p.Finish = result.Finish
	})
}

func (r Replayer) subject(name string, ranks int, replay func(context.Context, engine.Config) (engine.Result, error),
	complete func(Target, engine.Result, *Prediction),
) Subject {
	price := func(ctx context.Context, t Target, _ Size) (Prediction, error) {
		result, err := replay(ctx, engine.Config{
			Machine: t.Machine, Model: t.Model,
		})
		if err != nil {
			return Prediction{}, fmt.Errorf("%s: %w", name, blameInput(ctx, err))
		}
		p := t.Replayed(result)
		complete(t, result, &p)
		return p, nil
	}
	return Subject{Name: name, Family: "programs", Short: name, Price: price,
		Needs: Needs{NoRate: true}, Ranks: []int{ranks}, Sizes: []int{0}}
}

// blameInput marks the failure of a replay as the file's, since nothing else runs in one.
func blameInput(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return usage.Errorf("%w", err)
}

// Replayed describes the engine's result. Its split is the mean over the ranks.
func (t Target) Replayed(result engine.Result) Prediction {
	p := t.Simulated(result.Simulation)
	p.Collectives, p.BusiestLink = result.Choices, result.BusiestLink
	if len(result.Choices) > 0 {
		p.Library = result.Library
	}
	if steps := result.Supersteps; steps != nil {
		p.Counts = &Counts{steps.W, steps.H, steps.S}
		p.WorkTime = &steps.WorkTime
		// Recorded work is known only by its time, which the machine's rate turns into flops.
		if flops := t.Flops(steps.WorkTime); steps.W == 0 && flops != nil {
			p.W = *flops
		}
	}
	for _, s := range result.CriticalPath {
		p.CriticalPath = append(p.CriticalPath, Stretch{s.Label, s.Total(), Split(s.Activity)})
		p.BusiestRank = &result.BusiestRank
	}
	return p
}
