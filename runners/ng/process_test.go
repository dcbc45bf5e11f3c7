package ng_test

import (
	"slices"
	"testing"

	"github.com/gongbench/gong/runners/ng"
	"github.com/gongbench/gong/transport/goroutine"
)

func TestPlacement(t *testing.T) {
	b := newBench(t)
	for source, want := range map[string]int{"Par||(Nat)": 1, "Par||(Nat @ 0)": 0, "Par||(Nat @ 6)": 2,
		"Par||(Nat @ -1)": 3} {
		out := b.expect(prelude+source, setting{P: 4, Take: 2, Record: true}, "0 1")
		if processes := out.report.Processes; len(processes) != 1 || processes[0].Rank != want {
			t.Errorf("%s creates %+v, want one on rank %d", source, processes, want)
		}
	}
}

func TestBufferBoundsAProducersLead(t *testing.T) {
	const slowly = " in Let Spin(k) = if k = 0 then 0 else Spin(k - 1) fi in x + (0 : Spin(100000))"
	b := newBench(t)
	for _, producer := range []string{"Let x = Par||(Nat)", "Let rec F||[i < 1] = 0 : F[0] + 1 in Let x = F[0]"} {
		for _, buffer := range []int64{1, 7} {
			flows := b.expect(prelude+producer+slowly, setting{Buffer: int(buffer), Take: 3, Record: true},
				"0 1 2").report.Flows
			toRoot := flows[slices.IndexFunc(flows, func(flow ng.Flow) bool { return flow.To == 0 })]
			if toRoot.Values < buffer || toRoot.Values > 2+buffer {
				t.Errorf("%s: with a buffer of %d, a reader of 3 values was sent %d", producer, buffer, toRoot.Values)
			}
		}
	}
}

func TestUnreadableProcessesAreRemoved(t *testing.T) {
	const source = "Let Loop(k, sum) = if k = 0 or sum < 0 then sum else Loop(k - 1, " +
		"sum + Hd(Par||(Nat + k))) fi in Loop(2000, 0)"
	b := newBench(t)
	for _, on := range transports {
		if out := b.expect(prelude+source, setting{Transport: on, P: 2, Take: 1, MaxProcesses: 1000},
			"2001000"); out.report.Created != 2000 {
			t.Errorf("%d processes were created on %s", out.report.Created, on)
		}
	}
}

func TestVirtualTimeCountsReductions(t *testing.T) {
	const source = "Let nfib(n) = if n < 2 then 1 else nfib(n - 1) + nfib(n - 2) + 1 fi in " +
		"Let Add(a, b) = a + b in Add||(nfib(18), nfib(18))"
	b := newBench(t)
	alone := b.expect(source, setting{Transport: "sim", Take: 1, Mode: ng.Sequential}, "16722")
	shared := b.expect(source, setting{Transport: "sim", Take: 1, P: 3}, "16722")
	one, two := alone.seen.Simulation.Time, shared.seen.Simulation.Time
	if one != float64(alone.report.Reductions) || two < 0.5*one || two > 0.55*one {
		t.Errorf("%d reductions take %v on one rank, and %v on two", alone.report.Reductions, one, two)
	}
}

func TestRunningAgainAllocatesNothing(t *testing.T) {
	program := mustCompile(t, prelude+"Let F||[i < 3] = Nat + i in F[0] + Par||(F[2])")
	machine := program.NewMachine(goroutine.New(1)[0], ng.RunOptions{Take: 20, Buffer: 1})
	run := func() {
		if report, err := machine.Run(); err != nil || report.Created != 4 {
			t.Fatalf("%d processes, and the error %v", report.Created, err)
		}
	}
	if each := testing.AllocsPerRun(200, run); each > 0 {
		t.Errorf("each run allocates %v times", each)
	}
}
