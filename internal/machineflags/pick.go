package machineflags

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// pick returns the parameters measured at the request's p, or else estimates them from the other runs. With no p, it
// takes the largest that was measured. ownCores leaves out the runs whose ranks shared cores.
func (s *source) pick(request Request, ownCores bool, r *Resolved) (*models.Machine, error) {
	for _, warning := range s.Warnings {
		r.warn("%s: %s", s.name, warning)
	}
	runs, err := s.runs(request, r)
	if err != nil {
		return nil, err
	}
	byP := map[int][]models.Machine{}
	unshared := slices.ContainsFunc(runs, func(m models.Machine) bool { return m.P > 1 && m.Sharing(m.P) == 1 })
	for _, run := range runs {
		if !ownCores || !unshared || run.Sharing(run.P) == 1 {
			byP[run.P] = append(byP[run.P], run)
		}
	}
	measured := slices.Sorted(maps.Keys(byP))
	p := request.P
	if p == 0 && len(measured) > 0 {
		p = slices.Max(measured)
	}
	if err := s.refusals(p, measured, r); err != nil {
		return nil, err
	}
	if request.P == 0 && len(measured) > 1 {
		r.warn("%s has runs at p = %s: the largest is used, and --p picks another", s.name, commaList(measured))
	}
	var machine *models.Machine
	switch {
	case byP[p] != nil:
		machine = median(byP[p])
	case byP[0] != nil:
		machine = median(byP[0])
	default:
		machine = estimate(byP, measured, p)
		how := "are extrapolated"
		if len(measured) == 1 {
			how = "are extrapolated as constants"
		} else if p > measured[0] && p < slices.Max(measured) {
			how = "are interpolated"
		}
		r.warn("%s was measured at p = %s: the parameters for other p %s", s.name, commaList(measured), how)
	}
	machine.Name, machine.Source = s.name, s.Format
	if slices.ContainsFunc(measured, func(q int) bool { return len(byP[q]) > 1 }) {
		machine.Source += ", the median of the runs at each p"
	}
	return machine, nil
}

// refusals fails if every run at p was refused, and otherwise warns of those that were.
func (s *source) refusals(p int, usable []int, r *Resolved) error {
	for _, refusal := range s.Refused {
		problem := fmt.Sprintf("%s: the run at p = %d is refused: %s", s.name, refusal.P, refusal.Reason)
		switch {
		case len(usable) == 0:
			return usage.Errorf("%s", problem)
		case refusal.P != p:
		case !slices.Contains(usable, p):
			return usage.Errorf("%s. The file has usable runs at p = %s", problem, commaList(usable))
		default:
			r.warn("%s", problem)
		}
	}
	return nil
}

func commaList(values []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

// median combines repeated runs. Each of r, g and l is the median of the figures that bspbench prints; the curves are
// those of the run in the middle.
func median(runs []models.Machine) *models.Machine {
	var rates, gs, ls []float64
	for _, run := range runs {
		if run.BSP != nil && run.Rate > 0 && !run.Abstract {
			rates, gs, ls = append(rates, run.Rate), append(gs, run.BSP.G*run.Rate), append(ls, run.BSP.L*run.Rate)
		}
	}
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b models.Machine) int {
		return cmp.Compare(syncTime(&a), syncTime(&b))
	})
	machine := runs[(len(runs)-1)/2].Clone()
	if len(runs) > 1 && len(rates) == len(runs) {
		machine.Rate = fit.Quantile(rates, 0.5)
		machine.BSP.G, machine.BSP.L = fit.Quantile(gs, 0.5)/machine.Rate, fit.Quantile(ls, 0.5)/machine.Rate
		spread := &machine.Spread
		spread.Compute, spread.G, spread.L = max(spread.Compute, fit.Spread(rates)), max(spread.G, fit.Spread(gs)),
			max(spread.L, fit.Spread(ls))
	}
	return machine
}

func syncTime(m *models.Machine) float64 {
	switch {
	case m.BSP != nil:
		return m.BSP.L
	case m.Link != nil:
		return m.Link.Barrier
	}
	return 0
}

func wordTime(m *models.Machine) float64 {
	if m.BSP == nil {
		return 0
	}
	return m.BSP.G
}

// estimate takes the run nearest to p, and moves its g and l along lines in log p: between the neighbouring runs, or
// beyond the last along the least-squares slope, if that rises. One rank does not communicate, so p = 1 counts only
// if there is nothing else. The change is added to the spread, as nothing measured supports it.
func estimate(byP map[int][]models.Machine, measured []int, p int) *models.Machine {
	if len(measured) > 1 && measured[0] == 1 {
		measured = measured[1:]
	}
	x := math.Log2(float64(p))
	distance := func(q int) float64 { return math.Abs(math.Log2(float64(q)) - x) }
	nearest := measured[0]
	for _, q := range measured {
		if distance(q) < distance(nearest) {
			nearest = q
		}
	}
	base := median(byP[nearest])
	growth := func(parameter func(*models.Machine) float64) float64 {
		var points []models.Point
		for _, q := range measured {
			points = append(points, models.Point{X: math.Log2(float64(q)), Y: parameter(median(byP[q]))})
		}
		value := fit.Through(points, fit.Flat).At(x) + max(0, fit.Line(points).Slope)*max(0, x-points[len(points)-1].X)
		if parameter(base) == 0 || value == 0 {
			return 1
		}
		return value / parameter(base)
	}
	g, l := growth(wordTime), growth(syncTime)
	machine := base.Scaled(models.Factors{Compute: 1, G: g, L: l, Link: 1})
	if machine.Link != nil {
		machine.Link.Barrier *= l
	}
	machine.Spread.G += 1 - min(g, 1/g)
	machine.Spread.L += 1 - min(l, 1/l)
	machine.P = p
	return machine
}
