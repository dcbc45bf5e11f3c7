package cores

import (
	"slices"
	"testing"
	"time"
)

func TestALineThatNobodyPassesOnEndsTheReading(t *testing.T) {
	var l lines
	if got := l.circulate(0, 2, time.Now().Add(time.Millisecond)); got != 0 {
		t.Errorf("one of two places alone measured %g s", got)
	}
}

func TestLinesGoRoundAllTheCPUs(t *testing.T) {
	if !Readable() {
		t.Skip("needs two to eight CPUs")
	}
	var l lines
	cpus, deadline := ring(), time.Now().Add(time.Minute)
	passes := make([]float64, len(cpus))
	onEach(cpus, func(place int) { passes[place] = l.circulate(place, len(cpus), deadline) })
	if slices.Min(passes) <= 0 {
		t.Errorf("the passes took %v s", passes)
	}
}

func TestGatheringEndsAndLeavesTheThreadFree(t *testing.T) {
	Gather(time.Millisecond)
	if got := affinity(); !slices.Equal(got, Own().CPUs) {
		t.Errorf("the thread may run on %v, want %v", got, Own().CPUs)
	}
}
