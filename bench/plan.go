package bench

import (
	"cmp"
	"slices"
	"time"

	"github.com/gongbench/gong/internal/cores"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// maxCells is the most cells in one suite.
const maxCells = 20_000

// A Selection narrows or widens the default suite. Each list applies to the cells that it can, and an empty one
// leaves the default.
type Selection struct {
	Kernels, Variants, Runners, Transports []string
	P, Blocks, Batches                     []int
	// Sizes gives the values of n by kernel; those under "" are for all others.
	Sizes map[string][]int
	// Weak takes each n as one rank's share.
	Weak  bool
	Seeds []uint64
	Grids []kernels.Grid
	// Orders ("latin" or "naive") and Paces are the bsp runner's.
	Orders []string
	Paces  []float64
	// Placements are "packed" or "spread", under a launcher.
	Placements []string

	Topologies []models.Topology
	Delays     []Delay
	Congestion []bool
	// Simulate returns the machine and the model for a cell on sim. Nil means sim's default machine.
	Simulate func(results.Cell, Delay) (*models.Machine, string, error)
	Timeout  time.Duration
}

// A Delay is the basic delay of a link: in seconds if it is Real, and otherwise in operations. Only sim takes those.
type Delay struct {
	Value       float64
	Real, Given bool
}

// A candidate is a cell in the making, with the user's choices that went into it.
type candidate struct {
	results.Cell
	delay   Delay
	choices []string
}

type planner struct {
	*Harness
	Selection
	experiments []Experiment
	planned     map[results.Cell]bool
	// applied has the choices that are in some cell, and refused why the others were not.
	applied map[string]bool
	refused map[string]error
	// offered lists all the user's choices.
	offered  []string
	tooLarge bool
}

// Plan lists the selection's cells in their natural order, each kernel's sequential baselines among them.
// It refuses a choice that applies to no cell, and any cell that is past a limit.
func (h *Harness) Plan(s Selection) ([]Experiment, error) {
	p := &planner{Harness: h, Selection: s, planned: map[results.Cell]bool{}, applied: map[string]bool{},
		refused: map[string]error{}}
	chosen, err := p.chosenKernels()
	if err != nil {
		return nil, err
	}
	for _, kernel := range chosen {
		candidates := slices.Concat(p.candidates(kernel), p.extras(kernel))
		if p.tooLarge || len(p.experiments)+len(candidates) > maxCells {
			return nil, usage.Errorf("the flags make more than %d cells: give shorter lists", maxCells)
		}
		for _, c := range candidates {
			if err := p.add(kernel, c); err != nil {
				return nil, err
			}
		}
	}
	return p.experiments, p.checkChoices()
}

func (p *planner) chosenKernels() ([]kernels.Kernel, error) {
	for name := range p.Sizes {
		if _, err := kernels.Find(p.kernels, name); name != "" && err != nil {
			return nil, err
		}
	}
	return chooseKernels(p.kernels, p.Kernels)
}

// chooseKernels returns those with the names, or all if there are none.
func chooseKernels(all []kernels.Kernel, names []string) (chosen []kernels.Kernel, err error) {
	if len(names) == 0 {
		return all, nil
	}
	chosen = make([]kernels.Kernel, len(names))
	for i, name := range names {
		if chosen[i], err = kernels.Find(all, name); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// add plans the candidate and its baseline, or notes why it does not apply.
func (p *planner) add(kernel kernels.Kernel, c candidate) error {
	e, err := p.settle(kernel, c)
	if err != nil {
		for _, choice := range append(c.choices, "") {
			p.refused[choice] = cmp.Or(p.refused[choice], err)
		}
		return nil
	}
	for _, choice := range c.choices {
		p.applied[choice] = true
	}
	if p.planned[e.Cell] {
		return nil
	}
	if err := checkCell(kernel, e); err != nil {
		return err
	}
	p.planned[e.Cell], p.experiments = true, append(p.experiments, e)
	baseline, exists := baselineOf(kernel, e)
	if !exists || e.Runner == kernels.Sequential || p.planned[baseline.Cell] {
		return nil
	}
	p.planned[baseline.Cell], p.experiments = true, append(p.experiments, baseline)
	return checkCell(kernel, baseline)
}

// hasSpeedUp is false for a collective, whose problem grows with p.
func hasSpeedUp(kernel kernels.Kernel) bool { return !kernel.Collective }

// baselineOf returns the run of the sequential program over which a cell's speed-up is taken: on the same machine if
// the cell is simulated, and otherwise on a goroutine.
func baselineOf(kernel kernels.Kernel, e Experiment) (baseline Experiment, exists bool) {
	params, err := kernel.Settle(kernels.Params{Runner: kernels.Sequential, P: 1, N: e.N, Seed: e.Seed})
	baseline = Experiment{
		results.Cell{Params: params, Transport: "goroutine"}, launch.Options{P: 1, Timeout: e.Options.Timeout},
	}
	if e.Simulated() {
		baseline.Transport = e.Transport
		baseline.Options.Machine, baseline.Options.Model = e.Options.Machine, e.Options.Model
	}
	return baseline, err == nil && hasSpeedUp(kernel)
}

func (p *planner) checkChoices() error {
	if len(p.experiments) == 0 && p.refused[""] != nil {
		return p.refused[""]
	}
	for _, choice := range p.offered {
		switch {
		case p.applied[choice]:
		case p.refused[choice] != nil:
			return usage.Errorf("%s applies to no cell: %w", choice, p.refused[choice])
		default:
			return usage.Errorf("%s applies to none of the chosen cells: gong list shows what there is", choice)
		}
	}
	return nil
}

// Settle checks one cell, which names a kernel, and fills in its defaults. Of the selection it uses Simulate and
// Timeout.
func (h *Harness) Settle(cell results.Cell, delay Delay, s Selection) (Experiment, error) {
	kernel, err := kernels.Find(h.kernels, cell.Kernel)
	if err != nil {
		return Experiment{}, err
	}
	cell.Runner = cmp.Or(cell.Runner, defaultRunner(kernel))
	cell.Transport = cmp.Or(cell.Transport, launch.DefaultTransport())
	cell.N, cell.P = cmp.Or(cell.N, kernel.Sizes.Default), cmp.Or(cell.P, cell.Grid.Rows*cell.Grid.Columns)
	if cell.Runner == kernels.Sequential {
		cell.P = cmp.Or(cell.P, 1)
	}
	cell.P = cmp.Or(cell.P, DefaultRanks(cell.Transport))
	e, err := s.settle(kernel, candidate{Cell: cell, delay: delay})
	if err != nil {
		return e, err
	}
	return e, checkCell(kernel, e)
}

// defaultRunner is the first listed runner on which the kernel has a program.
func defaultRunner(kernel kernels.Kernel) string {
	for _, name := range runners.Names(kernel) {
		if _, err := kernel.Program(name); err == nil {
			return name
		}
	}
	return kernels.Sequential
}

// DefaultRanks returns p where the user gives none: a launcher's ranks, or else the cores, counted as 2 to 16.
func DefaultRanks(transport string) int {
	if cluster := launch.Allocation(); cluster != nil && (transport == "tcp" || transport == "mpi") {
		return len(cluster.Hosts)
	}
	return min(max(cores.Available(), 2), 16)
}

func (s Selection) settle(kernel kernels.Kernel, c candidate) (e Experiment, err error) {
	e.Cell = c.Cell
	if e.Order == "latin" {
		e.Order = ""
		if !runners.Named(e.Runner).Supersteps {
			return e, usage.Errorf("--order applies to the bsp runner only")
		}
	}
	if e.Params, err = kernel.Settle(e.Params); err != nil {
		return e, err
	}
	return s.Connect(e.Cell, c.delay)
}

// Connect checks a cell's transport, p and network, and works out how to launch it.
func (s Selection) Connect(cell results.Cell, delay Delay) (e Experiment, err error) {
	if cell.Placement != "" && launch.Allocation() == nil {
		return e, usage.Errorf("--placement applies only under mpiexec or srun")
	}
	if cell.Placement == string(launch.Packed) {
		cell.Placement = ""
	}
	cell.Delay = delay.Value
	e = Experiment{cell, launch.Options{P: cell.P, Placement: launch.Placement(cell.Placement), Timeout: s.Timeout}}
	if err := cell.Topology.Check(cell.P); err != nil {
		return e, err
	}
	switch {
	case cell.Simulated() && s.Simulate != nil:
		e.Options.Machine, e.Options.Model, err = s.Simulate(cell, delay)
	case delay.Given && !delay.Real && delay.Value != 0:
		err = usage.Errorf("--delay needs a unit on %s, such as %gus", cell.Transport, delay.Value)
	default:
		e.Options.Topology, e.Options.Congestion = cell.Topology, cell.Congestion
		e.Options.Delay = time.Duration(delay.Value*float64(time.Second) + 0.5)
	}
	return e, err
}
