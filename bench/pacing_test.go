package bench

import (
	"math"
	"testing"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestRanksAgreeWhenToStopWaitingForFullSpeed(t *testing.T) {
	// Every core is quicker than a second, and none than a picosecond. Only rank 0 finds its own slowed.
	for slowedPace, want := range map[float64]bool{1: false, 1e-12: true} {
		_, err := launch.Run(t.Context(), "goroutine", launch.Options{P: 3}, func(ep transport.Endpoint) {
			p := pacing{Slowed: 1, Patience: 20 * time.Millisecond}
			if ep.Rank() == 0 {
				p.Slowed = slowedPace
			}
			if _, slowed := p.awaitFullSpeed(ep, 2); slowed != want {
				t.Errorf("rank %d says that a core is slowed beyond %g s: %v", ep.Rank(), slowedPace, slowed)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSlowedProbesAreCorrectedByTheirFamily(t *testing.T) {
	const slowedPace = 2
	measured := func(calm int, seconds, slowdown float64) (all []measurement) {
		for i := range 8 {
			m := measurement{Seconds: seconds, Undisturbed: seconds, Pace: 1}
			if i >= calm {
				m = measurement{Seconds: seconds * slowdown, Undisturbed: seconds * slowdown, Pace: 3}
			}
			all = append(all, m)
		}
		return all
	}
	often, never := task{Step: "sort", Bytes: 16}, task{Step: "sort", Bytes: 32}
	other := task{Step: "copy", Bytes: 16}
	o := observations{often: measured(5, 1, 1.8), never: measured(0, 10, 1.8), other: measured(7, 4, 1.1)}
	corrected := o.atFullSpeed(slowedPace)
	for probe, want := range map[task]float64{often: 1, never: 10, other: 4} {
		if got := corrected.time(probe); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s of %d bytes takes %v s at full speed, want %v", probe.Step, probe.Bytes, got, want)
		}
	}
	if got := o.atFullSpeed(0).time(never); math.Abs(got-18) > 1e-9 {
		t.Errorf("uncorrected, it takes %v s, want 18", got)
	}
}
