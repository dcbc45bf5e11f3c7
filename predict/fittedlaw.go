package predict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/predict/law"
)

// ByLaw is the method of a prediction from a scaling law.
const ByLaw = "law"

// Law finds the scaling law of the timings, and makes it the only subject of the sweep. By default that runs at twice
// and four times the largest p, or at those multiples of n if only n varies.
func (f Fitting) Law(ctx context.Context, sweep Sweep) (*Grid, *law.Law, error) {
	if len(sweep.Scenarios) > 0 || sweep.Sensitivity {
		return nil, nil, usage.Errorf("a law knows no machine to change: for --what-if and --sensitivity, " +
			"fit a --kernel or a --formula")
	}
	found, err := law.Fit(f.Timings.Rows, law.Options{UpTo: f.UpTo})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	if err := f.confine(&sweep, found.Points); err != nil {
		return nil, nil, err
	}
	subject := f.lawSubject(found)
	sweep.Subjects = []Subject{subject}
	sweep.Machines = []MachineSource{{Name: f.Name, Resolve: func(ranks int, _ Needs) (Setup, error) {
		return Setup{Target: Target{Machine: &models.Machine{Name: f.Name, P: ranks}}, Unitless: f.Unitless()}, nil
	}}}
	var measured, fitted []Point
	for _, at := range found.Points {
		measured = append(measured, f.point("measured", subject.Name, at.P, at.N, at.Measured))
		fitted = append(fitted, f.point(ByLaw, subject.Name, at.P, at.N, at.Fitted))
	}
	grid, err := f.extrapolate(ctx, sweep, measured)
	if err != nil {
		return nil, nil, err
	}
	grid.Fitted = fitted
	grid.warn(found.Warnings...)
	// Rival laws part most where the band is widest, and one such warning says enough.
	if len(grid.Points) > 0 {
		widest := slices.MaxFunc(grid.Points, func(a, b Point) int {
			return cmp.Compare(a.Band.High/a.Band.Low, b.Band.High/b.Band.Low)
		})
		if doubt := found.Ambiguity(widest.P, widest.N); doubt != "" {
			grid.warn(doubt)
		}
	}
	return grid, found, nil
}

// confine keeps the sweep to the one p or n of timings in which it does not vary.
func (f Fitting) confine(sweep *Sweep, points []law.Point) error {
	first, last := points[0], points[len(points)-1]
	oneP := !slices.ContainsFunc(points, func(at law.Point) bool { return at.P != first.P })
	otherN := sweep.Isoefficiency > 0 || slices.ContainsFunc(sweep.Sizes, func(n int) bool { return n != first.N })
	otherP := sweep.searches() > 0 || slices.ContainsFunc(sweep.Ranks, func(p int) bool { return p != first.P })
	switch {
	case first.N == 0 && otherN:
		return usage.Errorf("%s has no column for n, so its law cannot tell other sizes: "+
			"leave n out, or name its heading with --n-column", f.Name)
	case first.N == last.N && otherN:
		return usage.Errorf("every timing in %s has n = %d, so its law cannot tell other sizes: "+
			"measure more, or fit a --kernel or a --formula", f.Name, first.N)
	case oneP && otherP:
		return usage.Errorf("every timing in %s has p = %d, so its law cannot tell other p: "+
			"measure more, or fit a --kernel or a --formula", f.Name, first.P)
	case oneP && len(sweep.Sizes) == 0:
		sweep.Sizes = []int{2 * last.N, 4 * last.N}
	}
	if oneP {
		sweep.Ranks = []int{first.P}
	}
	if sweep.Isoefficiency > 0 && !hasOneRank(points) {
		return usage.Errorf("an efficiency is relative to one rank, and %s has no timing at p = 1", f.Name)
	}
	return nil
}

func hasOneRank(points []law.Point) bool {
	return slices.ContainsFunc(points, func(at law.Point) bool { return at.P == 1 && at.Used })
}

func (f Fitting) lawSubject(found *law.Law) Subject {
	sequential := hasOneRank(found.Points)
	estimate := func(_ Target, size Size) (Prediction, error) {
		p := Prediction{Method: ByLaw}
		var alone float64
		for _, term := range found.Terms {
			time := term.At(size.P, size.N)
			p.Terms, p.Time = append(p.Terms, Term{Name: term.String(), Time: time}), p.Time+time
			alone += term.At(1, size.N)
		}
		if p.Cost, p.Seconds = new(p.Time), new(p.Time); sequential {
			p.compareWith(alone, size.P)
		}
		return p, nil
	}
	price := func(_ context.Context, t Target, size Size) (Prediction, error) {
		p, err := estimate(t, size)
		band := found.At(size.P, size.N)
		p.setBand(band.Low, band.High)
		return p, err
	}
	return Subject{Name: "law", Price: price, Estimate: estimate}
}
