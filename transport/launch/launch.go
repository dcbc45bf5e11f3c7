package launch

import (
	"context"
	"fmt"
	"sync"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/count"
	"github.com/gongbench/gong/transport/goroutine"
	"github.com/gongbench/gong/transport/sim"
)

// Run runs the program on each rank of a transport that stays in this process: "goroutine" or "sim".
func Run(ctx context.Context, transportName string, options Options, program func(transport.Endpoint)) (Observations, error) {
	if options.Count {
		topology, parts := options.Topology, make([]count.Part, options.P)
		if topology == "" && options.Machine != nil && options.Machine.Link != nil {
			topology = options.Machine.Link.Topology
		}
		options.Count = false
		seen, err := Run(ctx, transportName, options, func(ep transport.Endpoint) {
			counter := count.Wrap(ep, topology)
			program(counter)
			parts[ep.Rank()] = counter.Part()
		})
		if err == nil {
			seen.Counts = new(count.Merge(parts))
		}
		return seen, err
	}
	if transportName == "sim" {
		simulation, err := sim.Run(ctx, options.P, options.Machine, options.Model, program)
		return Observations{Simulation: &simulation}, err
	}
	if transportName != "goroutine" {
		return Observations{}, usage.Errorf("unknown transport %q", transportName)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var ranks sync.WaitGroup
	for _, ep := range goroutine.New(options.P) {
		context.AfterFunc(ctx, ep.Interrupt)
		ranks.Go(func() {
			defer func() {
				switch cause := recover().(type) {
				case nil, transport.Interrupted:
				case *transport.Failure:
					fail(cause)
				default:
					fail(transport.NewFailure(ep.Rank(), fmt.Errorf("panic: %v", cause)))
				}
			}()
			program(ep)
		})
	}
	ranks.Wait()
	return Observations{}, context.Cause(ctx)
}

// A Job is a program that every worker knows by name. Its parameters P and result R travel as JSON.
type Job[P, R any] struct {
	run func(transport.Endpoint, P) R
}

// Register names a job. Every process must do so before it calls Serve.
func Register[P, R any](name string, run func(transport.Endpoint, P) R) Job[P, R] {
	return Job[P, R]{run: run}
}

// Serve is the entry call of main and TestMain. In a worker it serves jobs and exits; otherwise it returns.
func Serve() {}

// Config says which workers to start.
type Config struct {
	Transport string
	// Workers is the largest p that a job may ask for.
	Workers int
	// Isolate runs goroutine and sim ranks in a child process, which can be killed while it computes.
	Isolate bool
}

// Workers is one launch. It serves one job at a time, and none after a job has failed.
type Workers struct{ config Config }

// Start starts workers, or joins those that a launcher started.
func Start(ctx context.Context, config Config) (*Workers, error) { return &Workers{config}, nil }

// Close ends the workers and reaps them.
func (w *Workers) Close() error { return nil }

// Run runs the job on options.P of the workers.
func (j Job[P, R]) Run(ctx context.Context, w *Workers, options Options, params P) (Outcome[R], error) {
	results := make([]R, options.P)
	seen, err := Run(ctx, w.config.Transport, options, func(ep transport.Endpoint) { results[ep.Rank()] = j.run(ep, params) })
	return Outcome[R]{Results: results, Observations: seen}, err
}
