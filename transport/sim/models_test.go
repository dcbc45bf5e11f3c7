package sim_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/count"
)

func TestIdleNetworkEqualsTheFormula(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		const p = 64
		time := func(name string) float64 { return float64(rapid.IntRange(0, 9).Draw(r, name)) }
		link := models.Link{
			Topology: rapid.SampledFrom(models.Topologies()).Draw(r, "topology"), Congestion: rapid.Bool().Draw(r, "congestion"),
			Transmit: time("T"), Process: time("P"), Network: time("network"), Wire: models.Constant(time("wire")),
			Send: models.Curve{{Fixed: time("send"), Slope: 0.5}}, Receive: models.Constant(time("receive")),
		}
		from, to := rapid.IntRange(0, p-1).Draw(r, "from"), rapid.IntRange(0, p-1).Draw(r, "to")
		words := rapid.IntRange(0, 40).Draw(r, "words")
		got := run(t, p, linked(link), "link", func(ep transport.Endpoint) {
			if ep.Rank() == from {
				send(ep, to, words)
			}
			if ep.Rank() == to {
				ep.Receive()
				send(ep, from, words)
			}
			if ep.Rank() == from {
				ep.Receive()
			}
		})
		if want := 2 * link.Message(p, from, to, float64(words)).Total(); got.Time != want {
			r.Errorf("there and back took %v, want %v", got.Time, want)
		}
	})
}

func TestKindsOfMessage(t *testing.T) {
	machine := linked(models.Link{
		Transmit: 5, Process: 5, Send: models.Constant(1), Receive: models.Constant(2), Request: 100, Creation: 30, Termination: 40,
	})
	for load, want := range map[transport.Load]float64{
		{Kind: transport.Payload, Requests: 3}: 213,
		{Kind: transport.Signal}:               13,
		{Kind: transport.Creation}:             40,
		{Kind: transport.Termination}:          50,
		{Kind: transport.Bookkeeping}:          0,
	} {
		got := run(t, 2, machine, "link", func(ep transport.Endpoint) {
			if ep.Rank() == 0 {
				ep.Send(1, ep.Allocate(0), load)
			} else {
				ep.Receive()
			}
		})
		if got.Time != want {
			t.Errorf("%+v took %v, want %v", load, got.Time, want)
		}
	}
}

func everyModel(congestion bool) *models.Machine {
	machine := linked(models.Link{Topology: models.Line, Transmit: 5, Process: 5, Congestion: congestion})
	machine.BSP = &models.BSP{G: 3, L: 50}
	machine.LogGP = &models.LogGP{Latency: 20, Overhead: 2, Gap: 4, GapPerByte: 1}
	return machine
}

func TestNoMessageOvertakesAnother(t *testing.T) {
	loads := []transport.Load{{Words: 300}, {Kind: transport.Bookkeeping}, {Words: 1}, {Kind: transport.Reply}}
	for _, model := range []string{"link", "bsp", "loggp"} {
		for _, congestion := range []bool{false, true} {
			run(t, 3, everyModel(congestion), model, func(ep transport.Endpoint) {
				for i, load := range loads {
					if ep.Rank() == 0 {
						ep.Send(2, ep.Allocate(i), load)
					} else if ep.Rank() == 2 && len(ep.Receive().Bytes) != i {
						t.Errorf("%s, congestion %v: message %d was overtaken", model, congestion, i)
					}
				}
			})
		}
	}
}

func TestPacketsQueueAtANode(t *testing.T) {
	// Rank 0 takes 3 × 10 packets, one every 5, from time 5 on.
	gather := func(ep transport.Endpoint) {
		if ep.Rank() > 0 {
			send(ep, 0, 30)
		}
		ep.Barrier(0)
	}
	for congestion, want := range map[bool]float64{false: 55 + 7, true: 155 + 7} {
		machine := linked(models.Link{Transmit: 5, Process: 5, Barrier: 7, Congestion: congestion})
		if got := run(t, 4, machine, "link", gather).Time; got != want {
			t.Errorf("congestion %v: took %v, want %v", congestion, got, want)
		}
	}
}

func TestSuperstepsCostWhatTheyAreCounted(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		const p = 5
		numbers := rapid.SliceOfN(rapid.IntRange(0, 99), 200, 200).Draw(r, "numbers")
		parts := make([]count.Part, p)
		got := run(t, p, everyModel(false), "bsp", func(bare transport.Endpoint) {
			ep, mine := count.Wrap(bare, ""), numbers[40*bare.Rank():][:40]
			for step := range slices.Chunk(mine, 8) {
				work(ep, float64(10*step[0]))
				send(ep, step[1]%p, step[2])
				send(ep, step[3]%p, step[4])
				work(ep, float64(step[5]))
				ep.Send(step[6]%p, ep.Allocate(0), transport.Load{Kind: transport.Signal, Fetch: step[7]})
				ep.Barrier(0)
				for _, ok := ep.Poll(); ok; _, ok = ep.Poll() {
				}
			}
			parts[ep.Rank()] = ep.Part()
		})
		if w, h, s := count.Merge(parts).Supersteps.Totals(); got.Time != w+3*h+50*s {
			r.Errorf("took %v, want %v + %v g + %v l", got.Time, w, h, s)
		}
	})
}

func TestModelsPriceAButterflyWithoutBarriers(t *testing.T) {
	for model, stage := range map[string]float64{"bsp": 3 + 50, "loggp": 2 + 20 + 2 + 7} {
		if got := run(t, 8, everyModel(false), model, butterfly).Time; got != 3*stage {
			t.Errorf("%s: took %v, want 3 stages of %v", model, got, stage)
		}
	}
}

func TestRanksShareCores(t *testing.T) {
	machine := linked(models.Link{Barrier: 1})
	machine.Cores, machine.Switch = 2, 10
	got := run(t, 6, machine, "link", func(ep transport.Endpoint) {
		ep.Barrier(0)
		ep.Mark(transport.RegionStart)
		work(ep, 100)
		ep.Barrier(0)
	})
	// Three turns of a switch and the work, less the first switch; the barrier; three more switches.
	if want := 3*110 - 10 + 1 + 3*10.0; got.Time != want {
		t.Errorf("took %v, want %v", got.Time, want)
	}
	got = run(t, 3, machine, "link", func(ep transport.Endpoint) { work(ep, 1e9) })
	if math.Abs(got.Time/1.5e9-1) > 0.01 {
		t.Errorf("three long jobs on two cores took %v, want about 1.5e9", got.Time)
	}
}

func TestASecondCoreJoinsInLate(t *testing.T) {
	machine := linked(models.Link{})
	machine.Cores = 2
	for wake, want := range map[float64]float64{0: 200, 50: 250, 150: 300, 1000: 400} {
		machine.Wake = wake
		if got := run(t, 4, machine, "link", func(ep transport.Endpoint) { work(ep, 100) }); got.Time != want {
			t.Errorf("four jobs of 100 with a wake time of %v took %v, want %v", wake, got.Time, want)
		}
	}
}

func TestUnevenRanks(t *testing.T) {
	machine := linked(models.Link{})
	machine.Uneven = map[string][]float64{"step": {0.5, 1}}
	for p, want := range map[int]float64{2: 50, 3: 100} {
		got := run(t, p, machine, "link", func(ep transport.Endpoint) {
			if ep.Rank() == 0 {
				ep.Charge(models.Work{Step: "step", Operations: 100})
			}
		})
		if got.Time != want {
			t.Errorf("rank 0 of %d took %v, want %v", p, got.Time, want)
		}
	}
}
