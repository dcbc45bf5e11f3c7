package launch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/sim"
)

// simulate runs a program on sim, which finds deadlocks itself.
func simulate(ctx context.Context, options Options, run program) (yield, error) {
	machine := simulatedMachine(options)
	if machine != nil && machine.Link != nil {
		options.Topology = machine.Link.Topology
	}
	if options.Timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, options.Timeout,
			fmt.Errorf("timed out after %v of real time: raise --timeout if the simulation needs longer", options.Timeout))
		defer stop()
	}
	all, ended := yield{Ranks: make([]part, options.P), Simulation: new(engine.Result)}, make(chan struct{})
	failure := errExited
	go func() {
		defer close(ended)
		config := engine.Config{P: options.P, Machine: machine, Model: options.Model, Explain: options.Explain}
		*all.Simulation, failure = sim.Execute(ctx, config, func(ep transport.Endpoint) {
			all.Ranks[ep.Rank()] = observe(ep, options, run)
		})
	}()
	if err := await(ctx, ended, func() {}); err != nil {
		return yield{}, err
	}
	return all, failure
}

// simulatedMachine returns the options' machine, with their network in place of its own.
func simulatedMachine(options Options) *models.Machine {
	if options.Topology == "" && options.Delay == 0 && !options.Congestion {
		return options.Machine
	}
	machine := *cmp.Or(options.Machine, sim.DefaultMachine())
	link := *cmp.Or(machine.Link, new(models.Link))
	link.Topology, link.Congestion = cmp.Or(options.Topology, link.Topology), link.Congestion || options.Congestion
	if options.Delay > 0 {
		half := options.Delay.Seconds() / 2
		link.Transmit, link.Process, link.PacketGap, link.Wire = half, half, 0, nil
	}
	machine.Link = &link
	return &machine
}
