package predict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
)

// The default reach of a search.
const (
	searchedRanks = 1 << 20
	searchedSize  = 1_000_000_000
	largestSize   = 1_000_000_000_000_000
	// maxSearches bounds the searches of one sweep, each of which prices about a hundred points.
	maxSearches = 20_000
)

func checkSearches(count int) error {
	if count > maxSearches {
		return usage.Errorf("the lists ask for more than the limit of %d searches: shorten one", maxSearches)
	}
	return nil
}

// searchRanks returns a list of p as it is, and otherwise a ladder up to the one p, or the machine's.
func (w *sweeper) searchRanks(c cell, perDoubling int) (counts []int, listed bool, err error) {
	if counts = w.ranksOf(c.subject); len(counts) > 1 {
		return slices.Sorted(slices.Values(counts)), true, nil
	}
	c.size.P = 0
	setup, err := w.setup(c)
	if err != nil {
		return nil, false, err
	}
	var topology models.Topology
	if setup.Model == "link" {
		topology = setup.Machine.Link.Topology
	}
	limit := cmp.Or(setup.Machine.P, searchedRanks)
	if len(counts) == 1 {
		limit = counts[0]
	}
	return RankLadder(topology, min(MaxRanks, limit), perDoubling), false, nil
}

// findOptima gives each cell the p and the grid at which it is fastest.
func (w *sweeper) findOptima(cells []cell) ([]cell, error) {
	if len(w.Best) == 0 {
		return cells, nil
	}
	if err := checkSearches(len(cells)); err != nil {
		return nil, err
	}
	for i, c := range cells {
		varyP, varyGrid := slices.Contains(w.Best, "p"), slices.Contains(w.Best, "grid") && c.subject.takesGrid()
		if !varyP && !varyGrid {
			continue
		}
		optimum, counts := Optimum{Point: i}, []int{c.size.P}
		var err error
		if varyP {
			const perDoubling = 4
			if counts, _, err = w.searchRanks(c, perDoubling); err != nil {
				return nil, err
			}
			optimum.UpTo = slices.Max(counts)
		}
		best, time, err := w.fastest(c, counts, varyGrid)
		if err != nil {
			return nil, err
		}
		if cells[i] = best; varyGrid {
			best.size.Grid = kernels.SquarestGrid(best.size.P)
			if usual, err := w.estimate(best); err == nil && usual.Time > time {
				optimum.Squarest = usual.Time/time - 1
			}
		}
		w.grid.Optima = append(w.grid.Optima, optimum)
	}
	return cells, nil
}

// fastest passes over the sizes that cannot be priced, and fails only if none can.
func (w *sweeper) fastest(c cell, counts []int, varyGrid bool) (best cell, lowest float64, err error) {
	lowest = math.Inf(1)
	for _, c.size.P = range counts {
		grids := []kernels.Grid{{}}
		if varyGrid {
			grids = Grids(min(c.size.P, MaxRanks))
		}
		for _, c.size.Grid = range grids {
			var p Prediction
			if p, err = w.estimate(c); err == nil && p.Time < lowest {
				best, lowest = c, p.Time
			}
		}
	}
	if math.IsInf(lowest, 1) {
		return c, 0, err
	}
	return best, lowest, w.ctx.Err()
}

// findCrossovers compares each pair of rivals. Cells whose size was left open get the sizes at which the lead changes.
func (w *sweeper) findCrossovers(cells []cell) ([]cell, error) {
	if len(w.Crossover) == 0 {
		return cells, nil
	}
	var placed []cell
	for _, in := range w.Crossover {
		pairs, err := rivalPairs(cells, in)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			crossover, err := w.crossOver(pair, in)
			if err != nil {
				return nil, err
			}
			w.grid.Crossovers = append(w.grid.Crossovers, crossover)
			placed = append(placed, crossover.cells(pair)...)
		}
	}
	if len(w.grid.Crossovers) == 0 {
		return nil, usage.Errorf("--crossover needs two variants of a kernel on one runner, or two formulas")
	}
	if !slices.ContainsFunc(cells, w.isOpen) {
		return cells, nil
	}
	seen := map[cell]bool{}
	return slices.DeleteFunc(placed, func(c cell) bool {
		repeated := seen[c]
		seen[c] = true
		return repeated
	}), nil
}

func (w *sweeper) isOpen(c cell) bool {
	return len(w.sizesOf(c.subject)) == 0 || c.size.P == 0 && c.subject.OwnRanks == nil
}

