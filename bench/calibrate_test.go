package bench

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

var harness = New(suite.All()...)

func TestMain(m *testing.M) {
	launch.Serve()
	os.Exit(m.Run())
}

// hidden is the machine that the probes are to find. Its computation is free, since steps cannot be timed in virtual
// time.
func hidden() *models.Machine {
	return &models.Machine{Link: &models.Link{
		Send: models.Curve{{Fixed: 20e-6, Slope: 1e-8}}, Receive: models.Curve{{Fixed: 30e-6, Slope: 2e-8}},
		Barrier: 70e-6,
	}}
}

// simulated settles a cell on the hidden machine, and returns it with its run and its probes.
func simulated(t *testing.T, workers *workerGroup, params kernels.Params) (Experiment, Outcome, *calibration) {
	t.Helper()
	params, err := harness.kernelOf(params).Settle(params)
	if err != nil {
		t.Fatal(err)
	}
	e := Experiment{results.Cell{Params: params, Transport: "sim"}, launch.Options{P: params.P, Machine: hidden()}}
	outcome, err := workers.count(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	layout := launch.Layout{Hosts: make([]string, params.P), Cores: params.P}
	return e, outcome, harness.calibrationFor(e, layout, outcome.Observations.Counts)
}

func simulator(t *testing.T) *workerGroup {
	workers := harness.newWorkers("sim", 4)
	t.Cleanup(func() {
		if err := workers.close(); err != nil {
			t.Error(err)
		}
	})
	return workers
}

func TestProbesFindAHiddenMachine(t *testing.T) {
	workers := simulator(t)
	for _, runner := range []string{"bsp", "mpascal", "pfortran"} {
		variants := map[string]string{"multibroadcast": "hypercube", "broadcast": "one-phase", "dot": "tree"}
		for kernel, variant := range variants {
			e, outcome, probes := simulated(t, workers, kernels.Params{
				Kernel: kernel, Variant: variant, Runner: runner, P: 2, N: 1000, Seed: 1,
			})
			probes.steps = nil
			if err := probes.observe(t.Context(), workers, e.Options, probes.tasks()); err != nil {
				t.Fatal(err)
			}
			found, err := probes.machine(t.Context(), &models.Machine{P: 2, BSP: &models.BSP{}})
			if err != nil {
				t.Fatal(err)
			}
			target := predict.Target{Machine: found, Model: "link"}
			got, err := target.Replay(t.Context(), harness.kernelOf(e.Params), e.Params)
			if err != nil || math.Abs(got.Time/outcome.Time-1) > 1e-3 {
				t.Errorf("%v takes %g s on the machine that was found and %g s on the hidden one; error %v", e.Cell,
					got.Time, outcome.Time, err)
			}
		}
	}
}

func TestProbesFollowTheTrafficAndNeverRunTheKernel(t *testing.T) {
	workers := simulator(t)
	for _, c := range []struct {
		kernel, variant string
		want            models.Traffic
	}{
		{"aggregate", "butterfly", models.Traffic{Pattern: kernels.Exchange, Rounds: 1}},
		{"dot", "tree", models.Traffic{Pattern: kernels.PingPong, Rounds: 1}},
		{"broadcast", "two-phase", models.Traffic{Pattern: kernels.Stream, Rounds: 1}},
		{"sort", "pipeline", models.Traffic{Pattern: kernels.Stream, Rounds: predict.MostRounds}},
	} {
		for _, runner := range []string{"bsp", "mpascal", "pfortran"} {
			e, _, probes := simulated(t, workers, kernels.Params{
				Kernel: c.kernel, Variant: c.variant, Runner: runner, P: 2, N: 2048, Seed: 1,
			})
			if probes.traffics[0] != c.want {
				t.Errorf("%v has the traffic %+v, want %+v", e.Cell, probes.traffics[0], c.want)
			}
			for _, probe := range probes.tasks() {
				if probe.Step == "" && probe.Pattern.Name == "" {
					t.Errorf("%v is calibrated by timing %+v", e.Cell, probe.Params)
				}
			}
		}
	}
}

func TestLongMessagesAreRepeatedUntilTheirBuffersAreWarm(t *testing.T) {
	workers := simulator(t)
	e, outcome, probes := simulated(t, workers, kernels.Params{
		Kernel: "aggregate", Variant: "direct", Runner: "bsp", P: 4, N: 50_000, Seed: 1,
	})
	// Either would have spent its plain time after three repetitions.
	measured, _, err := workers.measure(t.Context(), e.Options,
		sampleOf(e.Params, &outcome, sampleSeconds), probes.blocksTask(e.N))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range measured {
		if m.Repetitions != 12 {
			t.Errorf("%d repetitions of %g s count, want the last 12 of 16", m.Repetitions, m.Seconds)
		}
	}
}

func TestAProbeOutvotesItsOutliers(t *testing.T) {
	var probe task
	few := observations{probe: {{Seconds: 50, Undisturbed: 1}, {Seconds: 3, Undisturbed: 3}}}
	many := observations{probe: {{Seconds: 50}, {Seconds: 2}, {Seconds: 0.1}, {Seconds: 8}}}
	if few.time(probe) != 1 || math.Abs(many.time(probe)-4) > 1e-9 {
		t.Errorf("the times are %v and %v, want 1 and 4", few.time(probe), many.time(probe))
	}
}

func TestAProbeOnCoresThatWereApartCountsOnlyIfThereIsNoOther(t *testing.T) {
	var probe task
	apart := measurement{Undisturbed: 9, Disturbed: true}
	mixed, only := observations{probe: {apart, apart, {Undisturbed: 2}}}, observations{probe: {apart}}
	if mixed.time(probe) != 2 || only.time(probe) != 9 {
		t.Errorf("the times are %v and %v, want 2 and 9", mixed.time(probe), only.time(probe))
	}
}

func TestQuickProbesRunMostOftenAndSlowOnesThreeTimes(t *testing.T) {
	quick, slow := task{Bytes: 1}, task{Bytes: 2}
	elapsed := map[task]float64{quick: 1e-4, slow: 1}
	// Runs on cores that were apart are made up for.
	for _, launchesApart := range []int{0, 10} {
		o := observations{}
		for launch := range DefaultLaunches {
			for _, due := range o.due([]task{quick, slow}, float64(launch+1)/DefaultLaunches) {
				o[due] = append(o[due], measurement{Elapsed: elapsed[due], Disturbed: launch < launchesApart})
			}
		}
		if often, seldom := len(o.gathered(quick)), len(o.gathered(slow)); often != 14 || seldom != 3 {
			t.Errorf("the quick probe ran %d times and the slow one %d", often, seldom)
		}
	}
}

func TestOneInterruptionDoesNotSpoilAProbe(t *testing.T) {
	if got := undisturbed([]float64{1, 1, 2, 1, 1000, 1, 1, 2}); got != 1.5 {
		t.Errorf("got %v, want 1.5", got)
	}
}

func TestRelationsStayAffordable(t *testing.T) {
	for _, p := range []int{1, 2, 16, 17, 128, 129, 4096, 16384} {
		var sizes []int
		for _, relation := range relations(p) {
			sizes = append(sizes, relation.Pattern.Words)
			if puts := p * relation.Pattern.Words * relation.Pattern.Rounds; puts < 1 || puts > 1<<20 {
				t.Errorf("a relation on %d ranks makes %d puts", p, puts)
			}
		}
		if len(slices.Compact(sizes)) < 3 {
			t.Errorf("%d ranks get only the sizes %v", p, sizes)
		}
	}
}

func TestALongMessageBorrowsFromItsNeighbours(t *testing.T) {
	c := &calibration{thorough: true, sizes: []int{10_000, 20_000, 80_000}, observations: observations{}}
	probe := func(words int) task { return c.own(kernels.Pattern{Name: kernels.Stream, Words: words, Rounds: 1}) }
	// A word takes twice as long at the last size as at the first. The middle one is like either, or an outlier.
	for measured, want := range map[float64]float64{2: 2, 4: 4, 20: 4, 1: 2} {
		for words, seconds := range map[int]float64{10_000: 1, 20_000: measured, 80_000: 16} {
			c.observations[probe(words)] = []measurement{{Undisturbed: seconds}}
		}
		if got := c.time(probe(20_000)); math.Abs(got-want) > 1e-9 {
			t.Errorf("a probe of %v s counts as %v s, want %v", measured, got, want)
		}
	}
}
