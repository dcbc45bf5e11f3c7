// Package trace holds what a program did, operation by operation, and prices it on any machine without running it.
package trace

import (
	"context"
	"errors"
	"slices"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// A Trace is one whole run. It fixes p, and which message each receive took: the oldest from the rank that it names.
type Trace struct {
	// Label says what ran.
	Label string `json:"label,omitempty"`
	// Runner and Transport are those of the run, where they are known.
	Runner    string `json:"runner,omitempty"`
	Transport string `json:"transport,omitempty"`
	// Abstract means that the timestamps and pauses are in an abstract machine's units, not in seconds.
	Abstract bool `json:"abstract,omitempty"`
	// Rate is the number of such units in a second, in a prediction on a machine that says.
	Rate float64 `json:"-"`
	// Ranks has each rank's events, in order.
	Ranks [][]Event `json:"ranks,omitempty"`
}

// An Op is what a rank did.
type Op string

// The operations.
const (
	Compute Op = "compute"
	Send    Op = "send"
	Receive Op = "receive"
	Barrier Op = "barrier"
	Pause   Op = "pause"
	Mark    Op = "mark"
)

// An Event is one operation of one rank.
type Event struct {
	Op Op `json:"op"`
	// Peer is the other end of a Send or a Receive, and Load what a Send carries.
	Peer int         `json:"peer,omitempty"`
	Load models.Load `json:"load,omitzero"`
	// Work belongs to a Compute, Duration to a Pause and Label to a Mark.
	Work     models.Work `json:"work,omitzero"`
	Duration float64     `json:"duration,omitempty"`
	Label    string      `json:"label,omitempty"`
	// Start and End are the rank's clock around the operation. Pricing never reads them.
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// Price replays the trace under a model ("link" or empty, "bsp" or "loggp") on a machine, and reports its region.
func (t *Trace) Price(ctx context.Context, machine *models.Machine, model string) (models.Simulation, error) {
	return t.replay(ctx, machine, model, nil)
}

// Predict is Price, but also returns the trace with the predicted timestamps in place of the measured ones.
func (t *Trace) Predict(ctx context.Context, machine *models.Machine, model string) (*Trace, models.Simulation, error) {
	predicted := &Trace{Label: t.Label, Runner: t.Runner, Transport: "sim", Abstract: machine.Abstract, Rate: machine.Rate}
	for _, events := range t.Ranks {
		predicted.Ranks = append(predicted.Ranks, slices.Clone(events))
	}
	simulation, err := t.replay(ctx, machine, model, predicted.Ranks)
	return predicted, simulation, err
}

func (t *Trace) replay(ctx context.Context, machine *models.Machine, model string, stamped [][]Event) (models.Simulation, error) {
	if err := t.check(); err != nil {
		return models.Simulation{}, err
	}
	if t.Abstract != machine.Abstract && t.pauses() {
		return models.Simulation{}, models.InputErrorf("the trace paces its sends in another unit of time than the machine's: " +
			"give both real times or both abstract ones")
	}
	config := engine.Config{P: len(t.Ranks), Machine: machine, Model: model}
	simulation, err := engine.Run(ctx, config, func(rank *engine.Rank) {
		for i := range t.Ranks[rank.ID()] {
			if stamped == nil {
				t.Ranks[rank.ID()][i].perform(rank)
				continue
			}
			e := &stamped[rank.ID()][i]
			e.Start = rank.Now()
			e.perform(rank)
			e.End = rank.Now()
		}
	})
	if _, stuck := errors.AsType[*engine.Deadlock](err); stuck {
		err = models.InputErrorf("the trace is not of a run that ended, so record it again: %w", err)
	}
	return simulation, err
}

func (t *Trace) pauses() bool {
	return slices.ContainsFunc(t.Ranks, func(events []Event) bool {
		return slices.ContainsFunc(events, func(e Event) bool { return e.Op == Pause })
	})
}

func (e *Event) perform(rank *engine.Rank) {
	switch e.Op {
	case Compute:
		rank.Compute(e.Work)
	case Send:
		rank.Send(e.Peer, nil, e.Load)
	case Receive:
		rank.ReceiveFrom(e.Peer)
	case Barrier:
		rank.Barrier(0)
	case Pause:
		rank.Pause(e.Duration)
	case Mark:
		rank.Mark(e.Label)
	}
}
