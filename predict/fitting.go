package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/runners"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
	"github.com/gongbench/gong/models/formats"
)

// A Fitting is a table of timings from which a sweep takes its machine, or its law.
type Fitting struct {
	// Name is that of the file.
	Name    string
	Timings *formats.Timings
	// UpTo, unless it is 0, keeps the rows with more ranks out of the fit, and tests it on them.
	UpTo int
}

// Unitless reports whether the unit of the timings is unknown.
func (f Fitting) Unitless() bool { return f.Timings.Columns.Unit == "" }

// Block returns the block size that all the timings share, or 0.
func (f Fitting) Block() int {
	rows := f.Timings.Rows
	if slices.ContainsFunc(rows, func(row formats.Timing) bool { return row.Block != rows[0].Block }) {
		return 0
	}
	return rows[0].Block
}

// Machine fits r, g and l so that the sweep's first kernel variant or formula comes closest to the timings, and runs
// the sweep on that machine. By default that is at twice and four times the largest p, and at the largest n.
func (f Fitting) Machine(ctx context.Context, sweep Sweep) (*Grid, Study, error) {
	if len(sweep.Subjects) == 0 {
		return nil, Study{}, usage.Errorf("a fit needs a kernel or a formula")
	}
	subject := sweep.Subjects[0]
	observations, err := f.observe(ctx, sweep, &subject)
	if err != nil {
		return nil, Study{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	study, err := FitBSP(observations, f.UpTo)
	if err != nil {
		return nil, study, fmt.Errorf("%s: %w", f.Name, err)
	}
	sweep.Subjects = slices.DeleteFunc(slices.Clone(sweep.Subjects), func(s Subject) bool {
		return s.Name != subject.Name
	})
	sweep.Machines = []MachineSource{{Name: f.Name, Resolve: func(ranks int, _ Needs) (Setup, error) {
		m := study.Machine(max(1, ranks))
		m.Name, m.Source, m.P = f.Name, "fitted", ranks
		return Setup{Target: Target{m, "bsp"}, Unitless: f.Unitless()}, nil
	}}}
	var measured, fitted []Point
	for _, o := range study.Points {
		measured = append(measured, f.point("measured", subject.Name, o.P, o.N, o.Measured))
		fitted = append(fitted, f.point(ByFormula, subject.Name, o.P, o.N, o.Fitted))
	}
	grid, err := f.extrapolate(ctx, sweep, measured)
	if err != nil {
		return nil, study, err
	}
	grid.Fitted, grid.Warnings = fitted, append(grid.Warnings, study.missWarnings()...)
	return grid, study, nil
}

func (f Fitting) observe(ctx context.Context, sweep Sweep, s *Subject) ([]Observation, error) {
	params, sizes := s.params, sweep.sizesOf(s)
	params.Grid = kernels.Grid{}
	if f.Timings.Rows[0].N == 0 {
		if len(sizes) == 0 || s.defaultSize {
			return nil, usage.Errorf("it has no column for n: give its size with --n, or its heading with --n-column")
		}
		params.N = sizes[0]
	}
	switch {
	case s.kernel != nil && runners.Named(params.Runner).Supersteps:
		return Observe(ctx, *s.kernel, params, f.Timings.Rows)
	case s.kernel != nil:
		return nil, usage.Errorf("--fit needs a program on bsp, and %s has none", s.kernel.Name)
	case s.formula == nil || s.formula.Uses("r", "delay") || s.formula.Uses(modelParameters["loggp"]...):
		return nil, usage.Errorf("--fit finds the bsp model's r, g and l: write the formula in flops, over g and l")
	}
	settle := func(row formats.Timing) (kernels.Params, error) {
		return kernels.Params{Kernel: s.Name, P: row.P, N: cmp.Or(row.N, params.N)}, nil
	}
	return observe(f.Timings.Rows, settle, func(at kernels.Params) (Counts, error) {
		// Any g and l show whether the formula is linear in them, unless they happen to be where two lines meet.
		anyMachine := Target{&models.Machine{Abstract: true, BSP: &models.BSP{G: 1234.5, L: 98765.4}}, "bsp"}
		p, err := s.Estimate(anyMachine, Size{P: at.P, N: at.N})
		switch {
		case err != nil:
			return Counts{}, usage.Errorf("the formula %s at n = %d, p = %d: %w", s.Name, at.N, at.P, err)
		case p.Counts == nil:
			return Counts{}, usage.Errorf("--fit needs a formula of the form W + H*g + S*l, which %s is not", s.Name)
		}
		return *p.Counts, nil
	})
}

func (f Fitting) point(method, subject string, p, n int, time float64) Point {
	point := Point{Subject: subject, P: p, N: n, MachineName: f.Name}
	if point.Method, point.Time = method, time; !f.Unitless() {
		point.Seconds = &time
	}
	return point
}

// extrapolate runs the sweep, with the sizes that it lacks taken from the measured ones.
func (f Fitting) extrapolate(ctx context.Context, sweep Sweep, measured []Point) (*Grid, error) {
	var largest Size
	for _, point := range measured {
		largest.P, largest.N = max(largest.P, point.P), max(largest.N, point.N)
	}
	switch {
	case len(sweep.Ranks) > 0:
	case slices.Contains(sweep.Best, "p"):
		sweep.Ranks = []int{searchedRanks}
	default:
		sweep.Ranks = []int{min(2*largest.P, MaxRanks), min(4*largest.P, MaxRanks)}
	}
	for i := range sweep.Subjects {
		if s := &sweep.Subjects[i]; s.defaultSize || len(s.Sizes)+len(sweep.Sizes) == 0 {
			s.Sizes = []int{largest.N}
		}
	}
	grid, err := sweep.Run(ctx)
	if err != nil {
		return nil, err
	}
	var warnings []string
	for _, warning := range f.Timings.Warnings {
		warnings = append(warnings, f.Name+": "+warning)
	}
	if f.Unitless() {
		warnings = append(warnings, fmt.Sprintf("%s does not give the unit of its times, so they stay in its own: "+
			"add --unit ms, or the like, for seconds", f.Name))
	}
	if slices.ContainsFunc(grid.Points, func(p Point) bool { return p.P > largest.P || p.N > largest.N }) {
		end := fmt.Sprintf("p = %d", largest.P)
		if largest.N > 0 {
			end += fmt.Sprintf(" and n = %d", largest.N)
		}
		warnings = append(warnings, "the timings end at "+end+": beyond them the band is no guarantee")
	}
	grid.Measured, grid.Warnings = measured, append(warnings, grid.Warnings...)
	return grid, nil
}

func (s Study) missWarnings() []string {
	used := slices.DeleteFunc(slices.Clone(s.Points), func(p FittedPoint) bool { return !p.Used })
	var fitted, measured []float64
	for _, point := range used {
		fitted, measured = append(fitted, point.Fitted), append(measured, point.Measured)
	}
	worst, miss, over := fit.Miss(fitted, measured)
	if !over {
		return nil
	}
	return []string{fmt.Sprintf("the fit misses its own timing at p = %d, n = %d by %+.0f%%, so the formula does not "+
		"describe these runs: try another --variant, or leave --kernel and --formula out to search for a law",
		used[worst].P, used[worst].N, 100*miss)}
}
