// Package sim is the transport that runs a real program in deterministic virtual time.
//
// The bytes really move and the answer is really computed, but the clock advances only by what a cost model charges
// for the program's messages, barriers and declared work.
package sim

import (
	"context"
	"errors"
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/internal/mail"
)

// DefaultMachine returns the machine of a run that names none: fully connected, with a link delay of 10 operations.
func DefaultMachine() *models.Machine {
	const half = models.BasicDelay / 2
	return &models.Machine{Abstract: true, Link: &models.Link{Transmit: half, Process: half}}
}

func completed(config engine.Config) engine.Config {
	if config.Machine == nil {
		config.Machine = DefaultMachine()
	}
	config.Unwind = func() { panic(transport.Interrupted{}) }
	return config
}

// Check refuses what Run would refuse, without running anything.
func Check(p int, machine *models.Machine, model string) error {
	return completed(engine.Config{P: p, Machine: machine, Model: model}).Check()
}

// Run runs the program on p ranks, priced by the model ("link" or empty, "bsp" or "loggp") on the machine.
// A nil machine is fully connected, with a link delay of 10 operations.
//
// An Abort or a panic is returned as a *transport.Failure, and a deadlock as a *deadlock.Error.
// Every rank has ended when Run returns.
func Run(
	ctx context.Context, p int, machine *models.Machine, model string, program func(transport.Endpoint),
) (models.Simulation, error) {
	result, err := Execute(ctx, engine.Config{P: p, Machine: machine, Model: model}, program)
	return result.Simulation, err
}

// Execute is Run with the engine's whole config and result.
func Execute(ctx context.Context, config engine.Config, program func(transport.Endpoint)) (engine.Result, error) {
	result, err := engine.Execute(ctx, completed(config), func(rank *engine.Rank) {
		defer func() {
			switch cause := recover().(type) {
			case nil, transport.Interrupted:
			case *transport.Failure:
				rank.Fail(cause)
			default:
				rank.Fail(transport.NewFailure(rank.ID(), fmt.Errorf("panic: %v", cause)))
			}
		}()
		program(&endpoint{Base: transport.NewBase(rank.ID(), config.P), rank: rank})
	})
	if stuck, ok := errors.AsType[*engine.Deadlock](err); ok {
		return result, deadlockError(stuck)
	}
	return result, err
}

func deadlockError(stuck *engine.Deadlock) error {
	states := [...]deadlock.State{
		engine.Receiving: deadlock.Receiving, engine.AtBarrier: deadlock.AtBarrier, engine.Ended: deadlock.Ended,
	}
	err := new(deadlock.Error)
	for rank, state := range stuck.States {
		err.Ranks = append(err.Ranks, deadlock.Rank{Rank: rank, State: states[state],
			Explanation: stuck.Explanations[rank]})
	}
	return err
}

type endpoint struct {
	transport.Base
	rank *engine.Rank
}

func (e *endpoint) Now() float64                  { return e.rank.Now() }
func (e *endpoint) Pause(duration float64)        { e.rank.Pause(duration) }
func (e *endpoint) Charge(work models.Work)       { e.rank.Compute(work) }
func (e *endpoint) Mark(label string)             { e.rank.Mark(label) }
func (e *endpoint) Barrier(flags uint64) uint64   { return e.rank.Barrier(flags) }
func (e *endpoint) Explain(waiting func() string) { e.rank.Explain = waiting }
func (e *endpoint) Receive() transport.Message    { return transport.Message(e.rank.Receive()) }

func (e *endpoint) Poll() (transport.Message, bool) {
	delivery, ok := e.rank.Poll()
	return transport.Message(delivery), ok
}

func (e *endpoint) Abort(err error) {
	failure := transport.NewFailure(e.Rank(), err)
	e.rank.Fail(failure)
	panic(failure)
}

func (e *endpoint) Send(to int, buffer []byte, load transport.Load) {
	if to < 0 || to >= e.Size() {
		e.Abort(fmt.Errorf("send to rank %d, but the ranks are 0 to %d", to, e.Size()-1))
	}
	if e.rank.Send(to, buffer, load) > transport.MaxUnread {
		e.Abort(mail.Overflow(to, transport.MaxUnread))
	}
}
