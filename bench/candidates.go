package bench

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/transport/launch"
)

// An axis is one setting of a cell.
type axis[T any] struct {
	flag  string
	given []T
	// defaults is used when none are given. If it is nil, the setting stays zero.
	defaults func(candidate) []T
	// applies, if set, says whether the setting means anything for the cell.
	applies func(candidate) bool
	set     func(*candidate, T)
}

// vary gives each candidate each of the axis's values.
func vary[T any](p *planner, candidates []candidate, a axis[T]) []candidate {
	choices := make([]string, len(a.given))
	for i, value := range a.given {
		choices[i] = fmt.Sprintf("--%s %v", a.flag, value)
	}
	p.offered = append(p.offered, choices...)
	var varied []candidate
	for _, c := range candidates {
		values, given := a.given, len(a.given) > 0 && (a.applies == nil || a.applies(c))
		if !given {
			if values = make([]T, 1); a.defaults != nil {
				values = a.defaults(c)
			}
		}
		for i, value := range values {
			next := c
			if a.set(&next, value); given {
				next.choices = append(slices.Clip(c.choices), choices[i])
			}
			varied = append(varied, next)
		}
		if len(varied) > maxCells {
			p.tooLarge = true
			return nil
		}
	}
	return varied
}

func always[T any](values ...T) func(candidate) []T { return func(candidate) []T { return values } }

// candidates returns every combination of the selection's values for the kernel, possible or not.
func (p *planner) candidates(kernel kernels.Kernel) []candidate {
	takes := func(setting string) func(candidate) bool {
		return func(candidate) bool { return kernel.Takes(setting) }
	}
	onBSP := func(c candidate) bool { return runners.Named(c.Runner).Supersteps }
	all := []candidate{{}}
	if len(p.Kernels) > 0 {
		all[0].choices = []string{"--kernel " + kernel.Name}
		p.offered = append(p.offered, all[0].choices...)
	}
	all = vary(p, all, axis[string]{flag: "variant", given: p.Variants, defaults: always(kernel.AllVariants()...),
		// A kernel that the user named runs even if the variants are all another's.
		applies: func(candidate) bool {
			return len(p.Kernels) == 0 || slices.ContainsFunc(p.Variants, func(v string) bool {
				return slices.Contains(kernel.NamedVariants(), v)
			})
		},
		set: func(c *candidate, v string) { c.Variant = v }})
	all = vary(p, all, axis[string]{flag: "runner", given: p.Runners, defaults: always(runnersOf(kernel)...),
		set: func(c *candidate, v string) { c.Runner = v }})
	all = vary(p, all, axis[string]{flag: "transport", given: p.Transports, defaults: always(DefaultTransports()...),
		set: func(c *candidate, v string) { c.Transport = v }})
	all = vary(p, all, axis[kernels.Grid]{flag: "grid", given: p.Grids, applies: takes("grid"),
		set: func(c *candidate, v kernels.Grid) { c.Grid = v }})
	all = vary(p, all, axis[int]{
		flag: "p", given: p.P, defaults: p.defaultRanks, set: func(c *candidate, v int) { c.P = v },
	})
	all = p.varySizes(kernel, all)
	all = vary(p, all, axis[uint64]{
		flag: "seed", given: p.Seeds, defaults: always[uint64](1), set: func(c *candidate, v uint64) { c.Seed = v },
	})
	all = vary(p, all, axis[int]{
		flag: "block", given: p.Blocks, applies: takes("block"), set: func(c *candidate, v int) { c.Block = v },
	})
	all = vary(p, all, axis[int]{
		flag: "batch", given: p.Batches, applies: takes("batch"), set: func(c *candidate, v int) { c.Batch = v },
	})
	all = vary(p, all, axis[string]{
		flag: "order", given: p.Orders, applies: onBSP, set: func(c *candidate, v string) { c.Order = v },
	})
	all = vary(p, all, axis[float64]{
		flag: "pace", given: p.Paces, applies: onBSP, set: func(c *candidate, v float64) { c.Pace = v },
	})
	all = vary(p, all, axis[string]{
		flag: "placement", given: p.Placements, set: func(c *candidate, v string) { c.Placement = v },
	})
	all = vary(p, all, axis[models.Topology]{
		flag: "topology", given: p.Topologies, set: func(c *candidate, v models.Topology) { c.Topology = v },
	})
	all = vary(p, all, axis[Delay]{flag: "delay", given: p.Delays, set: func(c *candidate, v Delay) { c.delay = v }})
	return vary(p, all, axis[bool]{
		flag: "congestion", given: p.Congestion, set: func(c *candidate, v bool) { c.Congestion = v },
	})
}

