package predict

import (
	"cmp"
	"math"
	"slices"
)

// slowdowns are those for which a sensitivity gives the latency.
var slowdowns = []float64{0.01, 0.05, 0.10}

// findSensitivities studies each point of an unchanged machine.
func (w *sweeper) findSensitivities(cells []cell) error {
	if !w.Sensitivity {
		return nil
	}
	if err := checkSearches(len(cells)); err != nil {
		return err
	}
	for i, c := range cells {
		point := &w.grid.Points[i]
		if c.scenario != nil || point.Time == 0 {
			continue
		}
		t := point.pricedOn()
		s := Sensitivity{Point: i, Latency: t.parameter(latencyParameter[t.Model])}
		for _, name := range influences(t.Model) {
			influence, err := w.influence(c, point, name)
			if err != nil {
				return err
			}
			s.Parameters = append(s.Parameters, influence)
		}
		slices.SortStableFunc(s.Parameters, func(a, b Influence) int { return cmp.Compare(b.Elasticity, a.Elasticity) })
		for _, slowdown := range slowdowns {
			latency, err := w.tolerance(c, point, s.Latency, slowdown)
			if err != nil {
				return err
			}
			s.Tolerances = append(s.Tolerances, Tolerance{slowdown, latency})
		}
		w.grid.Sensitivities = append(w.grid.Sensitivities, s)
	}
	return nil
}

// pricedOn returns the point's machine with the model whose parameters made its price.
func (p *Point) pricedOn() Target {
	if p.Forecast {
		return Target{p.Setup.Machine, "link"}
	}
	return p.Setup.Target
}

// influences names what a sensitivity ranks. A link has too many times to rank one by one, and most are curves.
func influences(model string) []string {
	if model == "link" {
		return []string{"compute", "latency", "bandwidth"}
	}
	return append([]string{"compute"}, modelParameters[model]...)
}

func (w *sweeper) influence(c cell, point *Point, name string) (Influence, error) {
	const step = 0.01
	var times [2]float64
	for i, factor := range []float64{1 + step, 0.5} {
		t := point.pricedOn()
		c.scenario = &Scenario{name, 1, 1, 1}
		switch {
		case name == "compute":
			c.scenario.Compute = 1 / factor
		case name == "bandwidth":
			c.scenario.Bandwidth = 1 / factor
		case t.Model == "link":
			c.scenario.Latency = factor
		default:
			t = t.with(name, factor*t.parameter(name).Value)
		}
		p, err := w.price(c, t)
		if err != nil {
			return Influence{}, err
		}
		times[i] = p.Time
	}
	// Rounding keeps the noise of the arithmetic from ranking parameters that have no effect.
	influence := Influence{Name: name, Elasticity: math.Round((times[0]/point.Time-1)/step*1e6)/1e6 + 0, Gain: 1}
	if times[1] > 0 {
		influence.Gain = rounded(point.Time / times[1])
	}
	return influence, nil
}

// tolerance finds the latency at which the point takes longer by a fraction, or returns nil if none does.
//
// A program's time is the longest of its paths, and so piecewise linear and convex in the latency. The search therefore
// needs few replays: it brackets the answer, and interpolates, halving the weight of an end that stays (Illinois).
func (w *sweeper) tolerance(c cell, point *Point, latency Parameter, slowdown float64) (*float64, error) {
	t := point.pricedOn()
	var failure error
	excess := func(value float64) float64 {
		p, err := w.price(c, t.with(latency.Name, value))
		failure = cmp.Or(failure, err)
		return (p.Time/point.Time-1)/slowdown - 1
	}
	const (
		widenings, refinements = 4, 40
		precision              = 1e-6
	)
	// Any path with a message on it has grown enough when the latency has grown by the whole time.
	scale, _ := t.costUnit()
	low, high := latency.Value, latency.Value+(1+slowdown)*point.Time*scale
	below, above := -1.0, excess(high)
	for i := 0; above < 0 && failure == nil; i++ {
		if i == widenings || above < precision-1 {
			return nil, nil
		}
		high *= 100
		above = excess(high)
	}
	value, side := high, 0
	for i := 0; i < refinements && failure == nil; i++ {
		value = low + (high-low)*below/(below-above)
		switch miss := excess(value); {
		case math.Abs(miss) < precision:
			return new(rounded(value)), failure
		case miss < 0:
			if low, below = value, miss; side < 0 {
				above /= 2
			}
			side = -1
		default:
			if high, above = value, miss; side > 0 {
				below /= 2
			}
			side = 1
		}
	}
	return &value, failure
}
