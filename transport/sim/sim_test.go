package sim_test

import (
	"context"
	"errors"
	"iter"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
	"github.com/gongbench/gong/transport/deadlock"
	"github.com/gongbench/gong/transport/sim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) {
	crowded := everyModel(false)
	crowded.Cores, crowded.Switch = 2, 3
	// The suite sends megabytes, and under congestion each packet is an event.
	congested := everyModel(true)
	congested.Link.Packet = 300
	for name, on := range map[string]struct {
		machine *models.Machine
		model   string
	}{
		"link": {everyModel(false), "link"}, "congestion": {congested, "link"}, "shared cores": {crowded, "link"},
		"bsp": {everyModel(false), "bsp"}, "loggp": {everyModel(false), "loggp"},
	} {
		t.Run(name, func(t *testing.T) {
			conformance.Test(t, conformance.Func(func(p int, program func(transport.Endpoint)) error {
				_, err := sim.Run(t.Context(), p, on.machine, on.model, program)
				return err
			}), 1, 5)
		})
	}
}

func linked(link models.Link) *models.Machine { return &models.Machine{Abstract: true, Link: &link} }

func run(t testing.TB, p int, machine *models.Machine, model string, program func(transport.Endpoint)) models.Simulation {
	t.Helper()
	simulation, err := sim.Run(t.Context(), p, machine, model, program)
	if err != nil {
		t.Fatal(err)
	}
	return simulation
}

func send(ep transport.Endpoint, to, words int) {
	ep.Send(to, ep.Allocate(8), transport.Load{Words: words})
}

func work(ep transport.Endpoint, operations float64) {
	ep.Charge(models.Work{Step: "work", Operations: operations})
}

func butterfly(ep transport.Endpoint) {
	for bit := 1; bit < ep.Size(); bit *= 2 {
		send(ep, ep.Rank()^bit, 1)
		ep.Release(ep.Receive().Bytes)
	}
}

func TestThousandsOfRanks(t *testing.T) {
	machine := linked(models.Link{Topology: models.Hypercube, Transmit: 5, Process: 5})
	if got := run(t, 4096, machine, "link", butterfly).Time; got != 120 {
		t.Errorf("the butterfly took %v, want 12 delays of 10", got)
	}
}

func TestPollSeesExactlyWhatHasArrived(t *testing.T) {
	// Whichever rank the engine starts with, the message arrives at 100 + 10.
	for poller := range 2 {
		run(t, 2, nil, "", func(ep transport.Endpoint) {
			if ep.Rank() != poller {
				work(ep, 100)
				send(ep, poller, 1)
				return
			}
			for _, ok := ep.Poll(); !ok; _, ok = ep.Poll() {
				work(ep, 1)
			}
			if ep.Now() != 110 {
				t.Errorf("rank %d saw the message at %v, want 110", poller, ep.Now())
			}
		})
	}
}

func TestReceiveTakesTheEarliestArrival(t *testing.T) {
	run(t, 4, nil, "", func(ep transport.Endpoint) {
		if ep.Rank() < 3 {
			work(ep, float64(100-30*ep.Rank()))
			send(ep, 3, 1)
			return
		}
		for want := 2; want >= 0; want-- {
			if from := ep.Receive().From; from != want || ep.Now() != float64(110-30*want) {
				t.Errorf("got rank %d's message at %v, want rank %d's", from, ep.Now(), want)
			}
		}
	})
}

func TestPollingLoopsDoNotStallTime(t *testing.T) {
	for name, body := range map[string]func(transport.Endpoint){
		"bare":      func(transport.Endpoint) {},
		"free work": func(ep transport.Endpoint) { ep.Charge(models.Work{Step: "reduce", Operations: 1, Overhead: true}) },
	} {
		got := run(t, 2, nil, "", func(ep transport.Endpoint) {
			if ep.Rank() == 1 {
				for ep.Now() < 1000 {
					ep.Poll()
				}
				work(ep, 1e6-ep.Now())
				send(ep, 0, 1)
				return
			}
			for _, ok := ep.Poll(); !ok; _, ok = ep.Poll() {
				body(ep)
			}
		})
		if got.Time != 1e6+10 {
			t.Errorf("%s: the loop ended at %v, want 1000010", name, got.Time)
		}
	}
}

