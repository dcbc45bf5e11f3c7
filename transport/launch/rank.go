package launch

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/models/engine"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/count"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/launch/internal/profiling"
	"github.com/gongbench/gong/transport/record"
	"github.com/gongbench/gong/transport/route"
)

var errExited = errors.New("a goroutine exited before the program returned")

// A part is what one rank's run yields.
type part struct {
	Result []byte
	Count  count.Part
	Events []trace.Event
}

// A yield is what the ranks of one process, or of several, have to show for a job.
type yield struct {
	Ranks      []part
	Simulation *engine.Result
	Profiles   []profiling.Part
}

func (y yield) observations(transportName string, options Options) (seen Observations, err error) {
	if y.Simulation != nil {
		seen.Simulation, seen.Engine = &y.Simulation.Simulation, y.Simulation
	}
	if options.Count {
		parts := make([]count.Part, len(y.Ranks))
		for rank := range parts {
			parts[rank] = y.Ranks[rank].Count
		}
		seen.Counts = new(count.Merge(parts))
	}
	if options.Trace {
		abstract := transportName == onSim && (options.Machine == nil || options.Machine.Abstract)
		seen.Trace = &trace.Trace{Transport: transportName, Abstract: abstract}
		for _, part := range y.Ranks {
			seen.Trace.Ranks = append(seen.Trace.Ranks, part.Events)
		}
	}
	if options.Profile {
		seen.Profile, err = profiling.Merge(y.Profiles)
	}
	return seen, err
}

// observe runs a program under the observers that the options ask for.
func observe(ep transport.Endpoint, options Options, run program) (result part) {
	var recorder *record.Endpoint
	if options.Trace {
		recorder = record.Wrap(ep)
		ep = recorder
	}
	var counter *count.Endpoint
	if options.Count {
		counter = count.Wrap(ep, options.Topology)
		ep = counter
	}
	if options.Profile {
		profiling.Label(ep.Rank())
	}
	result.Result = run(ep)
	if options.Count {
		result.Count = counter.SparsePart()
	}
	if options.Trace {
		result.Events = recorder.Part()
	}
	return result
}

// A rank runs one program on a real transport.
type rank struct {
	carrier transport.Carrier
	binding cores.Binding
	watched atomic.Pointer[deadlock.Watched]
	running sync.WaitGroup
}

// start runs the program on a new goroutine, and calls finish once, however the program ends.
func (r *rank) start(options Options, run program, finish func(part, error)) {
	r.running.Go(func() { r.run(options, run, finish) })
}

func (r *rank) run(options Options, run program, finish func(part, error)) {
	var result part
	var router *route.Endpoint
	err := error(&transport.Failure{Rank: r.carrier.Rank(), Err: errExited})
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case transport.Interrupted:
			err = &transport.Failure{Rank: r.carrier.Rank(), Err: errors.New("interrupted")}
		case *transport.Failure:
			err = cause
		default:
			err = transport.NewFailure(r.carrier.Rank(), fmt.Errorf("panic: %v", cause))
		}
		// Closing the router interrupts ranks, whose errors must not overtake this one.
		if finish(result, err); router != nil {
			router.Close()
		}
	}()
	ep := transport.Endpoint(r.carrier)
	if network, routed := options.network(); routed {
		var refusal error
		if router, refusal = route.Wrap(r.carrier, network); refusal != nil {
			ep.Abort(refusal)
		}
		ep = router
	} else {
		defer r.binding.Apply()()
	}
	watched := deadlock.Watch(ep)
	r.watched.Store(watched)
	result = observe(watched, options, run)
	watched.End()
	if router != nil {
		router.Finish()
	}
	err = nil
}

func (r *rank) status(explain bool) deadlock.Status {
	if watched := r.watched.Load(); watched != nil {
		return watched.Status(explain)
	}
	return deadlock.Status{State: deadlock.Running}
}
