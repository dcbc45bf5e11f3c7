package predict_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/suite"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
)

func linked(link models.Link) predict.Target {
	link.Transmit, link.Process = 5, 5
	return predict.Target{Machine: &models.Machine{Abstract: true, Link: &link}, Model: "link"}
}

func logGP() predict.Target {
	parameters := &models.LogGP{Latency: 2500, Overhead: 1500, Gap: 1000, GapPerByte: 6}
	return predict.Target{Machine: &models.Machine{Abstract: true, LogGP: parameters}, Model: "loggp"}
}

func TestPriceNamesItsMethod(t *testing.T) {
	dot := kernels.Params{Kernel: "dot", Runner: "mpascal", P: 8, N: 800, Seed: 1}
	onNG, hugeLU := dot, kernels.Params{Kernel: "lu", Runner: "mpascal", P: 1 << 20, N: 1e6}
	onNG.Runner = "ng"
	for _, c := range []struct {
		name   string
		target predict.Target
		params kernels.Params
		method string
	}{
		{"an idle network", linked(models.Link{}), dot, predict.ByFormula},
		{"congestion", linked(models.Link{Congestion: true}), dot, predict.BySkeleton},
		{"a model with no formula", logGP(), dot, predict.BySkeleton},
		{"a program with no skeleton", linked(models.Link{}), onNG, predict.ByReplay},
		{"too many ranks to replay", linked(models.Link{}), hugeLU, predict.ByEstimate},
	} {
		k, params := settled(t, c.params)
		promised, err := c.target.Method(k, params)
		if err != nil {
			t.Fatal(err)
		}
		p, err := c.target.Price(t.Context(), k, params)
		if err != nil || promised != c.method || p.Method != c.method {
			t.Errorf("%s: promised %s and used %s, want %s: %v", c.name, promised, p.Method, c.method, err)
		}
		if warned := strings.Contains(strings.Join(p.Warnings, ""),
			"estimate"); warned != (c.method == predict.ByEstimate) {
			t.Errorf("%s: the warnings are %q", c.name, p.Warnings)
		}
	}
}

func TestASkeletonCostsWhatItsProgramDoes(t *testing.T) {
	for _, target := range []predict.Target{logGP(),
		linked(models.Link{Topology: models.Hypercube, Congestion: true})} {
		k, params := settled(t, kernels.Params{Kernel: "aggregate", Runner: "pfortran", P: 16, N: 30, Seed: 1})
		skeleton, err := target.Price(t.Context(), k, params)
		if err != nil {
			t.Fatal(err)
		}
		program, err := target.Replay(t.Context(), k, params)
		if err != nil || skeleton.Method != predict.BySkeleton || !near(skeleton.Time, program.Time) {
			t.Errorf("%s: %g by %s, and %g by replay: %v", target.Model, skeleton.Time, skeleton.Method, program.Time,
				err)
		}
		if skeleton.Speedup != nil || program.Speedup != nil {
			t.Errorf("%s: a collective has a speed-up", target.Model)
		}
	}
}

func TestAReplayPastALimitIsRefusedBeforeItStarts(t *testing.T) {
	k, params := settled(t, kernels.Params{Kernel: "dot", Runner: "bsp", P: 4, N: 4})
	k.LargestMessage = func(kernels.Params) float64 { return 3 << 30 }
	if err := textbook().CheckReplay(k, params); !usage.Is(err) || !strings.Contains(err.Error(), "3 GiB") {
		t.Errorf("a message over the limit gave %v", err)
	}
	k, params = settled(t, kernels.Params{Kernel: "multibroadcast", Variant: "direct", Runner: "bsp", P: 1 << 16,
		N: 1000})
	if err := textbook().CheckReplay(k, params); !usage.Is(err) || !strings.Contains(err.Error(), "memory") {
		t.Errorf("the messages of every pair of 65,536 ranks gave %v", err)
	}
}

func TestNoTimeIsNegative(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		time := func(name string) float64 { return rapid.SampledFrom([]float64{0, 1e-9, 1e-6, 1e-4}).Draw(r, name) }
		link := &models.Link{Transmit: time("T"), Send: models.Constant(time("send")), Barrier: time("barrier"),
			Receive: models.Constant(time("receive")), Wire: models.Curve{{Fixed: time("wire"), Slope: 1e-9}}}
		m := &models.Machine{Rate: 1e9, Cores: rapid.IntRange(0, 3).Draw(r, "cores"), Link: link,
			BSP: &models.BSP{G: time("g"), L: time("l")}}
		target := predict.Target{Machine: m, Model: rapid.SampledFrom([]string{"bsp", "link"}).Draw(r, "model")}
		k := rapid.SampledFrom(suite.All()).Draw(r, "kernel")
		params, err := k.Settle(kernels.Params{Runner: predict.DefaultRunner(k, target.Model), Seed: 1,
			P: rapid.IntRange(1, 9).Draw(r, "p"), N: rapid.IntRange(1, 40).Draw(r, "n")})
		if err != nil {
			r.Skip(err)
		}
		p, err := target.Price(t.Context(), k, params)
		times := []float64{p.Time, p.Split.Computation, p.Split.Communication, p.Split.Synchronisation}
		for _, term := range p.Terms {
			times = append(times, term.Time)
		}
		if err != nil || slices.ContainsFunc(times, func(time float64) bool { return time < 0 || math.IsNaN(time) }) {
			r.Errorf("%+v by %s has the times %g: %v", params, p.Method, times, err)
		}
	})
}
