package trace

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// Replay prices the trace's region on the config's machine.
func (t *Trace) Replay(ctx context.Context, config engine.Config) (engine.Result, error) {
	if err := t.check(); err != nil {
		return engine.Result{}, err
	}
	if config.Machine != nil && t.Abstract != config.Machine.Abstract && t.pauses() {
		return engine.Result{}, models.InputErrorf("the trace paces its sends in another unit of time " +
			"than the machine's: give both real times or both abstract ones")
	}
	marks := &marks{numbers: map[string]int32{}}
	timed := config.Machine != nil && !config.Machine.Abstract && config.Machine.Rate == 0 && !t.Abstract
	result, err := engine.Replay(ctx, config, engine.Program{
		Ranks: len(t.Ranks), EarlyDelivery: true,
		Label: func(label int32) string { return marks.labels[label-1] },
		Open: func(rank int) (engine.Source, error) {
			return &source{events: t.Ranks[rank], marks: marks, timed: timed}, nil
		},
	})
	if stuck, ok := errors.AsType[*engine.Deadlock](err); ok {
		err = models.InputErrorf("the trace is not of a run that ended, so record it again: %w", stuck)
	}
	return result, err
}

// Price replays the trace under a model ("link" or empty, "bsp" or "loggp") on a machine, and reports its region.
func (t *Trace) Price(ctx context.Context, machine *models.Machine, model string) (models.Simulation, error) {
	result, err := t.Replay(ctx, engine.Config{Machine: machine, Model: model})
	return result.Simulation, err
}

// Predict is Price, but also returns the trace with the predicted timestamps in place of the measured ones.
func (t *Trace) Predict(ctx context.Context, machine *models.Machine, model string) (*Trace, models.Simulation, error) {
	predicted := &Trace{Label: t.Label, Runner: t.Runner, Transport: "sim", Abstract: machine.Abstract,
		Rate: machine.Rate}
	for _, events := range t.Ranks {
		predicted.Ranks = append(predicted.Ranks, slices.Clone(events))
	}
	unstamped := slices.Clone(predicted.Ranks)
	stamp := func(rank int, _ *engine.Op, start, end float64) {
		unstamped[rank][0].Start, unstamped[rank][0].End = start, end
		unstamped[rank] = unstamped[rank][1:]
	}
	result, err := t.Replay(ctx, engine.Config{Machine: machine, Model: model, Observe: stamp})
	return predicted, result.Simulation, err
}

func (t *Trace) pauses() bool {
	return slices.ContainsFunc(t.Ranks, func(events []Event) bool {
		return slices.ContainsFunc(events, func(e Event) bool { return e.Op == Pause })
	})
}

// A source yields an operation for each of a rank's events.
type source struct {
	events []Event
	marks  *marks
	// phase is the label of the latest mark in the region.
	phase int32
	// timed means that the machine has no rate, so that work keeps its recorded duration if it has one.
	timed bool
}

// marks numbers the labels of marks, from 1.
type marks struct {
	numbers map[string]int32
	labels  []string
}

func (m *marks) number(label string) int32 {
	if m.numbers[label] == 0 && label != "" {
		m.labels = append(m.labels, label)
		m.numbers[label] = int32(len(m.labels))
	}
	return m.numbers[label]
}

func (s *source) Next(op *engine.Op) error {
	if len(s.events) == 0 {
		return io.EOF
	}
	e := &s.events[0]
	s.events = s.events[1:]
	op.Label = s.phase
	switch {
	case e.Op == Compute && e.Duration == 0:
		op.Kind, op.Work, op.Label = engine.Compute, e.Work, 0
	case e.Op == Compute && s.timed:
		op.Kind, op.Duration = engine.Timed, e.Duration
	case e.Op == Compute:
		op.Kind, op.Work = engine.Compute, e.Work
	case e.Op == Send:
		op.Kind, op.Peer, op.Load = engine.Send, int32(e.Peer), e.Load
	case e.Op == Receive:
		op.Kind, op.Peer = engine.Receive, int32(e.Peer)
	case e.Op == Barrier:
		op.Kind = engine.Barrier
	case e.Op == Pause:
		op.Kind, op.Duration = engine.Pause, e.Duration
	case e.Label == models.RegionStart:
		op.Kind, s.phase = engine.RegionStart, 0
	case e.Label == models.RegionStop:
		op.Kind = engine.RegionStop
	default:
		// Any other mark is a pause of no length.
		op.Kind, s.phase = engine.Pause, s.marks.number(e.Label)
	}
	return nil
}
