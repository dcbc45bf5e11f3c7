package launch

import (
	"context"
	"fmt"

	"github.com/gongbench/gong/internal/usage"
)

// Config says which workers to start.
type Config struct {
	Transport string
	// Workers is the largest p that a job may ask for.
	Workers int
	// Isolate runs goroutine and sim ranks in a child process, which can be killed while it computes.
	Isolate bool
}

// Workers is one launch. It serves one job at a time, and none after a job has failed.
type Workers struct {
	config Config
	// supervisor is nil if the ranks stay in this process.
	supervisor *supervisor
	// release ends the launch; force says that ranks may be computing or frozen.
	release func(force bool)
	ended   error
}

// Start starts workers, or joins those that a launcher started. The context bounds only the starting.
// A launcher's ranks serve one launch at a time, so Close it before starting another on shm, tcp or mpi.
func Start(ctx context.Context, config Config) (w *Workers, err error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	w = &Workers{config: config, release: func(bool) {}}
	switch {
	case staysInProcess(config.Transport) && !config.Isolate:
		return w, nil
	case staysInProcess(config.Transport):
		w.supervisor, w.release, err = startChildren(ctx, 1, func(int) string {
			return "the process that holds every rank"
		})
	case joined != nil:
		w.supervisor, w.release, err = joined.acquire(ctx)
	default:
		w.supervisor, w.release, err = startChildren(ctx, config.Workers, func(worker int) string {
			return fmt.Sprintf("rank %d", worker)
		})
	}
	if err != nil {
		return nil, err
	}
	switch config.Transport {
	case onTCP:
		err = w.supervisor.connect(ctx)
	case onSHM:
		err = w.supervisor.shareMemory(ctx)
	}
	if err != nil {
		w.release(true)
		return nil, err
	}
	return w, nil
}

// Close ends the workers and reaps them, or leaves a launcher's ready for the next Start.
func (w *Workers) Close() error {
	w.end(errClosed, false)
	return nil
}

func (w *Workers) end(cause error, force bool) {
	if w.ended == nil {
		w.ended = cause
		w.release(force)
	}
}

func (w *Workers) run(ctx context.Context, job call) (all yield, err error) {
	name := w.config.Transport
	if w.ended != nil {
		return yield{}, w.ended
	}
	if err := Check(name, job.Options); err != nil {
		return yield{}, err
	}
	switch {
	case job.Options.P > w.config.Workers:
		return yield{}, usage.Errorf("p = %d is more than the %d workers that were started", job.Options.P,
			w.config.Workers)
	case ctx.Err() != nil:
		return yield{}, context.Cause(ctx)
	case w.supervisor == nil:
		all, err = runInProcess(ctx, name, job.Options, job.run)
	case staysInProcess(name):
		all, err = w.supervisor.runWhole(ctx, name, job)
	default:
		all, err = w.supervisor.run(ctx, name, job)
	}
	if err != nil {
		w.end(fmt.Errorf("an earlier job on these workers failed: %w", err), true)
	}
	return all, err
}
