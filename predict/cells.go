package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
)

// FromFlags is the name of a machine that has none.
const FromFlags = "from the flags"

// cells lists the sweep's cells by family, machine, p and n, so that rivals stand side by side.
func (w *sweeper) cells() ([]cell, error) {
	position := map[int]int{}
	for i, ranks := range slices.Backward(w.Ranks) {
		position[ranks] = i
	}
	var cells []cell
	for _, family := range families(w.Subjects) {
		for m := range w.Machines {
			first := len(cells)
			for _, subject := range family {
				more, err := w.cellsOf(subject, &w.Machines[m])
				if err != nil {
					return nil, err
				}
				cells = append(cells, more...)
			}
			order := map[int]int{}
			for i, n := range slices.Backward(w.sizesOf(family[0])) {
				order[n] = i
			}
			slices.SortStableFunc(cells[first:], func(a, b cell) int {
				return cmp.Or(cmp.Compare(position[a.size.P], position[b.size.P]),
					cmp.Compare(order[a.size.N], order[b.size.N]))
			})
		}
	}
	return cells, nil
}

func families(subjects []Subject) (groups [][]*Subject) {
	index := map[string]int{}
	for i := range subjects {
		name := cmp.Or(subjects[i].Family, subjects[i].Name)
		if _, seen := index[name]; !seen {
			index[name], groups = len(groups), append(groups, nil)
		}
		groups[index[name]] = append(groups[index[name]], &subjects[i])
	}
	return groups
}

// cellsOf leaves at 0 a size that is not given and that a search will choose.
func (w *sweeper) cellsOf(subject *Subject, machine *MachineSource) (cells []cell, err error) {
	counts, sizes := w.ranksOf(subject), w.sizesOf(subject)
	switch {
	case slices.Contains(w.Best, "p"):
		counts = []int{0}
	case len(counts) == 0:
		own, err := w.ownRanks(cell{subject: subject, machine: machine})
		if err != nil && (!slices.Equal(w.Crossover, []string{"p"}) || own < 0) {
			return nil, err
		}
		counts = []int{own}
	}
	switch {
	case w.Isoefficiency > 0 || len(sizes) == 0 && slices.Equal(w.Crossover, []string{"n"}):
		sizes = []int{0}
	case len(sizes) == 0:
		return nil, usage.Errorf("%s depends on n: give its values with --n, as in --n 1e6 or --n 1e3..1e9:x10",
			subject.Name)
	}
	for _, p := range counts {
		for _, n := range sizes {
			cells = append(cells, cell{subject, machine, nil, Size{P: p, N: n}})
			for i := range w.Scenarios {
				cells = append(cells, cell{subject, machine, &w.Scenarios[i], Size{P: p, N: n}})
			}
		}
	}
	return cells, nil
}

// ownRanks returns the p of a cell for which no list gives one. It returns -1 if the machine is at fault.
func (w *sweeper) ownRanks(c cell) (int, error) {
	setup, err := w.setup(c)
	switch {
	case err != nil:
		return -1, err
	case c.subject.OwnRanks != nil:
		return c.subject.OwnRanks(setup.Target)
	case setup.Machine.P == 0:
		return 0, usage.Errorf("give the number of ranks with --p, as in: predict --model bsp --p 128 --g 123 --l 7861")
	}
	w.warn(setup.Warnings...)
	return setup.Machine.P, nil
}

func (w *sweeper) checkCell(c cell) error {
	setup, err := w.setup(c)
	if err != nil {
		return err
	}
	if !w.used[setup] {
		w.used[setup], w.grid.Machines = true, append(w.grid.Machines, setup)
		w.warn(setup.Warnings...)
	}
	if c.subject.Check == nil {
		return nil
	}
	return c.subject.Check(setup.Target, c.size)
}

// price prices the cell's subject and size on a target, under the cell's scenario.
func (w *sweeper) price(c cell, t Target) (Prediction, error) {
	if err := w.ctx.Err(); err != nil {
		return Prediction{}, err
	}
	if c.scenario != nil && c.subject.recorded > 0 {
		return c.subject.Price(w.ctx, c.scenario.onRecording(t), c.size)
	}
	p, err := c.scenario.price(t, func(t Target) (Prediction, error) { return c.subject.Price(w.ctx, t, c.size) })
	return p, w.locate(c, err)
}

// estimate prices the cell at once, for a search.
func (w *sweeper) estimate(c cell) (Prediction, error) {
	setup, err := w.setup(c)
	if err = cmp.Or(w.ctx.Err(), err); err != nil {
		return Prediction{}, err
	}
	p, err := c.scenario.price(setup.Target, func(t Target) (Prediction, error) {
		return c.subject.Estimate(t, c.size)
	})
	return p, w.locate(c, err)
}

