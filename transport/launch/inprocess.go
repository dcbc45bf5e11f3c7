package launch

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/goroutine"
	"github.com/gongbench/gong/transport/launch/internal/profiling"
)

// Run runs the program on each rank of a transport that stays in this process: "goroutine" or "sim".
// After a failure it returns within a second or so. A rank that is still computing then goes on until its next wait.
func Run(
	ctx context.Context, transportName string, options Options, program func(transport.Endpoint),
) (Observations, error) {
	if err := Check(transportName, options); err != nil {
		return Observations{}, err
	}
	if !staysInProcess(transportName) {
		return Observations{}, usage.Errorf("ranks on %s are processes: use launch.Main, or Register and Start",
			transportName)
	}
	all, err := runInProcess(ctx, transportName, options, func(ep transport.Endpoint) []byte {
		program(ep)
		return nil
	})
	if err != nil {
		return Observations{}, err
	}
	return all.observations(transportName, options)
}

func runInProcess(ctx context.Context, transportName string, options Options, run program) (all yield, err error) {
	if ctx.Err() != nil {
		return yield{}, context.Cause(ctx)
	}
	if transportName == onSim {
		return simulate(ctx, options, run)
	}
	if options.Profile {
		stop, err := profiling.Start(options.P)
		if err != nil {
			return yield{}, err
		}
		defer func() { all.Profiles = []profiling.Part{stop()} }()
	}
	all.Ranks, err = runGoroutines(ctx, options, run)
	return all, err
}

func runGoroutines(ctx context.Context, options Options, run program) ([]part, error) {
	ranks, available := make([]rank, options.P), cores.Available()
	for i, carrier := range goroutine.New(options.P) {
		ranks[i].carrier = carrier
		if options.P <= available {
			ranks[i].binding = cores.Binding{Index: i, Of: options.P}
		}
	}
	ctx, stop := watch(ctx, options.Timeout, func(_ context.Context, explain bool) []deadlock.Status {
		statuses := make([]deadlock.Status, len(ranks))
		running := false
		for i := range ranks {
			statuses[i].State = deadlock.Running
			if watched := ranks[i].watched.Load(); watched != nil {
				statuses[i].State = watched.State()
			}
			running = running || statuses[i].State == deadlock.Running
		}
		// While a rank runs there is no deadlock, whatever the counts.
		for i := 0; i < len(ranks) && !running; i++ {
			statuses[i] = ranks[i].status(explain)
		}
		return statuses
	})
	defer stop(nil)

	parts, ended := make([]part, len(ranks)), make(chan struct{})
	var finished atomic.Int64
	for i := range ranks {
		ranks[i].start(options, run, func(result part, err error) {
			if parts[i] = result; err != nil {
				stop(err)
			}
			if finished.Add(1) == int64(len(ranks)) {
				close(ended)
			}
		})
	}
	err := await(ctx, ended, func() {
		stop(nil)
		for i := range ranks {
			ranks[i].carrier.Interrupt()
		}
	})
	if err != nil {
		return nil, err
	}
	return parts, nil
}

// await waits until the ranks have ended. If the context ends first, it interrupts them and waits only briefly.
func await(ctx context.Context, ended <-chan struct{}, interrupt func()) error {
	select {
	case <-ended:
	case <-ctx.Done():
		interrupt()
		select {
		case <-ended:
		case <-time.After(grace):
		}
	}
	return context.Cause(ctx)
}