func TestRegionAndActivities(t *testing.T) {
	machine := linked(models.Link{Transmit: 5, Process: 5, Send: models.Constant(2), Receive: models.Constant(3)})
	got := run(t, 2, machine, "link", func(ep transport.Endpoint) {
		work(ep, 1000)
		ep.Barrier(0)
		ep.Mark(transport.RegionStart)
		if ep.Rank() == 0 {
			work(ep, 50)
			send(ep, 1, 1)
		} else {
			work(ep, 20)
			ep.Receive()
		}
		ep.Mark(transport.RegionStop)
		work(ep, 1000)
	})
	want := []models.Activity{{Computation: 50, Communication: 2, Synchronisation: 13}, {Computation: 20, Communication: 13, Synchronisation: 32}}
	if got.Time != 65 || got.Sequential != 70 || got.Ranks[0] != want[0] || got.Ranks[1] != want[1] {
		t.Errorf("got %+v, want 65, 70 and %+v", got, want)
	}
}

// nested runs a function inside a coroutine, as runners do with their processes.
func nested(process func()) {
	next, stop := iter.Pull(func(func(struct{}) bool) { process() })
	defer stop()
	next()
}

func TestCallsFromCoroutines(t *testing.T) {
	if got := run(t, 8, nil, "", func(ep transport.Endpoint) { nested(func() { butterfly(ep) }) }).Time; got != 30 {
		t.Errorf("the butterfly took %v, want 30", got)
	}
}

func TestFailuresEndEveryRank(t *testing.T) {
	for want, fail := range map[string]func(transport.Endpoint, context.CancelFunc){
		"rank 2 at sim_test.go": func(ep transport.Endpoint, _ context.CancelFunc) { ep.Abort(errors.New("no")) },
		"panic: boom":           func(transport.Endpoint, context.CancelFunc) { panic("boom") },
		"ranks are 0 to 2":      func(ep transport.Endpoint, _ context.CancelFunc) { send(ep, 3, 1) },
		"past its limit":        func(ep transport.Endpoint, _ context.CancelFunc) { work(ep, 1e30) },
		"context canceled": func(ep transport.Endpoint, cancel context.CancelFunc) {
			for cancel(); ; {
				work(ep, 1)
			}
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		unwound := 0
		_, err := sim.Run(ctx, 3, nil, "", func(ep transport.Endpoint) {
			defer func() { unwound++ }()
			nested([]func(){func() { ep.Receive() }, func() { ep.Barrier(0) }, func() { fail(ep, cancel) }}[ep.Rank()])
		})
		cancel()
		if err == nil || !strings.Contains(err.Error(), want) || unwound != 3 {
			t.Errorf("got %v with %d ranks unwound, want %q with 3", err, unwound, want)
		}
	}
}

func TestDeadlockIsExplained(t *testing.T) {
	_, err := sim.Run(t.Context(), 3, nil, "", func(ep transport.Endpoint) {
		switch ep.Rank() {
		case 0:
			ep.Explain(func() string { return "process 7 reads channel c" })
			ep.Receive()
		case 1:
			ep.Barrier(0)
		}
	})
	if _, ok := errors.AsType[*deadlock.Error](err); !ok {
		t.Fatalf("got %v, want a deadlock", err)
	}
	for _, want := range []string{"rank 0: process 7 reads channel c", "rank 1: waiting at a barrier", "rank 2: ended"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from: %v", want, err)
		}
	}
}

func TestOnlyARealBacklogMeetsTheLimit(t *testing.T) {
	block := make([]byte, 1<<20)
	stream := func(reader func(transport.Endpoint)) error {
		_, err := sim.Run(t.Context(), 2, nil, "", func(ep transport.Endpoint) {
			for range 3000 {
				if ep.Rank() == 0 {
					work(ep, 100)
					ep.Send(1, block, transport.Load{Words: 1})
				} else {
					reader(ep)
				}
			}
		})
		return err
	}
	if err := stream(func(ep transport.Endpoint) { ep.Receive() }); err != nil {
		t.Errorf("with a reader that keeps up: %v", err)
	}
	if err := stream(func(transport.Endpoint) {}); err == nil || !strings.Contains(err.Error(), "wait for rank 1") {
		t.Errorf("with no reader: got %v, want the limit", err)
	}
}

func TestCheck(t *testing.T) {
	for want, err := range map[string]error{
		"--g and --l":   sim.Check(2, nil, "bsp"),
		"--latency":     sim.Check(2, nil, "loggp"),
		"--delay":       sim.Check(2, &models.Machine{}, ""),
		"unknown model": sim.Check(2, nil, "pram"),
		"4 and 8":       sim.Check(5, linked(models.Link{Topology: models.Hypercube}), ""),
		"from 1 to":     sim.Check(0, nil, ""),
	} {
		if !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func BenchmarkButterfly4096(b *testing.B) {
	for b.Loop() {
		run(b, 4096, nil, "", butterfly)
	}
}

func BenchmarkPingPong(b *testing.B) {
	run(b, 2, nil, "", func(ep transport.Endpoint) {
		for range b.N {
			butterfly(ep)
		}
	})
}