func (w *sweeper) addPoint(c cell) error {
	setup, err := w.setup(c)
	if err != nil {
		return err
	}
	s := c.subject
	if w.Replaying != nil && s.replays != nil && s.replays(setup.Target, c.size) {
		w.Replaying(s.paramsAt(c.size))
	}
	point := Point{Subject: s.Name, Family: cmp.Or(s.Family, s.Name), P: c.size.P, N: c.size.N, Setup: setup,
		MachineName: cmp.Or(c.machine.Name, FromFlags), Settings: slices.Concat(c.machine.Settings, s.Settings)}
	if point.Prediction, err = w.price(c, setup.Target); err != nil {
		return err
	}
	if w.searches() > 0 && s.kernel != nil && point.Method != ByFormula {
		point.Warnings = append(point.Warnings, "the search compared closed forms, which are only approximate here: "+
			"check its answer with lists of --p and --n")
	}
	if s.formula != nil {
		point.Formula = s.Name
	}
	if setup.Unitless {
		point.Seconds, point.Interval = nil, nil
	}
	if c.scenario != nil {
		point.WhatIf = &c.scenario.Name
	} else if w.Explain {
		putNumbersIn(&point.Prediction, c, setup.Target)
	}
	if w.Symbolic && c.scenario == nil && !setup.Unitless {
		point.Symbolic = symbolic(point.Prediction, c, setup.Target)
	}
	w.grid.Points = append(w.grid.Points, point)
	return nil
}

// findGains sets each point against the unchanged one before it, unless a search has given them different n.
func (w *sweeper) findGains(cells []cell) {
	unchanged := -1
	for i, c := range cells {
		if c.scenario == nil {
			unchanged = i
		}
		if point := &w.grid.Points[i]; len(w.Scenarios) > 0 && unchanged >= 0 && point.Time > 0 {
			if before := cells[unchanged]; before.subject == c.subject && before.size.N == c.size.N {
				point.Gain = new(w.grid.Points[unchanged].Time / point.Time)
			}
		}
	}
}

// warnOfPoints gives each of the points' warnings once, with the kernels that it concerns.
func (w *sweeper) warnOfPoints() {
	var warnings []string
	concerned := map[string][]string{}
	for i := range w.grid.Points {
		point := &w.grid.Points[i]
		for _, warning := range point.Warnings {
			names, seen := concerned[warning]
			if !seen {
				warnings = append(warnings, warning)
			}
			if point.Params != nil && !slices.Contains(names, point.Kernel) {
				names = append(names, point.Kernel)
			}
			concerned[warning] = names
		}
	}
	for _, warning := range warnings {
		if names := concerned[warning]; names != nil {
			warning = strings.Join(names, ", ") + ": " + warning
		}
		w.warn(warning)
	}
}

// axes returns those along which some subject has more than one value, other than a size that a search chose.
func (w *sweeper) axes() (axes []string) {
	var candidates []string
	for _, at := range w.Machines[0].Settings {
		candidates = append(candidates, at.Axis)
	}
	for i := range w.Subjects {
		for _, at := range w.Subjects[i].Settings {
			if !slices.Contains(candidates, at.Axis) {
				candidates = append(candidates, at.Axis)
			}
		}
	}
	candidates = slices.Concat([]string{"machine"}, candidates, []string{"what-if"})
	if w.Isoefficiency == 0 {
		candidates = slices.Insert(candidates, 0, "n")
	}
	ownRanks := slices.ContainsFunc(w.Subjects, func(s Subject) bool { return len(s.Ranks) > 1 })
	if !slices.Contains(w.Best, "p") && (len(w.Ranks) > 1 || ownRanks || slices.Contains(w.Crossover, "p")) {
		candidates = slices.Insert(candidates, 0, "p")
	}
	points := w.grid.Points
	if slices.ContainsFunc(points, func(p Point) bool { return p.Subject != points[0].Subject }) {
		axes = append(axes, "subject")
	}
	for _, axis := range candidates {
		first := map[string]string{}
		for i := range points {
			text := points[i].At(axis).Text
			if seen, known := first[points[i].Subject]; !known {
				first[points[i].Subject] = text
			} else if seen != text {
				axes = append(axes, axis)
				break
			}
		}
	}
	return axes
}

// dropFixedCoordinates leaves each answer with only the coordinates that tell it from the others.
func (w *sweeper) dropFixedCoordinates() {
	fixed := func(at Coordinate) bool { return !slices.Contains(w.grid.Axes, at.Axis) }
	for i := range w.grid.Crossovers {
		w.grid.Crossovers[i].Where = slices.DeleteFunc(w.grid.Crossovers[i].Where, fixed)
	}
	for i := range w.grid.Isoefficiencies {
		w.grid.Isoefficiencies[i].Where = slices.DeleteFunc(w.grid.Isoefficiencies[i].Where, fixed)
	}
}