func (d Delay) String() string {
	if d.Real {
		return fmt.Sprintf("%gs", d.Value)
	}
	return fmt.Sprint(d.Value)
}

func (p *planner) varySizes(kernel kernels.Kernel, all []candidate) []candidate {
	sizes := axis[int]{flag: "n", given: p.Sizes[""], defaults: always(kernel.Sizes.Default),
		set: func(c *candidate, n int) {
			switch c.N = n; {
			case !p.Weak:
			case kernel.Sizes.Weak != nil:
				c.N = kernel.Sizes.Weak(n, c.P)
			default:
				c.N = int(min(float64(n)*float64(c.P), 1<<60))
			}
		}}
	for name, values := range p.Sizes {
		for _, n := range values {
			p.offered = append(p.offered, fmt.Sprintf("--%s %d", sizeFlag(name), n))
		}
		if name == kernel.Name {
			sizes.flag, sizes.given = sizeFlag(name), values
		}
	}
	return vary(p, all, sizes)
}

func sizeFlag(kernel string) string {
	if kernel == "" {
		return "n"
	}
	return "n " + kernel + " ="
}

// runnersOf returns the runners of the kernel's parallel programs.
func runnersOf(kernel kernels.Kernel) []string {
	var names []string
	for _, program := range kernel.Programs {
		if program.Runner != kernels.Sequential {
			names = append(names, program.Runner)
		}
	}
	return names
}

// DefaultTransports returns those of the default suite: the launcher's, or else goroutine and tcp.
func DefaultTransports() []string {
	if launch.Allocation() != nil {
		return []string{launch.DefaultTransport()}
	}
	return []string{"goroutine", "tcp"}
}

func (p *planner) transports() []string {
	if len(p.Transports) > 0 {
		return p.Transports
	}
	return DefaultTransports()
}

// defaultRanks has p = 1 on one transport only, since one rank sends nothing.
func (p *planner) defaultRanks(c candidate) []int {
	ranks := []int{DefaultRanks(c.Transport)}
	switch {
	case c.Grid != kernels.Grid{}:
		return []int{c.Grid.Rows * c.Grid.Columns}
	case c.Runner == kernels.Sequential:
		return []int{1}
	case launch.Allocation() == nil:
		ranks = append(ranks, 2*ranks[0])
	}
	if c.Transport == p.transports()[0] {
		ranks = slices.Insert(ranks, 0, 1)
	}
	return ranks
}

// The section on topologies: the slides' multiple aggregate on 16 ranks, with a delay that dwarfs the software's.
const (
	topologyKernel = "aggregate"
	topologyRanks  = 16
	topologyDelay  = 500e-6
)

// extras returns the default suite's other cells, unless the user has chosen more than kernels, runners and transports:
// the default variant at a size bound by latency and at a large one, and the section on topologies.
func (p *planner) extras(kernel kernels.Kernel) []candidate {
	if p.Weak || len(p.Sizes)+len(p.Variants)+len(p.P)+len(p.Seeds)+len(p.Grids)+len(p.Blocks)+len(p.Batches)+
		len(p.Orders)+len(p.Paces)+len(p.Placements)+len(p.Topologies)+len(p.Delays)+len(p.Congestion) > 0 {
		return nil
	}
	var extras []candidate
	for _, runner := range runnersOf(kernel) {
		if len(p.Runners) > 0 && !slices.Contains(p.Runners, runner) {
			continue
		}
		for i, transport := range p.transports() {
			cell := results.Cell{
				Transport: transport, Params: kernels.Params{Runner: runner, P: DefaultRanks(transport), Seed: 1},
			}
			if cell.N = kernel.Sizes.Latency; cell.N > 0 {
				extras = append(extras, candidate{Cell: cell})
			}
			if cell.N = kernel.Sizes.Large; cell.N > 0 && i == 0 {
				extras = append(extras, candidate{Cell: cell})
			}
			if kernel.Name == topologyKernel && runner == runners.MultiPascal.Name && transport == "goroutine" {
				extras = append(extras, topologySection(cell)...)
			}
		}
	}
	return extras
}

func topologySection(cell results.Cell) []candidate {
	var section []candidate
	cell.P, cell.N = topologyRanks, 1
	topologies := []models.Topology{models.FullConnect, models.Hypercube, models.Torus, models.Ring, models.Line}
	for _, cell.Topology = range topologies {
		for _, cell.Variant = range []string{"butterfly", "direct"} {
			section = append(section, candidate{
				Cell: cell, delay: Delay{Value: topologyDelay, Real: true, Given: true},
			})
		}
	}
	return section
}
