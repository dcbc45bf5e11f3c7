// Package bench is the harness: it plans cells, probes the machine, and times, verifies and records.
package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// A Harness measures a list of kernels.
type Harness struct {
	kernels []kernels.Kernel
	job     launch.Job[request, []measurement]
	// program is the JSON of the source program that is the one kernel, or else empty.
	program string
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

// kernelOf returns the kernel of settled params. Those of a probe have none.
func (h *Harness) kernelOf(params kernels.Params) kernels.Kernel {
	kernel, _ := kernels.Find(h.kernels, params.Kernel)
	return kernel
}

// A workerGroup is one launch of workers, which is started when first needed and again after a failure.
type workerGroup struct {
	*Harness
	config  launch.Config
	running *launch.Workers
	// longLived says that the workers are to perform many tasks, and used that they have performed some.
	longLived, used bool
	// cores, if set, holds each job back while the cores are disturbed.
	cores *coreWatch
}

// newWorkers isolates goroutine ranks in a child process, because a computing goroutine cannot be stopped.
func (h *Harness) newWorkers(transport string, p int) *workerGroup {
	return &workerGroup{
		Harness: h, config: launch.Config{Transport: transport, Workers: p, Isolate: inOneProcess(transport)},
	}
}

func inOneProcess(transport string) bool { return transport == "goroutine" || transport == "sim" }

func (w *workerGroup) start(ctx context.Context) (err error) {
	if w.running == nil {
		w.running, err = launch.Start(ctx, w.config)
		w.used = false
	}
	return err
}

func (w *workerGroup) close() error {
	running := w.running
	if w.running = nil; running == nil {
		return nil
	}
	return running.Close()
}

// measure performs the tasks in one job. It returns no time unless every rank's answer was verified.
func (w *workerGroup) measure(
	ctx context.Context, options launch.Options, tasks ...task,
) ([]measurement, launch.Observations, error) {
	if err := w.start(ctx); err != nil {
		return nil, launch.Observations{}, err
	}
	layout := w.running.Layout(options)
	apart := w.cores.awaitTogether(ctx)
	outcome, err := w.job.Run(ctx, w.running, options, request{
		Tasks:      tasks,
		Program:    w.program,
		OnHost:     ranksPerNode(layout),
		Virtual:    w.config.Transport == "sim",
		OneProcess: w.config.Isolate,
		Pacing:     w.cores.pacing(options.Timeout),
		Fresh:      w.longLived && !w.used,
		Busy:       min(options.P, layout.Cores),
	})
	if w.used = true; err != nil {
		// The job's error is the cause of any trouble in closing.
		_ = w.close()
		return nil, outcome.Observations, err
	}
	apart = w.cores.apart() || apart
	joined := outcome.Results[0]
	for i, m := range joined {
		joined[i].Disturbed = m.Disturbed || apart
		w.cores.spend(time.Duration(m.Waited * float64(time.Second)))
	}
	for rank, measurements := range outcome.Results {
		for i, m := range measurements {
			joined[i].Pace = max(joined[i].Pace, m.Pace)
			if m.Wrong != "" {
				return nil, outcome.Observations, fmt.Errorf("wrong answer on rank %d: %s", rank, m.Wrong)
			}
		}
	}
	return joined, outcome.Observations, nil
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
