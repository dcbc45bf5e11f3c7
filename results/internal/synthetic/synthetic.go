// Package synthetic makes up runs for tests. Their times follow from a formula and a seed; nothing is measured.
package synthetic

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
)

var runners = []string{"bsp", "mpascal", "pfortran", "ng"}

// Cell returns a cell of the dot kernel on goroutines.
func Cell(runner string, p int) results.Cell {
	return results.Cell{Transport: "goroutine",
		Params: kernels.Params{Kernel: "dot", Variant: "butterfly", Runner: runner, P: p, N: 1000, Seed: 1}}
}

// Header returns the header of a run on a machine with two cores.
func Header(plan ...results.Cell) results.Header {
	return results.Header{
		Format: results.Format, Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Command: []string{"gong", "bench"},
		Plan: plan, Samples: 12, Launches: 3,
		Environment: results.Environment{Gong: "v1.0.0", Go: "go1.26", OS: "linux", Arch: "amd64", CPU: "Test CPU",
			Host: "node1", Cores: 2, GOMAXPROCS: 2},
	}
}

// Add gives the run a cell with these samples, four to a launch.
func Add(run *results.Run, cell results.Cell, predicted results.Predicted, samples ...float64) {
	index := len(run.Header.Plan)
	run.Header.Plan = append(run.Header.Plan, cell)
	run.Records = append(run.Records,
		results.Record{Check: &results.Check{Cell: index, Oversubscribed: cell.P > 2, Operations: 2 * float64(cell.N),
			Counts: results.Counts{Words: int64(cell.P - 1)}}},
		results.Record{Calibration: &results.Calibration{Cell: index, Predicted: predicted}})
	for i, seconds := range samples {
		run.Records = append(run.Records, results.Record{Sample: &results.Sample{Cell: index, Launch: i / 4,
			Seconds: seconds, Repetitions: 10}})
	}
}

// Around returns twelve samples whose median is the time, in steps of 0.2% of it.
func Around(time float64) (samples []float64) {
	for _, step := range []float64{-11, 1, -3, 9, 5, -7, 11, -1, 3, -9, -5, 7} {
		samples = append(samples, time*(1+step/1000))
	}
	return samples
}

// Suite returns a run with the shape of the default suite, repeated with so many seeds.
func Suite(seeds int) *results.Run {
	run := &results.Run{Path: "suite.jsonl", Header: Header()}
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(spread float64) float64 { return math.Exp(spread * random.NormFloat64()) }
	for seed := range uint64(seeds) {
		for _, cell := range plan() {
			cell.Seed = seed + 1
			seconds := timeOf(cell) * noise(0.1)
			predicted := results.Predicted{Link: new(seconds * noise(0.2)), Replay: new(seconds * noise(0.08))}
			if cell.Runner == "bsp" {
				predicted.Classic, predicted.BSP, predicted.Link = new(3*seconds*noise(1)), new(seconds*noise(0.12)), nil
			}
			samples := make([]float64, 12)
			for i := range samples {
				samples[i] = seconds * noise(0.05)
			}
			Add(run, cell, predicted, samples...)
		}
	}
	for i, transport := range []string{"goroutine", "goroutine", "tcp", "tcp"} {
		probe := &results.Probe{Machine: models.Machine{Transport: transport, P: 2 << (i % 2), Rate: 8e9,
			BSP: &models.BSP{G: 2e-8 * float64(i+1), L: 4e-6 * float64(1+i*i)}}}
		for h := 4.0; h <= 256; h += 12 {
			probe.Relations = append(probe.Relations,
				models.Point{X: h, Y: (probe.Machine.BSP.L + h*probe.Machine.BSP.G) * noise(0.02)})
		}
		run.Records = append(run.Records, results.Record{Probe: probe})
	}
	return run
}

// Forecast gives each cell of the run a forecast that is off by about the spread, with a band from -20% to +25%.
func Forecast(run *results.Run, spread float64) *results.Run {
	random := rand.New(rand.NewPCG(3, 4))
	run.Header.Saved = &results.SavedMachine{File: "machine.json"}
	for i, r := range results.Summarise(run)[0].Cells {
		if r.Runner != kernels.Sequential {
			seconds := *r.Median * math.Exp(spread*random.NormFloat64())
			forecast := &results.Forecast{Cell: i, Seconds: seconds,
				Interval: &[2]float64{0.8 * seconds, 1.25 * seconds}}
			run.Records = append(run.Records, results.Record{Forecast: forecast})
		}
	}
	return run
}

