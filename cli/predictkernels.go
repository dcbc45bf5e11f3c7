package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
)

func (p *predictor) priceKernels() error {
	model, err := p.machine.Model(p.request(0, orZero(p.cells.runners)[0]))
	if err != nil {
		return err
	}
	cells, err := p.plan(model)
	if err != nil {
		return err
	}
	if err := p.refuseQuestions(cells, model); err != nil {
		return err
	}
	placed, answers, err := p.place(cells, model)
	if err != nil {
		return err
	}
	// Every cell is checked before the first is priced, since a replay can take minutes.
	targets := make([]predict.Target, len(placed))
	var statements [][]string
	for i, cell := range placed {
		var lines []string
		if targets[i], lines, err = p.use(p.requestFor(cell, model)); err != nil {
			return err
		}
		statements = append(statements, lines)
		if placed[i].params, err = p.settle(targets[i], cell); err != nil {
			return err
		}
	}
	for i, cell := range placed {
		prediction, err := p.price(targets[i], cell)
		if err != nil {
			return err
		}
		p.output.Predictions = append(p.output.Predictions, prediction)
	}
	p.warnOfRanges()
	p.say(mergeStatements(statements)...)
	p.tabulate(targets[0])
	p.say(answers...)
	return p.findCrossovers(placed, model)
}

var statedRanks = regexp.MustCompile(`: p = \d+, `)

// mergeStatements gives each line once. It leaves p out if there are several and no parameter depends on it.
func mergeStatements(statements [][]string) []string {
	var lines, withoutP []string
	for _, line := range slices.Concat(statements...) {
		lines, withoutP = appendNew(lines, line), appendNew(withoutP, statedRanks.ReplaceAllString(line, ": "))
	}
	if len(withoutP) == len(statements[0]) && len(lines) > len(withoutP) {
		return withoutP
	}
	return lines
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

func (p *predictor) requestFor(cell pricedCell, model string) machineflags.Request {
	request := p.request(cell.params.P, cell.params.Runner)
	request.Model = model
	return request
}

// place gives each cell its numbers of ranks, and its best grid if that is asked for.
func (p *predictor) place(cells []pricedCell, model string) (placed []pricedCell, answers []string, err error) {
	for _, cell := range cells {
		choices := []pricedCell{cell}
		if !slices.Contains(p.best, "p") {
			counts, err := p.rankCounts(cell.params.Runner)
			if err != nil {
				return nil, nil, err
			}
			choices = p.ranksOf(cell, counts)
		}
		for _, choice := range choices {
			best, answer, err := p.findBest(choice, model)
			if err != nil {
				return nil, nil, err
			}
			if placed = append(placed, best); answer != "" {
				answers = append(answers, answer)
			}
		}
	}
	// Variants stand side by side, under each p and n.
	first := func(c pricedCell) int {
		return slices.IndexFunc(p.kernels, func(k kernels.Kernel) bool { return k.Name == c.kernel.Name })
	}
	slices.SortStableFunc(placed, func(a, b pricedCell) int {
		if slices.Contains(p.best, "p") {
			return 0
		}
		return cmp.Or(cmp.Compare(first(a), first(b)), cmp.Compare(slices.Index(p.cells.ps, a.params.P), slices.Index(p.cells.ps, b.params.P)))
	})
	return placed, answers, nil
}

// replays reports whether the cell is priced by running it. Formulas know only an idle network.
func (p *predictor) replays(cell pricedCell, model string) bool {
	return p.replay || p.machine.Network.Congestion || !predict.HasFormula(cell.kernel, cell.params.Runner, model)
}

func (p *predictor) settle(target predict.Target, cell pricedCell) (kernels.Params, error) {
	params, err := predict.Settle(cell.kernel, cell.params)
	if err != nil || !p.replays(cell, target.Model) {
		return params, err
	}
	return params, target.CheckReplay(cell.kernel, params)
}

func (p *predictor) price(target predict.Target, cell pricedCell) (predict.Prediction, error) {
	if err := p.command.Context().Err(); err != nil {
		return predict.Prediction{}, err
	}
	if !p.replays(cell, target.Model) {
		return target.Formula(cell.kernel, cell.params)
	}
	c := cell.params
	fmt.Fprintf(p.command.ErrOrStderr(), "replaying %s %s on %s, p = %d, n = %d\n", c.Kernel, c.Variant, c.Runner, c.P, c.N)
	return target.Replay(p.command.Context(), cell.kernel, c)
}

// warnOfRanges gives each of the predictions' warnings once, with the kernels that it concerns.
func (p *predictor) warnOfRanges() {
	var warnings []string
	concerned := map[string][]string{}
	for _, prediction := range p.output.Predictions {
		for _, warning := range prediction.Warnings {
			warnings = appendNew(warnings, warning)
			if prediction.Params != nil {
				concerned[warning] = appendNew(concerned[warning], prediction.Kernel)
			}
		}
	}
	for _, warning := range warnings {
		if names := concerned[warning]; names != nil {
			warning = strings.Join(names, ", ") + ": " + warning
		}
		p.warn("%s", warning)
	}
}
