package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict/expression"
)

// MaxPoints is the most predictions that one sweep makes.
const MaxPoints = 1_000_000

// A Sweep prices every subject on every machine at every size, and answers questions about the prices.
type Sweep struct {
	Subjects []Subject
	Machines []MachineSource
	// Scenarios change each machine. The unchanged machine is priced too.
	Scenarios []Scenario
	// Ranks and Sizes are the values of p and n for the subjects that have none of their own. Without Ranks, p is
	// the machine's own.
	Ranks, Sizes []int

	// Best names what to choose for each point: "p", "grid" or both. A single value of Ranks is then the largest p.
	Best []string
	// Crossover names the sizes in which to compare rival subjects: "n", "p" or both.
	Crossover []string
	// Isoefficiency, if not 0, chooses each point's n: the smallest that reaches that efficiency.
	Isoefficiency float64
	Sensitivity   bool
	// Explain puts the numbers into the terms of formulas, and Symbolic asks for each point's Symbolic.
	Explain, Symbolic bool
	// Replaying, if set, is called before a kernel's own program is run in virtual time, which can take minutes.
	Replaying func(kernels.Params)
}

// A Subject is something to price: a kernel's variant, a formula, a message, a trace or a schedule.
type Subject struct {
	// Name and Price are required. Subjects of one Family are rivals, and Short tells them apart.
	Name, Family, Short string
	Price               func(context.Context, Target, Size) (Prediction, error)
	// Estimate prices at once, for a search. It is nil for a subject that can only be replayed.
	Estimate func(Target, Size) (Prediction, error)
	// Check, if set, is called for every point before the first is priced.
	Check func(Target, Size) error

	Needs Needs
	// Ranks and Sizes, if set, replace the sweep's. A subject that has no n has the one size 0.
	Ranks, Sizes []int
	// OwnRanks, if set, chooses p where no list does, in place of the machine's p.
	OwnRanks func(Target) (int, error)
	// Settings has the values that tell the subject from others of its name.
	Settings Coordinates

	// kernel and params are set for a kernel. replays tells whether its own program is run, and defaultSize
	// that nobody chose its n.
	kernel      *kernels.Kernel
	params      kernels.Params
	defaultSize bool
	replays     func(Target, Size) bool
	// formula and variables are set for a user's formula.
	formula   *expression.Node
	variables map[string]float64
	// anySize means that the price does not depend on n, so that none need be given.
	anySize bool
	// recorded is the seconds that a recording measured, and warnings has what limits its replays.
	recorded float64
	warnings []string
}

func (s *Subject) takesGrid() bool { return s.kernel != nil && s.kernel.Takes("grid") }

// A Size is where a subject is priced. Grid is set only by a search for the best one.
type Size struct {
	P, N int
	Grid kernels.Grid
}

// Needs says what a subject wants of a machine.
type Needs struct {
	// Runner picks among a probe's measurements. It may be empty.
	Runner string
	// NoRate means that the subject needs no compute rate, so that the lack of one earns no warning.
	NoRate bool
	// Formula means that only the parameters that a formula names are needed.
	Formula bool
}

// A MachineSource is one machine of a sweep. Its parameters may depend on p.
type MachineSource struct {
	Name string
	// Settings has the values that tell the machine from others of its name.
	Settings Coordinates
	// Resolve returns the machine for so many ranks, or at its own p if that is 0.
	Resolve func(ranks int, needs Needs) (Setup, error)
}

// Source returns the target as a machine of a sweep, with the same parameters at every p.
func (t Target) Source() MachineSource {
	return MachineSource{Name: t.Machine.Name, Resolve: func(ranks int, _ Needs) (Setup, error) {
		sized := *t.Machine
		sized.P = cmp.Or(ranks, sized.P)
		return Setup{Target: Target{&sized, t.Model}}, sized.Check()
	}}
}

// CheckCount refuses lists of these lengths if they make more than MaxPoints combinations. An empty list counts as 1.
func CheckCount(lengths ...int) error {
	count := 1.0
	for _, length := range lengths {
		count *= float64(max(1, length))
	}
	if count > MaxPoints {
		return usage.Errorf("the lists make %.4g predictions, and the limit is 1,000,000: "+
			"shorten a list, or give a range a longer step, such as :x2", count)
	}
	return nil
}

// A sweeper is one run of a sweep.
type sweeper struct {
	Sweep
	ctx    context.Context
	grid   *Grid
	setups map[setupKey]*Setup
	// used has the setups that are among the grid's machines, and warned the warnings that it has.
	used   map[*Setup]bool
	warned map[string]bool
}

type setupKey struct {
	machine *MachineSource
	ranks   int
	needs   Needs
}

// A cell is a point before it is priced. Its scenario is nil for the unchanged machine.
type cell struct {
	subject  *Subject
	machine  *MachineSource
	scenario *Scenario
	size     Size
}

