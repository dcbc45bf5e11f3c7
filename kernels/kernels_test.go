package kernels_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func TestInputsOfSeedOne(t *testing.T) {
	u, key, real := kernels.Random(1, 0), kernels.RandomKey(1, 0), kernels.RandomReal(1, 0)
	if u != 10451216379200822465 || key != 594082 || real != 0.0665615751722809 {
		t.Errorf("u(0), key(0) and real(0) are %d, %d and %v", u, key, real)
	}
}

func TestGrids(t *testing.T) {
	for p, want := range map[int]string{1: "1x1", 7: "1x7", 12: "3x4", 128: "8x16", 1 << 20: "1024x1024"} {
		if got := kernels.SquarestGrid(p).String(); got != want {
			t.Errorf("the squarest grid of %d is %s, want %s", p, got, want)
		}
	}
	for _, text := range []string{"2x4", "2X4", "2×4"} {
		var grid kernels.Grid
		if err := grid.UnmarshalText([]byte(text)); err != nil || grid != (kernels.Grid{Rows: 2, Columns: 4}) {
			t.Errorf("%q gives %v, %v", text, grid, err)
		}
	}
	for _, text := range []string{"", "8", "0x4", "2x-1", "2x4x1", "9999999999x1"} {
		if err := new(kernels.Grid).UnmarshalText([]byte(text)); !usage.Is(err) {
			t.Errorf("%q gives %v, want a usage error", text, err)
		}
	}
}

var toy = kernels.Kernel{
	Name:     "toy",
	Variants: []string{"plain", "fancy"},
	Settings: []string{"grid", "block"},
	Defaults: func(params kernels.Params) (kernels.Params, error) {
		if params.Block > params.N {
			return params, errors.New("the block exceeds n")
		}
		params.Block = max(params.Block, 2)
		return params, nil
	},
	Programs: []kernels.Program{
		{Runner: "bsp"},
		{Runner: "narrow", Variants: []string{"fancy"}, Gap: "it is narrow"},
		{Runner: kernels.Sequential},
	},
}

func TestSettleFillsInDefaults(t *testing.T) {
	got, err := toy.Settle(kernels.Params{Runner: "narrow", P: 6, N: 9})
	want := kernels.Params{Kernel: "toy", Variant: "fancy", Runner: "narrow", P: 6, N: 9, Grid: kernels.Grid{Rows: 2, Columns: 3}, Block: 2}
	if err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestSettleNamesTheCause(t *testing.T) {
	for cause, params := range map[string]kernels.Params{
		"choose from bsp, narrow":  {Runner: "mpi", P: 1, N: 1},
		"p is 0":                   {Runner: "bsp", N: 1},
		"n is -1":                  {Runner: "bsp", P: 1, N: -1},
		"p = 1 only":               {Runner: kernels.Sequential, P: 2, N: 1},
		"choose from plain, fancy": {Runner: "bsp", Variant: "odd", P: 1, N: 1},
		"it is narrow":             {Runner: "narrow", Variant: "plain", P: 1, N: 1},
		"at least 1":               {Runner: "bsp", P: 1, N: 1, Block: -1},
		"--batch does not apply":   {Runner: "bsp", P: 1, N: 1, Batch: 1},
		"has 4 ranks, but p is 3":  {Runner: "bsp", P: 3, N: 1, Grid: kernels.Grid{Rows: 2, Columns: 2}},
		"the block exceeds n":      {Runner: "bsp", P: 1, N: 1, Block: 5},
	} {
		if _, err := toy.Settle(params); !usage.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gives %v, want a usage error with %q", params, err, cause)
		}
	}
}

func TestFind(t *testing.T) {
	if kernel, err := kernels.Find([]kernels.Kernel{toy}, "TOY"); err != nil || kernel.Name != "toy" {
		t.Errorf("got %q, %v", kernel.Name, err)
	}
	if _, err := kernels.Find([]kernels.Kernel{toy}, "fft"); !usage.Is(err) || !strings.Contains(err.Error(), "choose from toy") {
		t.Errorf("got %v", err)
	}
}

// A diary is a share that notes what is done to it, and whose check pools the ranks' numbers.
type diary struct{ events []string }

func (d *diary) Restore() { d.events = append(d.events, "restore") }

func (d *diary) Check(group kernels.Group) (kernels.Answer, error) {
	rank := int64(group.Rank())
	parts := kernels.Gather(group, slices.Repeat([]int64{rank}, group.Rank()))
	sum, spread := kernels.Sum(group, []int64{rank, 1}), kernels.Spread(group, []float64{float64(rank) + 0.5})
	return kernels.Answer{"rank": kernels.Integer(rank)}, fmt.Errorf("%v %v %v %v", d.events, parts, sum, spread)
}

func execute(t *testing.T, program func(transport.Endpoint, *diary, *kernels.Region)) ([]kernels.Execution, error) {
	run := kernels.Bind(func(kernels.Params, int) *diary { return new(diary) }, program)
	kernel := kernels.Kernel{Name: "diary", Programs: []kernels.Program{{Runner: "any", Run: run}}}
	executions := make([]kernels.Execution, 3)
	_, err := launch.Run(t.Context(), "goroutine", launch.Options{P: 3}, func(ep transport.Endpoint) {
		executions[ep.Rank()] = kernel.Execute(ep, kernels.Params{Runner: "any"}, 2)
	})
	return executions, err
}

func TestExecuteRestoresRepeatsAndChecks(t *testing.T) {
	executions, err := execute(t, func(_ transport.Endpoint, d *diary, region *kernels.Region) {
		for region.Next() {
			d.events = append(d.events, "run")
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for rank, execution := range executions {
		gathered := []string{"[[] [1] [2 2]]", "[]", "[]"}[rank]
		if want := "[restore run restore run] " + gathered + " [3 3] [0.5]"; execution.Wrong != want {
			t.Errorf("rank %d reports %q, want %q", rank, execution.Wrong, want)
		}
		if spans := execution.Spans; len(spans) != 2 || !slices.IsSorted([]float64{spans[0].Start, spans[0].Stop, spans[1].Start, spans[1].Stop}) {
			t.Errorf("rank %d has the spans %v", rank, spans)
		}
	}
}

func TestLeavingTheRegionEarlyFails(t *testing.T) {
	_, err := execute(t, func(_ transport.Endpoint, _ *diary, region *kernels.Region) { region.Next() })
	if err == nil || !strings.Contains(err.Error(), "left its timed region early") {
		t.Errorf("got %v", err)
	}
}

func TestAStepWithoutASampleSaysSo(t *testing.T) {
	step := kernels.Step[int]{Name: "sweep"}
	_, err := execute(t, func(transport.Endpoint, *diary, *kernels.Region) { step.Probe(kernels.Params{}, 1) })
	if err == nil || !strings.Contains(err.Error(), `"sweep" cannot be calibrated: give it a Sample`) {
		t.Errorf("got %v", err)
	}
}
