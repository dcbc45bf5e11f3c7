// Package bench is the harness: it plans cells, probes the machine, and times, verifies and records.
package bench

import (
	"context"
	"fmt"

	"github.com/gongbench/gong/bench/internal/linkprobe"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// A Harness measures a list of kernels.
type Harness struct {
	kernels []kernels.Kernel
	job     launch.Job[request, []measurement]
}

// New returns the harness for the kernels. Every process must call it before launch.Serve.
func New(list ...kernels.Kernel) *Harness {
	h := &Harness{kernels: list}
	h.job = launch.Register("bench", h.perform)
	return h
}

// An Experiment is a settled cell, with how to launch it.
type Experiment struct {
	results.Cell
	Options launch.Options
}

func (h *Harness) kernelOf(params kernels.Params) kernels.Kernel {
	for _, kernel := range h.kernels {
		if kernel.Name == params.Kernel {
			return kernel
		}
	}
	return linkprobe.Kernel
}

// A crew is one launch of workers, which is started again after a failure.
type crew struct {
	*Harness
	config  launch.Config
	workers *launch.Workers
}

// newCrew isolates goroutine ranks in a child process, because a computing goroutine cannot be stopped.
func (h *Harness) newCrew(transport string, p int) *crew {
	return &crew{Harness: h, config: launch.Config{Transport: transport, Workers: p, Isolate: transport == "goroutine" || transport == "sim"}}
}

func (c *crew) start(ctx context.Context) (err error) {
	if c.workers == nil {
		c.workers, err = launch.Start(ctx, c.config)
	}
	return err
}

func (c *crew) close() error {
	workers := c.workers
	if c.workers = nil; workers == nil {
		return nil
	}
	return workers.Close()
}

// measure performs the tasks in one job. It returns no time unless every rank's answer was verified.
func (c *crew) measure(ctx context.Context, options launch.Options, tasks ...task) ([]measurement, launch.Observations, error) {
	if err := c.start(ctx); err != nil {
		return nil, launch.Observations{}, err
	}
	layout := c.workers.Layout(options)
	outcome, err := c.job.Run(ctx, c.workers, options, request{
		Tasks:       tasks,
		SharedClock: ranksPerNode(layout) == options.P,
		Virtual:     c.config.Transport == "sim",
		OneProcess:  c.config.Isolate,
		Busy:        min(options.P, layout.Cores),
	})
	if err != nil {
		// The job's error is the cause of any trouble in closing.
		_ = c.close()
		return nil, outcome.Observations, err
	}
	for rank, measurements := range outcome.Results {
		for _, m := range measurements {
			if m.Wrong != "" {
				return nil, outcome.Observations, fmt.Errorf("wrong answer on rank %d: %s", rank, m.Wrong)
			}
		}
	}
	return outcome.Results[0], outcome.Observations, nil
}

// ranksPerNode returns the number of ranks, from rank 0 on, that share its host.
func ranksPerNode(layout launch.Layout) int {
	for rank, host := range layout.Hosts {
		if host != layout.Hosts[0] {
			return rank
		}
	}
	return len(layout.Hosts)
}