// Run prices the sweep. It checks every point before it prices the first, since a replay can take minutes.
func (s Sweep) Run(ctx context.Context) (*Grid, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	w := &sweeper{Sweep: s, ctx: ctx, grid: &Grid{},
		setups: map[setupKey]*Setup{}, used: map[*Setup]bool{}, warned: map[string]bool{}}
	cells, err := w.cells()
	if err != nil {
		return nil, err
	}
	for _, search := range []func([]cell) ([]cell, error){w.findCrossovers, w.findIsoefficiencies, w.findOptima} {
		if cells, err = search(cells); err != nil {
			return nil, err
		}
	}
	for _, c := range cells {
		if err := w.checkCell(c); err != nil {
			return nil, err
		}
	}
	w.grid.Points = make([]Point, 0, len(cells))
	for _, c := range cells {
		if err := w.addPoint(c); err != nil {
			return nil, err
		}
	}
	w.findGains(cells)
	w.warnOfPoints()
	w.grid.Axes = w.axes()
	w.dropFixedCoordinates()
	return w.grid, w.findSensitivities(cells)
}

// searches counts the kinds of search that the sweep asks for.
func (s Sweep) searches() int {
	count := min(1, len(s.Best)) + min(1, len(s.Crossover))
	if s.Isoefficiency != 0 {
		count++
	}
	return count
}

func (s Sweep) check() error {
	searches := s.searches()
	some := func(is func(Subject) bool) bool { return slices.ContainsFunc(s.Subjects, is) }
	switch {
	case len(s.Subjects) == 0 || len(s.Machines) == 0:
		return usage.Errorf("a sweep needs a subject and a machine")
	case slices.ContainsFunc(s.Best, func(name string) bool { return name != "p" && name != "grid" }):
		return usage.Errorf("--best takes p, grid or both")
	case slices.ContainsFunc(s.Crossover, func(name string) bool { return name != "p" && name != "n" }):
		return usage.Errorf("--crossover takes n, p or both")
	case !(s.Isoefficiency >= 0 && s.Isoefficiency < 1):
		return usage.Errorf("--isoefficiency takes an efficiency between 0 and 1, such as 0.8")
	case searches > 1:
		return usage.Errorf("ask for --best, --crossover and --isoefficiency one at a time")
	case searches > 0 && some(func(s Subject) bool { return s.Estimate == nil }):
		return usage.Errorf("--best, --crossover and --isoefficiency search formulas, not replays: " +
			"compare replays with lists of --p and --n")
	case (len(s.Best) > 0 || slices.Contains(s.Crossover, "p")) &&
		some(func(s Subject) bool { return s.params.Grid != kernels.Grid{} }):
		return usage.Errorf("--grid fixes what the search would vary: leave it out")
	case slices.Contains(s.Best, "grid") && !some(func(s Subject) bool { return s.takesGrid() }):
		return usage.Errorf("--best grid applies to none of the chosen kernels")
	}
	points := 0
	for i := range s.Subjects {
		points += max(1, len(s.ranksOf(&s.Subjects[i]))) * max(1, len(s.sizesOf(&s.Subjects[i])))
	}
	return CheckCount(points, len(s.Machines), 1+len(s.Scenarios))
}

func (s Sweep) ranksOf(subject *Subject) []int {
	if len(subject.Ranks) > 0 {
		return subject.Ranks
	}
	return s.Ranks
}

func (s Sweep) sizesOf(subject *Subject) []int {
	if len(subject.Sizes) > 0 {
		return subject.Sizes
	}
	if len(s.Sizes) == 0 && subject.anySize {
		return []int{0}
	}
	return s.Sizes
}

// setup resolves a machine once for each p and need.
func (w *sweeper) setup(c cell) (*Setup, error) {
	key := setupKey{c.machine, c.size.P, c.subject.Needs}
	if setup, known := w.setups[key]; known {
		return setup, nil
	}
	if err := w.ctx.Err(); err != nil {
		return nil, err
	}
	setup, err := c.machine.Resolve(c.size.P, c.subject.Needs)
	if err != nil {
		return nil, err
	}
	w.setups[key] = &setup
	return &setup, nil
}

func (w *sweeper) warn(warnings ...string) {
	for _, warning := range warnings {
		if !w.warned[warning] {
			w.warned[warning], w.grid.Warnings = true, append(w.grid.Warnings, warning)
		}
	}
}

// where returns the cell's coordinates, other than its subject and size.
func (c cell) where() Coordinates {
	scenario := Unchanged
	if c.scenario != nil {
		scenario = c.scenario.Name
	}
	return slices.Concat(Coordinates{{Axis: "machine", Text: c.machine.Name}}, c.machine.Settings, c.subject.Settings,
		Coordinates{{Axis: "what-if", Text: scenario}})
}

// locate adds the cell's place to an error of a formula, which could be that of any point in a long sweep.
func (w *sweeper) locate(c cell, err error) error {
	if err == nil || c.subject.formula == nil || w.ctx.Err() != nil {
		return err
	}
	var place []string
	if c.size.N > 0 {
		place = append(place, fmt.Sprintf("n = %d", c.size.N))
	}
	if c.size.P > 0 {
		place = append(place, fmt.Sprintf("p = %d", c.size.P))
	}
	for _, at := range c.where() {
		if at.Text != Unchanged && (at.Axis != "machine" || len(w.Machines) > 1 && at.Text != FromFlags) {
			place = append(place, at.Axis+" = "+at.Text)
		}
	}
	name := strings.TrimSuffix(c.subject.Name+" at "+strings.Join(place, ", "), " at ")
	return usage.Errorf("the formula %s: %w", name, err)
}