// Simulated returns a run on sim of two runners, on three topologies at three delays and three values of p.
func Simulated() *results.Run {
	run := &results.Run{Path: "sim.jsonl", Header: Header()}
	run.Header.Simulated = &models.Machine{Abstract: true}
	add := func(cell results.Cell, hops int) {
		work := 2000 / float64(cell.P)
		time := work + float64(hops)*(1+cell.Delay) + float64(len(cell.Runner)*(cell.P-1))
		cell.Transport = "sim"
		Add(run, cell, results.Predicted{Link: &time}, time)
		check := run.Records[len(run.Records)-3].Check
		check.Oversubscribed, check.Utilisation = false, new(work/time)
	}
	add(Cell(kernels.Sequential, 1), 0)
	for _, runner := range runners[:2] {
		for hops, topology := range []models.Topology{models.Hypercube, models.Ring, models.Line} {
			for i := range 9 {
				cell := Cell(runner, 2<<(i%3))
				cell.Topology, cell.Delay = topology, float64(10*(i/3))
				add(cell, (1+hops)*cell.P)
			}
		}
	}
	return run
}

func timeOf(cell results.Cell) float64 {
	perSync := map[string]float64{"goroutine": 2e-6, "tcp": 2e-5}[cell.Transport]
	seconds := 2e-8*float64(cell.N)/float64(min(2, cell.P)) + float64(cell.P-1)*(perSync+cell.Delay)
	return seconds * math.Pow(1.3, float64(slices.Index(runners, cell.Runner)))
}

func plan() (cells []results.Cell) {
	for _, k := range []struct {
		params   kernels.Params
		variants []string
	}{
		{kernels.Params{Kernel: "sieve", N: 20000, Batch: 64}, []string{"staged", "dynamic"}},
		{kernels.Params{Kernel: "sort", N: 2048, Batch: 32}, []string{"pipeline"}},
		{kernels.Params{Kernel: "aggregate", N: 8192}, []string{"butterfly", "tree", "direct"}},
		{kernels.Params{Kernel: "multibroadcast", N: 8192}, []string{"hypercube", "direct"}},
		{kernels.Params{Kernel: "broadcast", N: 32768}, []string{"two-phase", "one-phase"}},
		{kernels.Params{Kernel: "dot", N: 65536}, []string{"butterfly", "tree", "direct"}},
		{kernels.Params{Kernel: "lu", N: 192, Block: 32}, []string{"two-phase", "one-phase"}},
	} {
		params := k.params
		params.Variant, params.Runner, params.P = k.variants[0], kernels.Sequential, 1
		cells = append(cells, results.Cell{Params: params, Transport: "goroutine"})
		for _, params.Variant = range k.variants {
			cells = append(cells, sweep(params, 1, 2, 4)...)
		}
		params.Variant, params.N = k.variants[0], 16
		cells = append(cells, sweep(params, 2)...)
	}
	for _, topology := range []models.Topology{models.Line, models.Ring, models.Hypercube} {
		cell := Cell("mpascal", 8)
		cell.Topology, cell.Delay = topology, 5e-4
		cells = append(cells, cell)
	}
	large := kernels.Params{Kernel: "lu", Variant: "two-phase", Runner: "bsp", P: 2, N: 2000, Block: 64,
		Grid: kernels.SquarestGrid(2)}
	return append(cells, results.Cell{Params: large, Transport: "goroutine"})
}

func sweep(params kernels.Params, ps ...int) (cells []results.Cell) {
	for _, params.Runner = range runners {
		if params.Kernel == "lu" && params.Runner == "ng" && params.Variant == "two-phase" {
			continue
		}
		for _, transport := range []string{"goroutine", "tcp"} {
			for _, params.P = range ps {
				if params.Kernel == "lu" {
					params.Grid = kernels.SquarestGrid(params.P)
				}
				cells = append(cells, results.Cell{Params: params, Transport: transport})
			}
		}
	}
	return cells
}
