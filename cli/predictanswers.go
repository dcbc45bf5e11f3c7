package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// The default reach of a search.
const (
	searchedRanks = 1 << 20
	searchedSize  = 1_000_000_000
)

// refuseQuestions checks that --best, --crossover and the flags that qualify a formula apply to some cell.
func (p *predictor) refuseQuestions(cells []pricedCell, model string) error {
	some := func(is func(pricedCell) bool) bool { return slices.ContainsFunc(cells, is) }
	replays := func(c pricedCell) bool { return p.replays(c, model) }
	switch {
	case slices.ContainsFunc(p.best, func(s string) bool { return s != "p" && s != "grid" }):
		return usage.Errorf("--best takes p, grid or both")
	case slices.ContainsFunc(p.crossover, func(s string) bool { return s != "p" && s != "n" }):
		return usage.Errorf("--crossover takes n, p or both")
	case len(p.best) > 0 && len(p.crossover) > 0:
		return usage.Errorf("ask for --best and --crossover one at a time")
	case len(p.best)+len(p.crossover) > 0 && some(replays):
		return usage.Errorf("--best and --crossover search formulas, not replays: compare replays with lists of --p and --n")
	case len(p.cells.grids) > 0 && (len(p.best) > 0 || slices.Contains(p.crossover, "p")):
		return usage.Errorf("--grid fixes what the search would vary: leave it out")
	case slices.Contains(p.best, "grid") && !some(func(c pricedCell) bool { return c.kernel.Takes("grid") }):
		return usage.Errorf("--best grid applies to none of the chosen kernels")
	case len(p.cells.seeds) > 0 && !some(replays):
		return usage.Errorf("--seed does not apply to a formula: add --replay")
	case p.terms && !some(func(c pricedCell) bool { return !replays(c) }):
		return usage.Errorf("--terms does not apply to a replay, which has no formula")
	case p.classic && (model != "bsp" || !p.command.Flags().Changed("machine")):
		return usage.Errorf("--classic applies to the bsp model on a probed --machine")
	}
	return nil
}

// timeOf prices a cell by its formula, for a search.
func (p *predictor) timeOf(cell pricedCell, model string) (float64, error) {
	if err := p.command.Context().Err(); err != nil {
		return 0, err
	}
	target, _, err := p.resolve(p.requestFor(cell, model))
	if err != nil {
		return 0, err
	}
	params, err := predict.Settle(cell.kernel, cell.params)
	if err != nil {
		return 0, err
	}
	return target.Time(cell.kernel, params)
}

// searchRanks returns a list of --p as it is, and otherwise a ladder up to the one --p, or the machine's p.
func (p *predictor) searchRanks(runner string, perDoubling int) ([]int, error) {
	if len(p.cells.ps) > 1 {
		return p.cells.ps, nil
	}
	target, _, err := p.resolve(p.request(0, runner))
	if err != nil {
		return nil, err
	}
	var topology models.Topology
	if target.Model == "link" {
		topology = target.Machine.Link.Topology
	}
	return predict.RankLadder(topology, min(predict.MaxRanks, cmp.Or(orZero(p.cells.ps)[0], target.Machine.P, searchedRanks)), perDoubling), nil
}

// findBest returns the cell with the p and the grid that --best asks for, and a sentence about them.
func (p *predictor) findBest(cell pricedCell, model string) (best pricedCell, answer string, err error) {
	varyP, varyGrid := slices.Contains(p.best, "p"), slices.Contains(p.best, "grid") && cell.kernel.Takes("grid")
	if !varyP && !varyGrid {
		return cell, "", nil
	}
	counts := []int{cell.params.P}
	if varyP {
		const perDoubling = 4
		if counts, err = p.searchRanks(cell.params.Runner, perDoubling); err != nil {
			return cell, "", err
		}
	}
	lowest := math.Inf(1)
	for _, cell.params.P = range counts {
		grids := []kernels.Grid{{}}
		if varyGrid {
			grids = predict.Grids(min(cell.params.P, predict.MaxRanks))
		}
		for _, cell.params.Grid = range grids {
			var time float64
			if time, err = p.timeOf(cell, model); err == nil && time < lowest {
				best, lowest = cell, time
			}
		}
	}
	if math.IsInf(lowest, 1) {
		return cell, "", err
	}
	return best, p.describeBest(best, lowest, counts, model), nil
}

