package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models/excerpt"
)

// A KernelChoice picks kernels' programs. An empty list means every variant, or the default of anything else.
// Each list applies to the kernels that can take it, and must reach one.
type KernelChoice struct {
	Kernels           []kernels.Kernel
	Variants, Runners []string
	// Sizes has the values of n by kernel's name.
	Sizes map[string][]int
	// Ranks has the values of p; without any, those of the grids serve.
	Ranks           []int
	Grids           []kernels.Grid
	Blocks, Batches []int
	Seeds           []uint64
	// Replay runs the programs in virtual time. Formulas keeps to their formulas where a forecast could be made.
	Replay, Formulas bool
	// Explain asks for the critical path of whatever is replayed.
	Explain bool
}

// DefaultRunner returns the first runner whose own model this is and on which the kernel has a formula, or else any
// with a formula, or else the nearest with a program.
func DefaultRunner(k kernels.Kernel, model string) string {
	names := slices.DeleteFunc(runners.Names(k), func(name string) bool {
		_, err := k.Program(name)
		return err != nil
	})
	fitness := func(name string) (score int) {
		if HasFormula(k, name, model) {
			score += 2
		}
		if runners.Named(name).Supersteps == (model == "bsp") {
			score++
		}
		return score
	}
	if len(names) == 0 {
		return runners.BSP.Name
	}
	return slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(fitness(a), fitness(b)) })
}

// AllRanks returns the values of p: Ranks, or else the sizes of the grids.
func (c KernelChoice) AllRanks() ([]int, error) {
	counts := slices.Clone(c.Ranks)
	for _, grid := range c.Grids {
		switch size := grid.Rows * grid.Columns; {
		case slices.Contains(counts, size):
		case len(c.Ranks) == 1:
			return nil, usage.Errorf("the grid %v has %d ranks, but p is %d", grid, size, c.Ranks[0])
		case len(c.Ranks) > 1:
			return nil, usage.Errorf("the grid %v has %d ranks, but p is never that", grid, size)
		default:
			counts = append(counts, size)
		}
	}
	return counts, nil
}

// Subjects returns one for each chosen program, variant and setting, to be priced under the model.
func (c KernelChoice) Subjects(model string) (subjects []Subject, err error) {
	if c.Ranks, err = c.AllRanks(); err != nil {
		return nil, err
	}
	for _, k := range c.Kernels {
		for _, runner := range orZero(c.Runners) {
			program, err := k.Program(cmp.Or(runner, DefaultRunner(k, model)))
			if err != nil {
				continue
			}
			for _, variant := range slices.Concat(program.Variants, program.OnRequest) {
				wanted := c.Variants
				if len(wanted) == 0 {
					wanted = program.Variants
				}
				if !slices.Contains(wanted, variant) {
					continue
				}
				params := kernels.Params{Kernel: k.Name, Runner: program.Runner, Variant: variant, Seed: 1}
				settings, err := c.withSettings(k, params)
				if err = cmp.Or(err, CheckCount(len(subjects)+len(settings))); err != nil {
					return nil, err
				}
				for _, params := range settings {
					subjects = append(subjects, c.subject(k, params, model))
				}
			}
		}
	}
	return subjects, c.refuseIdleLists(subjects, model)
}

// orZero lets a loop over an empty list run once, with the value that asks for the default.
func orZero[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}

// ranksFor returns the values of p that a grid serves. The default grid serves those that no other has.
func (c KernelChoice) ranksFor(grid kernels.Grid) []int {
	if grid != (kernels.Grid{}) {
		return []int{grid.Rows * grid.Columns}
	}
	return slices.DeleteFunc(slices.Clone(c.Ranks), func(p int) bool {
		return slices.ContainsFunc(c.Grids, func(g kernels.Grid) bool { return g.Rows*g.Columns == p })
	})
}

func (c KernelChoice) withSettings(k kernels.Kernel, params kernels.Params) ([]kernels.Params, error) {
	var grids []kernels.Grid
	var blocks, batches []int
	if k.Takes("grid") {
		if grids = slices.Clone(c.Grids); len(c.ranksFor(kernels.Grid{})) > 0 {
			grids = append(grids, kernels.Grid{})
		}
	}
	if k.Takes("block") {
		blocks = c.Blocks
	}
	if k.Takes("batch") {
		batches = c.Batches
	}
	if err := CheckCount(len(grids), len(blocks), len(batches), len(c.Seeds)); err != nil {
		return nil, err
	}
	seeds := c.Seeds
	if len(seeds) == 0 {
		seeds = []uint64{params.Seed}
	}
	var all []kernels.Params
	for _, params.Grid = range orZero(grids) {
		for _, params.Block = range orZero(blocks) {
			for _, params.Batch = range orZero(batches) {
				for _, params.Seed = range seeds {
					all = append(all, params)
				}
			}
		}
	}
	return all, nil
}