// rivalPairs returns the pairs of cells that differ only in their variant or formula, with the size that grows at 0.
func rivalPairs(cells []cell, in string) (pairs [][2]cell, err error) {
	type group struct {
		cell
		family, runner, settings string
	}
	rivals := map[group][]cell{}
	for _, c := range cells {
		*c.size.along(in) = 0
		key := group{cell: c, family: c.subject.Family, runner: c.subject.Needs.Runner}
		for _, at := range c.subject.Settings {
			key.settings += at.Axis + "=" + at.Text + " "
		}
		if key.subject = nil; c.subject.Family == "" || slices.Contains(rivals[key], c) {
			continue
		}
		for _, earlier := range rivals[key] {
			pairs = append(pairs, [2]cell{earlier, c})
		}
		rivals[key] = append(rivals[key], c)
		if err := checkSearches(len(pairs)); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

func (s *Size) along(axis string) *int {
	if axis == "n" {
		return &s.N
	}
	return &s.P
}

func (w *sweeper) crossOver(pair [2]cell, in string) (Crossover, error) {
	a, b := pair[0].subject, pair[1].subject
	crossover := Crossover{Kernel: a.params.Kernel, Runner: a.params.Runner, Variants: [2]string{a.Short, b.Short},
		Subjects: [2]string{a.Name, b.Name}, In: in, P: pair[0].size.P, N: pair[0].size.N, Where: pair[0].where()}
	sizes, listed := Ladder(slices.Max(append([]int{searchedSize}, w.sizesOf(a)...)), 1), false
	var failure error
	if in == "p" {
		if sizes, listed, failure = w.searchRanks(pair[0], 1); failure != nil {
			return crossover, failure
		}
	}
	priced := false
	leads := Crossovers(crossover.Variants, sizes, !listed, func(size int) (times [2]float64, err error) {
		for i, c := range pair {
			*c.size.along(in) = size
			p, err := w.estimate(c)
			if times[i], failure = p.Time, err; err != nil {
				return times, err
			}
		}
		priced = true
		return times, nil
	})
	if !priced {
		return crossover, failure
	}
	crossover.UpTo, crossover.Leads = slices.Max(sizes), append([]Lead{}, leads...)
	return crossover, w.ctx.Err()
}

// cells returns both rivals at each size from which one of them leads, or at the largest if neither ever does.
func (c Crossover) cells(pair [2]cell) (cells []cell) {
	leads := c.Leads
	if len(leads) == 0 {
		leads = []Lead{{From: c.UpTo}}
	}
	for _, lead := range leads {
		for _, rival := range pair {
			*rival.size.along(c.In) = lead.From
			cells = append(cells, rival)
		}
	}
	return cells
}

// findIsoefficiencies gives each cell the n that reaches the efficiency, and drops those that no n does.
func (w *sweeper) findIsoefficiencies(cells []cell) ([]cell, error) {
	if w.Isoefficiency == 0 {
		return cells, nil
	}
	if err := checkSearches(len(cells)); err != nil {
		return nil, err
	}
	var reached []cell
	for _, c := range cells {
		answer, computes, err := w.isoefficiency(c)
		switch {
		case err != nil:
			return nil, err
		case !computes:
			w.warn(fmt.Sprintf("%s has no speed-up on this machine, and so no efficiency",
				cmp.Or(c.subject.params.Kernel, c.subject.Name)))
			continue
		case answer.N != nil:
			c.size.N = *answer.N
			reached = append(reached, c)
		}
		w.grid.Isoefficiencies = append(w.grid.Isoefficiencies, answer)
	}
	if len(w.grid.Isoefficiencies) == 0 {
		return nil, usage.Errorf("--isoefficiency needs a kernel or a formula that computes, " +
			"on a machine with a compute rate")
	}
	return reached, nil
}

// isoefficiency doubles n until the efficiency is reached, and then bisects.
func (w *sweeper) isoefficiency(c cell) (answer Isoefficiency, computes bool, failure error) {
	answer = Isoefficiency{Subject: c.subject.Name, Efficiency: w.Isoefficiency, P: c.size.P, Where: c.where()}
	reaches := func(n int) bool {
		c.size.N = n
		p, err := w.estimate(c)
		if failure = err; err == nil {
			answer.UpTo, computes = max(answer.UpTo, n), computes || p.Efficiency != nil
		}
		const rounding = 1e-12
		return p.Efficiency != nil && *p.Efficiency >= w.Isoefficiency-rounding
	}
	low := 0
	for _, high := range Ladder(largestSize, 1) {
		if !reaches(high) {
			low = high
			continue
		}
		for high-low > 1 {
			if middle := low + (high-low)/2; reaches(middle) {
				high = middle
			} else {
				low = middle
			}
		}
		answer.N = &high
		break
	}
	if answer.UpTo == 0 {
		return answer, false, failure
	}
	return answer, computes, w.ctx.Err()
}
