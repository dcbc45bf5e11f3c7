// Package conformance tests an implementation of transport.Endpoint against its contract.
//
// The tests of an Endpoint never wait on real time and their ranks share no memory, so they also serve simulated
// transports, wrappers, and ranks in separate processes that each run the suite.
package conformance

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gongbench/gong/transport"
)

// A Transport is the implementation under test.
type Transport interface {
	// Run runs the program on p fresh ranks. It returns the first failure, having ended the other ranks.
	Run(p int, program func(transport.Endpoint)) error
}

// Func makes a Transport of a function.
type Func func(p int, program func(transport.Endpoint)) error

// Run implements Transport.
func (f Func) Run(p int, program func(transport.Endpoint)) error { return f(p, program) }

// Carriers makes a Transport of a function that returns the carriers of p ranks.
type Carriers func(p int) []transport.Carrier

// Run implements Transport, with a goroutine for each rank.
func (open Carriers) Run(p int, program func(transport.Endpoint)) error {
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	var ranks sync.WaitGroup
	for _, carrier := range open(p) {
		defer context.AfterFunc(ctx, carrier.Interrupt)()
		ranks.Go(func() {
			defer func() {
				switch cause := recover().(type) {
				case nil:
				case *transport.Failure:
					fail(cause)
				default:
					fail(transport.NewFailure(carrier.Rank(), fmt.Errorf("panic: %#v", cause)))
				}
			}()
			program(carrier)
		})
	}
	ranks.Wait()
	return context.Cause(ctx)
}

type check struct {
	name    string
	program func(transport.Endpoint)
	// failure is part of the error with which the run must end, if it must fail.
	failure string
}

// Test checks the contract of transport.Endpoint at each number of ranks.
func Test(t *testing.T, tr Transport, sizes ...int) {
	t.Helper()
	for _, p := range sizes {
		run(t, tr, p, append(endpointChecks, check{name: "identity", program: func(ep transport.Endpoint) { identity(ep, p) }}))
	}
}

// TestCarrier is Test for a transport whose endpoints are each a transport.Carrier, and checks what that adds.
func TestCarrier(t *testing.T, tr Transport, sizes ...int) {
	t.Helper()
	Test(t, tr, sizes...)
	for _, p := range sizes {
		run(t, tr, p, carrierChecks)
	}
}

func run(t *testing.T, tr Transport, p int, checks []check) {
	t.Helper()
	for _, c := range checks {
		t.Run(fmt.Sprintf("p=%d/%s", p, c.name), func(t *testing.T) {
			switch err := tr.Run(p, c.program); {
			case c.failure == "" && err != nil:
				t.Error(err)
			case c.failure != "" && (err == nil || !strings.Contains(err.Error(), c.failure)):
				t.Errorf("the run ended with %v, want an error that says %q", err, c.failure)
			}
		})
	}
}

func require(ep transport.Endpoint, holds bool, format string, args ...any) {
	if !holds {
		ep.Abort(fmt.Errorf(format, args...))
	}
}