func (p *predictor) describeBest(best pricedCell, time float64, counts []int, model string) string {
	c := best.params
	answer := fmt.Sprintf("%s %s, n = %s: ", best.kernel.Name, c.Variant, table.Count(c.N).Text)
	if len(counts) > 1 {
		answer += fmt.Sprintf("the best of the p tried up to %s is %s", table.Count(slices.Max(counts)).Text, table.Count(c.P).Text)
	} else {
		answer += "p = " + table.Count(c.P).Text
	}
	if c.Grid == (kernels.Grid{}) {
		return answer + "."
	}
	answer += fmt.Sprintf(", where the best grid is %v", c.Grid)
	best.params.Grid = kernels.SquarestGrid(c.P)
	if usual, err := p.timeOf(best, model); err == nil && usual > time {
		answer += fmt.Sprintf("; %v takes %s longer", best.params.Grid, table.Percent(usual/time-1).Text)
	}
	return answer + "."
}

// A crossoverAnswer compares two variants as n or p grows, while the other stays fixed.
type crossoverAnswer struct {
	Kernel   string         `json:"kernel"`
	Runner   string         `json:"runner"`
	Variants [2]string      `json:"variants"`
	In       string         `json:"in"`
	P        int            `json:"p,omitempty"`
	N        int            `json:"n,omitempty"`
	UpTo     int            `json:"up_to"`
	Leads    []predict.Lead `json:"leads"`
}

func (p *predictor) findCrossovers(placed []pricedCell, model string) error {
	var sentences []string
	for _, in := range p.crossover {
		var cells []pricedCell
		for _, cell := range placed {
			// The size that grows, and the defaults that follow from it, are left open.
			c := &cell.params
			if in == "n" {
				c.N = 0
			} else {
				c.P, c.Grid = 0, kernels.Grid{}
			}
			c.Block, c.Batch = c.Block*min(1, len(p.cells.blocks)), c.Batch*min(1, len(p.cells.batches))
			if !slices.ContainsFunc(cells, func(other pricedCell) bool { return other.params == *c }) {
				cells = append(cells, cell)
			}
		}
		for i, cell := range cells {
			for _, rival := range cells[i+1:] {
				twin := rival.params
				if twin.Variant = cell.params.Variant; twin != cell.params {
					continue
				}
				answer, err := p.crossOver(cell, rival.params.Variant, in, model)
				if err != nil {
					return err
				}
				p.output.Crossovers, sentences = append(p.output.Crossovers, answer), append(sentences, answer.sentence())
			}
		}
	}
	if len(p.crossover) > 0 && len(sentences) == 0 {
		return usage.Errorf("--crossover needs two variants of a kernel on one runner")
	}
	p.say(sentences...)
	return p.command.Context().Err()
}

func (p *predictor) crossOver(cell pricedCell, rival, in, model string) (answer crossoverAnswer, err error) {
	c := cell.params
	answer = crossoverAnswer{Kernel: c.Kernel, Runner: c.Runner, Variants: [2]string{c.Variant, rival}, In: in, P: c.P, N: c.N}
	size, sizes := &cell.params.N, predict.Ladder(slices.Max(append(p.cells.sizesOf(c.Kernel), searchedSize)), 1)
	if in == "p" {
		size = &cell.params.P
		if sizes, err = p.searchRanks(c.Runner, 1); err != nil {
			return answer, err
		}
		sizes = slices.Sorted(slices.Values(sizes))
	}
	answer.UpTo = slices.Max(sizes)
	bisect := in == "n" || len(p.cells.ps) < 2
	answer.Leads = append([]predict.Lead{}, predict.Crossovers(answer.Variants, sizes, bisect, func(at int) (times [2]float64, err error) {
		*size = at
		for i := range times {
			cell.params.Variant = answer.Variants[i]
			if times[i], err = p.timeOf(cell, model); err != nil {
				break
			}
		}
		return times, err
	})...)
	return answer, nil
}

func (a crossoverAnswer) sentence() string {
	fixed := "p = " + table.Count(a.P).Text
	if a.In == "p" {
		fixed = "n = " + table.Count(a.N).Text
	}
	subject := fmt.Sprintf("%s at %s, %s against %s: ", a.Kernel, fixed, a.Variants[0], a.Variants[1])
	limit := fmt.Sprintf("at any %s tried, up to %s", a.In, shortCount(a.UpTo).Text)
	switch len(a.Leads) {
	case 0:
		return subject + "they take the same time " + limit + "."
	case 1:
		return subject + a.Leads[0].Faster + " is never slower " + limit + "."
	}
	const shown = 4
	var leads []string
	for _, lead := range a.Leads[1:min(len(a.Leads), shown)] {
		leads = append(leads, fmt.Sprintf("%s from %s = %s", lead.Faster, a.In, table.Count(lead.From).Text))
	}
	if more := len(a.Leads) - shown; more > 0 {
		leads = append(leads, fmt.Sprintf("and %d more changes", more))
	}
	return subject + a.Leads[0].Faster + " is faster at first, then " + strings.Join(leads, ", ") + "."
}
