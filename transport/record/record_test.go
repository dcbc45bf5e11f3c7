package record_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/trace"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/conformance"
	"github.com/gongbench/gong/transport/goroutine"
	"github.com/gongbench/gong/transport/record"
	"github.com/gongbench/gong/transport/sim"
)

func TestConformance(t *testing.T) {
	conformance.Test(t, conformance.Func(func(p int, program func(transport.Endpoint)) error {
		return conformance.Carriers(goroutine.New).Run(p, func(ep transport.Endpoint) { program(record.Wrap(ep)) })
	}), 2)
}

// randomProgram has every rank make the same random plan, and follow its own part. What a rank does with a message
// depends on when it comes, as in a runner.
func randomProgram(seed uint64) func(transport.Endpoint) {
	return func(ep transport.Endpoint) {
		plan, owed := rand.New(rand.NewPCG(seed, 0)), 0
		for step := range 150 {
			rank, peer, amount, what := plan.IntN(ep.Size()), plan.IntN(ep.Size()), plan.IntN(30), plan.IntN(20)
			switch {
			case step == 20:
				ep.Barrier(0)
				ep.Mark(transport.RegionStart)
			case step == 140:
				ep.Mark(transport.RegionStop)
			case what == 0:
				ep.Barrier(0)
			case what < 10:
				if ep.Rank() == rank {
					ep.Send(peer, ep.Allocate(0), transport.Load{Kind: models.Kind(what % 6), Words: amount, Requests: what % 3})
				}
				if ep.Rank() == peer {
					owed++
				}
			case ep.Rank() != rank:
			case what == 10:
				ep.Pause(float64(amount))
			case what < 14:
				for range amount {
					ep.Charge(models.Work{Step: "work", Operations: 1.5})
					if _, ok := ep.Poll(); ok {
						owed--
					}
				}
			case owed > 0:
				owed--
				ep.Charge(models.Work{Step: "reply", Operations: float64(ep.Receive().From)})
			}
		}
	}
}

func machineWith(congestion bool, cores int) *models.Machine {
	return &models.Machine{
		Abstract: true, Cores: cores, Switch: 4,
		BSP:   &models.BSP{G: 2, L: 30},
		LogGP: &models.LogGP{Latency: 25, Overhead: 3, Gap: 8, GapPerByte: 0.125},
		Link: &models.Link{
			Topology: models.Ring, Congestion: congestion, Transmit: 2, Process: 3, Request: 1, Barrier: 9,
			Send: models.Constant(2), Receive: models.Constant(1), Creation: 5, Termination: 6,
		},
	}
}

func TestATraceOfSimIsPricedAsSimRanIt(t *testing.T) {
	const p = 6
	for _, on := range []struct {
		machine *models.Machine
		model   string
	}{
		{machineWith(false, 0), "link"}, {machineWith(true, 0), "link"}, {machineWith(false, 2), "link"},
		{machineWith(false, 0), "bsp"}, {machineWith(false, 0), "loggp"},
	} {
		for seed := range uint64(20) {
			name := fmt.Sprintf("%s, congestion %v, %d cores, seed %d", on.model, on.machine.Link.Congestion, on.machine.Cores, seed)
			recorded := &trace.Trace{Abstract: true, Ranks: make([][]trace.Event, p)}
			want, err := sim.Run(t.Context(), p, on.machine, on.model, func(bare transport.Endpoint) {
				ep := record.Wrap(bare)
				randomProgram(seed)(ep)
				recorded.Ranks[ep.Rank()] = ep.Part()
			})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			unobserved, _ := sim.Run(t.Context(), p, on.machine, on.model, randomProgram(seed))
			got, err := savedWithoutTimestamps(t, recorded).Price(t.Context(), on.machine, on.model)
			if diff := cmp.Diff(want, got) + cmp.Diff(want, unobserved); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
	}
}

func savedWithoutTimestamps(t *testing.T, recorded *trace.Trace) *trace.Trace {
	t.Helper()
	var file bytes.Buffer
	if err := recorded.Write(&file); err != nil {
		t.Fatal(err)
	}
	saved, err := trace.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	for _, events := range saved.Ranks {
		for i := range events {
			events[i].Start, events[i].End = 0, 0
		}
	}
	return saved
}

func TestATraceOfARealRunIsTimedAndCanBePriced(t *testing.T) {
	recorded := &trace.Trace{Ranks: make([][]trace.Event, 2)}
	err := conformance.Carriers(goroutine.New).Run(2, func(bare transport.Endpoint) {
		ep := record.Wrap(bare)
		ep.Charge(models.Work{Step: "work", Operations: float64(100 * ep.Rank())})
		ep.Send(1-ep.Rank(), ep.Allocate(24), transport.Load{Words: 3})
		ep.Receive()
		recorded.Ranks[ep.Rank()] = ep.Part()
	})
	if err != nil {
		t.Fatal(err)
	}
	sent, received := recorded.Ranks[0][1], recorded.Ranks[1][2]
	if times := []float64{recorded.Ranks[0][0].End, sent.Start, received.End}; times[0] <= 0 || !slices.IsSorted(times) {
		t.Errorf("the work's end, the send and the receive are at %v", times)
	}
	if got, err := recorded.Price(t.Context(), machineWith(false, 0), "link"); err != nil || got.Time != 100+2+5+1 {
		t.Errorf("got %v, %v; want 108", got.Time, err)
	}
}

func TestAnEndlessRunMeetsTheLimit(t *testing.T) {
	_, err := sim.Run(t.Context(), 1024, nil, "", func(bare transport.Endpoint) {
		for ep := record.Wrap(bare); ep.Rank() == 1; {
			ep.Mark("again")
		}
	})
	if err == nil || !strings.Contains(err.Error(), "limit of 8192 events") {
		t.Errorf("got %v, want the limit", err)
	}
}
