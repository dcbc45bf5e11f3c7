package cli

import (
	"os"
	"slices"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/report"
)

// draw saves predict's figures and prints its page, if they were asked for.
func (p *predictor) draw() error {
	if p.figures == "" && p.format.name != "html" {
		return nil
	}
	grid := p.gridToDraw()
	if p.figures != "" {
		figures := figure.OfGrid(grid)
		if len(figures) == 0 {
			warn(p.command, "these predictions make no figure: give a list or a range, such as --p 1..1024:x2")
		}
		if err := saveFigures(p.command, p.figures, nil, figures); err != nil {
			return err
		}
	}
	if p.format.name != "html" {
		return nil
	}
	command := append([]string{p.command.Root().Name()}, os.Args[1:]...)
	return report.WriteGridHTML(p.command.OutOrStdout(), grid, command, p.tables...)
}

// gridToDraw sweeps the sizes around any crossovers that were sought without a list, since those alone make no curve.
func (p *predictor) gridToDraw() *predict.Grid {
	sweep := p.sweep
	if len(sweep.Crossover) != 1 {
		return p.grid
	}
	sizes := &sweep.Sizes
	if sweep.Crossover[0] == "p" {
		sizes = &sweep.Ranks
	}
	if len(*sizes) > 1 {
		return p.grid
	}
	sweep.Crossover, sweep.Sensitivity, *sizes = nil, false, aroundCrossovers(p.grid.Crossovers)
	sweep.Subjects = slices.Clone(sweep.Subjects)
	for i := range sweep.Subjects {
		if sizes == &sweep.Sizes {
			sweep.Subjects[i].Sizes = nil // A kernel's default n would take the place of the list.
		}
	}
	grid, err := sweep.Run(p.command.Context())
	if err != nil { // A size that the search passed over cannot be priced.
		return p.grid
	}
	grid.Crossovers, grid.Warnings = p.grid.Crossovers, p.grid.Warnings
	return grid
}

// aroundCrossovers returns the powers of two within a factor of 32 of the crossings, or all that were searched.
func aroundCrossovers(crossovers []predict.Crossover) []int {
	const reach = 32
	var crossings []int
	for _, c := range crossovers {
		for i := 1; i < len(c.Leads); i++ {
			crossings = append(crossings, c.Leads[i].From)
		}
	}
	return slices.DeleteFunc(predict.Ladder(crossovers[0].UpTo, 1), func(size int) bool {
		return crossings != nil && (size < slices.Min(crossings)/reach || size/reach > slices.Max(crossings))
	})
}
