package cli

import (
	"cmp"
	"slices"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
)

const maxPredictions = 10_000

// A pricedCell is a kernel with params that name its runner, variant and n, and whatever settings were given.
type pricedCell struct {
	kernel kernels.Kernel
	params kernels.Params
}

// orZero lets a loop over an absent flag run once, with the value that asks for the default.
func orZero[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}

func (p *predictor) chosenKernels() ([]kernels.Kernel, error) {
	chosen := p.kernels
	if len(p.cells.kernels) > 0 {
		chosen = nil
	}
	for _, name := range p.cells.kernels {
		k, err := kernels.Find(p.kernels, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, k)
	}
	for _, s := range p.cells.sizes {
		if _, err := kernels.Find(chosen, s.kernel); s.kernel != "" && err != nil {
			return nil, usage.Errorf("--n %s=%d applies to nothing: %w", s.kernel, s.n, err)
		}
	}
	return chosen, nil
}

// defaultRunner is the model's own runner, or else the kernel's first parallel one.
func defaultRunner(k kernels.Kernel, model string) string {
	runner := "mpascal"
	if model == machineflags.BSP {
		runner = "bsp"
	}
	if predict.HasFormula(k, runner, model) {
		return runner
	}
	parallel := slices.DeleteFunc(slices.Clone(k.Programs), func(p kernels.Program) bool { return p.Runner == kernels.Sequential })
	if i := slices.IndexFunc(parallel, func(p kernels.Program) bool { return predict.HasFormula(k, p.Runner, model) }); i >= 0 {
		return parallel[i].Runner
	}
	if _, err := k.Program(runner); err != nil && len(parallel) > 0 {
		return parallel[0].Runner
	}
	return runner
}

// plan lists the cells that the flags choose. Each flag goes to the cells that can take it, and must reach one.
func (p *predictor) plan(model string) ([]pricedCell, error) {
	chosen, err := p.chosenKernels()
	if err != nil {
		return nil, err
	}
	var cells []pricedCell
	for _, k := range chosen {
		for _, runner := range orZero(p.cells.runners) {
			program, err := k.Program(cmp.Or(runner, defaultRunner(k, model)))
			if err != nil {
				continue
			}
			for _, n := range orZero(p.cells.sizesOf(k.Name)) {
				for _, variant := range program.Variants {
					if len(p.cells.variants) == 0 || slices.Contains(p.cells.variants, variant) {
						params := kernels.Params{Runner: program.Runner, Variant: variant, N: cmp.Or(n, k.Sizes.Predict, k.Sizes.Default)}
						cells = append(cells, p.withSettings(k, params)...)
					}
				}
				if len(cells)*max(1, len(p.cells.ps)) > maxPredictions {
					return nil, usage.Errorf("the lists make more than the limit of %d predictions", maxPredictions)
				}
			}
		}
	}
	return cells, p.refuseIdleFlags(chosen, cells, model)
}

func (p *predictor) withSettings(k kernels.Kernel, params kernels.Params) []pricedCell {
	cells := []pricedCell{{k, params}}
	cells[0].params.Seed = 1
	vary := func(takes bool, count int, set func(*kernels.Params, int)) {
		if !takes || count == 0 {
			return
		}
		var varied []pricedCell
		for _, cell := range cells[:min(len(cells), maxPredictions/count+1)] {
			for i := range count {
				set(&cell.params, i)
				varied = append(varied, cell)
			}
		}
		cells = varied
	}
	vary(k.Takes("grid"), len(p.cells.grids), func(params *kernels.Params, i int) { params.Grid = p.cells.grids[i] })
	vary(k.Takes("block"), len(p.cells.blocks), func(params *kernels.Params, i int) { params.Block = p.cells.blocks[i] })
	vary(k.Takes("batch"), len(p.cells.batches), func(params *kernels.Params, i int) { params.Batch = p.cells.batches[i] })
	vary(true, len(p.cells.seeds), func(params *kernels.Params, i int) { params.Seed = p.cells.seeds[i] })
	return cells
}

func (p *predictor) refuseIdleFlags(chosen []kernels.Kernel, cells []pricedCell, model string) error {
	reaches := func(is func(pricedCell) bool) bool { return slices.ContainsFunc(cells, is) }
	for _, runner := range p.cells.runners {
		if runner == kernels.Sequential {
			return usage.Errorf("the sequential baseline has no prediction of its own: it is the basis of each speed-up")
		}
		if _, err := chosen[0].Program(runner); err != nil && !reaches(func(c pricedCell) bool { return c.params.Runner == runner }) {
			return err
		}
	}
	for _, variant := range p.cells.variants {
		if reaches(func(c pricedCell) bool { return c.params.Variant == variant }) {
			continue
		}
		i := slices.IndexFunc(chosen, func(k kernels.Kernel) bool { return slices.Contains(k.AllVariants(), variant) })
		if i < 0 && len(chosen) > 1 {
			return usage.Errorf("none of the kernels has the variant %q: gong list shows them", variant)
		}
		k := chosen[max(0, i)]
		_, err := k.Settle(kernels.Params{Runner: cmp.Or(orZero(p.cells.runners)[0], defaultRunner(k, model)), Variant: variant, P: 1, N: 1})
		return err
	}
	for _, setting := range []string{"grid", "block", "batch"} {
		if p.command.Flags().Changed(setting) && !reaches(func(c pricedCell) bool { return c.kernel.Takes(setting) }) {
			return usage.Errorf("--%s applies to none of the chosen kernels", setting)
		}
	}
	if len(cells) == 0 {
		return usage.Errorf("no kernel has a parallel program to price")
	}
	return nil
}

// rankCounts returns the values of --p, or else the sizes of the grids, or else the machine's own p.
func (p *predictor) rankCounts(runner string) ([]int, error) {
	counts := p.cells.ps
	for _, grid := range p.cells.grids {
		size := grid.Rows * grid.Columns
		if len(p.cells.ps) > 0 && !slices.Contains(counts, size) {
			return nil, usage.Errorf("the grid %v has %d ranks, but p is %s", grid, size, p.command.Flags().Lookup("p").Value)
		}
		if !slices.Contains(counts, size) {
			counts = append(counts, size)
		}
	}
	if len(counts) > 0 {
		return counts, nil
	}
	_, resolved, err := p.resolve(p.request(0, runner))
	if err != nil {
		return nil, err
	}
	if resolved.Machine.P == 0 {
		return nil, usage.Errorf("give the number of ranks with --p, as in: predict --model bsp --p 128 --g 123 --l 7861")
	}
	for _, warning := range resolved.Warnings {
		p.warn("%s", warning)
	}
	return []int{resolved.Machine.P}, nil
}

// ranksOf returns those of the counts that the cell's grid allows. A count that no grid has goes to the first
// grid's cell, with the default grid.
func (p *predictor) ranksOf(cell pricedCell, counts []int) (cells []pricedCell) {
	for _, ranks := range counts {
		c := cell
		c.params.P = ranks
		fits := func(g kernels.Grid) bool { return g.Rows*g.Columns == ranks }
		if grid := c.params.Grid; grid != (kernels.Grid{}) && !fits(grid) {
			if slices.ContainsFunc(p.cells.grids, fits) || grid != p.cells.grids[0] {
				continue
			}
			c.params.Grid = kernels.Grid{}
		}
		cells = append(cells, c)
	}
	return cells
}