func (c KernelChoice) subject(k kernels.Kernel, params kernels.Params, model string) Subject {
	s := Subject{Name: strings.TrimSuffix(k.Name+" "+params.Variant, " default"), Family: k.Name, Short: params.Variant,
		Needs: Needs{Runner: params.Runner}, Sizes: c.Sizes[k.Name], params: params, kernel: &k}
	if len(c.Runners) > 1 {
		s.Name += " on " + params.Runner
	}
	if len(s.Sizes) == 0 {
		s.Sizes, s.defaultSize = []int{cmp.Or(k.Sizes.Predict, k.Sizes.Default)}, true
	}
	if s.takesGrid() && len(c.Grids) > 0 {
		s.Ranks = c.ranksFor(params.Grid)
	}
	if params.Grid != (kernels.Grid{}) {
		s.Settings = append(s.Settings, Coordinate{Axis: "grid", Text: params.Grid.String()})
	}
	if params.Block > 0 {
		s.Settings = append(s.Settings, numberAt("block", float64(params.Block)))
	}
	if params.Batch > 0 {
		s.Settings = append(s.Settings, numberAt("batch", float64(params.Batch)))
	}
	if len(c.Seeds) > 0 {
		s.Settings = append(s.Settings, numberAt("seed", float64(params.Seed)))
	}
	pricer := kernelPricer{k, s.paramsAt, c.Replay, !c.Formulas, c.Explain}
	s.Price, s.Check, s.replays = pricer.price, pricer.check, pricer.replays
	if !c.Replay && HasFormula(k, params.Runner, model) {
		s.Estimate = pricer.estimate
	}
	return s
}

func (s *Subject) paramsAt(size Size) kernels.Params {
	params := s.params
	params.P, params.N, params.Grid = size.P, size.N, cmp.Or(size.Grid, params.Grid)
	return params
}

func (c KernelChoice) refuseIdleLists(subjects []Subject, model string) error {
	reaches := func(is func(kernels.Params) bool) bool {
		return slices.ContainsFunc(subjects, func(s Subject) bool { return is(s.params) })
	}
	if len(c.Kernels) == 0 {
		return usage.Errorf("no kernel is chosen")
	}
	for _, runner := range c.Runners {
		if runner == kernels.Sequential {
			return usage.Errorf("the sequential baseline has no prediction of its own: " +
				"it is the basis of each speed-up")
		}
		_, err := c.Kernels[0].Program(runner)
		if err != nil && !reaches(func(p kernels.Params) bool { return p.Runner == runner }) {
			return err
		}
	}
	for _, variant := range c.Variants {
		if !reaches(func(p kernels.Params) bool { return p.Variant == variant }) {
			return c.refuseVariant(variant, model)
		}
	}
	switch {
	case len(subjects) == 0:
		return usage.Errorf("no kernel has a parallel program to price")
	case len(c.Grids) > 0 && !reaches(func(p kernels.Params) bool { return p.Grid != kernels.Grid{} }):
		return usage.Errorf("--grid applies to none of the chosen kernels")
	case len(c.Blocks) > 0 && !reaches(func(p kernels.Params) bool { return p.Block > 0 }):
		return usage.Errorf("--block applies to none of the chosen kernels")
	case len(c.Batches) > 0 && !reaches(func(p kernels.Params) bool { return p.Batch > 0 }):
		return usage.Errorf("--batch applies to none of the chosen kernels")
	}
	return nil
}

func (c KernelChoice) refuseVariant(variant, model string) error {
	i := slices.IndexFunc(c.Kernels, func(k kernels.Kernel) bool { return slices.Contains(k.NamedVariants(), variant) })
	if i < 0 && len(c.Kernels) > 1 {
		return usage.Errorf("none of the kernels has the variant %s: gong list shows them", excerpt.Quote(variant))
	}
	k := c.Kernels[max(0, i)]
	runner := cmp.Or(orZero(c.Runners)[0], DefaultRunner(k, model))
	_, err := k.Settle(kernels.Params{Runner: runner, Variant: variant, P: 1, N: 1})
	return err
}
