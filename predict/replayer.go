package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/goal"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/record"
)

// A Replayer makes subjects of recorded programs, which the event engine prices under any model.
type Replayer struct {
	// Library names the MPI library whose rules choose the algorithms of collectives; by default it is the machine's.
	// Algorithms overrides them, by the collective's name.
	Library    string
	Algorithms map[string]string
	// Explain asks for the critical path, and the busiest rank and link.
	Explain bool
}

// A Stretch is the time that the critical path spends in one step or at one call site.
type Stretch struct {
	Label string  `json:"label"`
	Time  float64 `json:"time"`
	Split Split   `json:"split"`
}

// Trace returns the subject for a trace that gong run saved.
func (r Replayer) Trace(name string, recorded *trace.Trace) Subject {
	s := r.subject(name, len(recorded.Ranks), recorded.Replay, func(t Target, _ engine.Result, p *Prediction) {
		p.Warnings = t.OutsideTrace(recorded, p.Time)
	})
	s.Needs, s.Short = Needs{Runner: recorded.Runner}, cmp.Or(recorded.Label, name)
	return s
}

// Recording returns the subject for an MPI program that gong record saved.
func (r Replayer) Recording(recording *record.Recording) Subject {
	var warnings []string
	for _, warning := range recording.Warnings {
		warnings = append(warnings, recording.Path+": "+warning)
	}
	complete := func(t Target, _ engine.Result, p *Prediction) {
		p.Recorded, p.Warnings = &recording.Seconds, slices.Clip(warnings)
		p.Note = "each rank's work takes the CPU time that was recorded, which --what-if compute=2 would halve"
		if p.Counts != nil && t.Mflops() == nil {
			p.Warnings = append(p.Warnings, "W is known only as a time, work_time in JSON: add --r MFLOPS for flops")
		}
		if m := t.Machine; m.Sharing(m.P) > 1 {
			p.Warnings = append(p.Warnings,
				fmt.Sprintf("%d ranks share the machine's %d cores: --cores %[1]d gives each its own", m.P, m.Cores))
		}
	}
	s := r.subject(recording.Path, recording.Ranks, recording.Replay, complete)
	s.recorded, s.warnings, s.Check = recording.Seconds, warnings, needRealTime
	return s
}

func needRealTime(t Target, _ Size) error {
	if t.Machine.Abstract && t.Machine.Rate == 0 {
		return usage.Errorf("a recording's work is in seconds, so it needs a machine in real time: " +
			"give --machine a file from gong probe --mpi, give the times a unit, as in --delay 2us, " +
			"or add --r MFLOPS")
	}
	return nil
}

// Schedule returns the subject for a GOAL schedule.
func (r Replayer) Schedule(name string, schedule *goal.Schedule) Subject {
	return r.subject(name, schedule.Ranks(), schedule.Replay, func(_ Target, result engine.Result, p *Prediction) {
		p.Finish = result.Finish
	})
}

// Program returns the subject for any stream of operations.
func (r Replayer) Program(name string, program engine.Program) Subject {
	replay := func(ctx context.Context, config engine.Config) (engine.Result, error) {
		return engine.Replay(ctx, config, program)
	}
	return r.subject(name, program.Ranks, replay, func(Target, engine.Result, *Prediction) {})
}

func (r Replayer) subject(name string, ranks int, replay func(context.Context, engine.Config) (engine.Result, error),
	complete func(Target, engine.Result, *Prediction),
) Subject {
	price := func(ctx context.Context, t Target, _ Size) (Prediction, error) {
		result, err := replay(ctx, engine.Config{
			Machine: t.Machine, Model: t.Model, Library: r.Library, Algorithms: r.Algorithms, Explain: r.Explain,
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
	p.Collectives = result.Choices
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
	p.explain(result)
	return p
}

// explain adds the critical path, if the result has one.
func (p *Prediction) explain(result engine.Result) {
	for _, s := range result.CriticalPath {
		p.CriticalPath = append(p.CriticalPath, Stretch{s.Label, s.Total(), Split(s.Activity)})
	}
	if len(p.CriticalPath) > 0 {
		p.BusiestRank, p.BusiestLink = &result.BusiestRank, result.BusiestLink
	}
}
