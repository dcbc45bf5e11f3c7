package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/gongbench/gong/transport"
)

// A program is what one rank runs. It returns its result as JSON.
type program func(transport.Endpoint) []byte

// registry maps each job's name to its func(transport.Endpoint, []byte) []byte.
var registry sync.Map

// A Job is a program that every worker knows by name. Its parameters P and result R travel as JSON.
type Job[P, R any] struct{ name string }

// Register names a job. Every process must do so before it calls Serve. A later job replaces one of the same name.
func Register[P, R any](name string, run func(transport.Endpoint, P) R) Job[P, R] {
	registry.Store(name, func(ep transport.Endpoint, encoded []byte) []byte {
		var params P
		if err := json.Unmarshal(encoded, &params); err != nil {
			ep.Abort(fmt.Errorf("the parameters of %s: %w", name, err))
		}
		result, err := json.Marshal(run(ep, params))
		if err != nil {
			ep.Abort(fmt.Errorf("the result of %s: %w", name, err))
		}
		return result
	})
	return Job[P, R]{name}
}

// A call is a job with its parameters.
type call struct {
	Job     string
	Params  []byte
	Options Options
}

func (c call) run(ep transport.Endpoint) []byte {
	run, registered := registry.Load(c.Job)
	if !registered {
		ep.Abort(fmt.Errorf("this process has no job %q: run one binary on every rank, "+
			"and register jobs before launch.Serve", c.Job))
	}
	return run.(func(transport.Endpoint, []byte) []byte)(ep, c.Params)
}

// Run runs the job on options.P of the workers. It returns within a few seconds of any failure or of the end of
// the context, even if ranks are computing.
func (j Job[P, R]) Run(ctx context.Context, w *Workers, options Options, params P) (Outcome[R], error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return Outcome[R]{}, fmt.Errorf("the parameters of %s: %w", j.name, err)
	}
	all, err := w.run(ctx, call{j.name, encoded, options})
	if err != nil {
		return Outcome[R]{}, err
	}
	outcome := Outcome[R]{Results: make([]R, options.P)}
	for rank, part := range all.Ranks {
		if err := json.Unmarshal(part.Result, &outcome.Results[rank]); err != nil {
			return Outcome[R]{}, fmt.Errorf("the result of %s on rank %d: %w", j.name, rank, err)
		}
	}
	outcome.Observations, err = all.observations(w.config.Transport, options)
	return outcome, err
}
