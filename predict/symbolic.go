package predict

import (
	"slices"

	"github.com/gongbench/gong/predict/expression"
)

// putNumbersIn writes out the terms of a user's formula, and those of a kernel under the plain BSP formula.
func putNumbersIn(p *Prediction, c cell, t Target) {
	if c.subject.formula != nil {
		values := c.subject.values(t, c.size)
		for i, term := range c.subject.formula.Terms() {
			p.Terms[i].Numbers = term.With(values).String()
		}
		return
	}
	if !plainBSP(*p, t) {
		return
	}
	values := map[string]float64{"g": t.parameter("g").Value, "l": t.parameter("l").Value}
	for i, term := range p.Terms {
		if term.Counts != nil {
			p.Terms[i].Numbers = term.Counts.formula().With(values).String()
		}
	}
}

// plainBSP reports whether the prediction's cost is W + H·g + S·l with the machine's own g and l.
func plainBSP(p Prediction, t Target) bool {
	return t.Model == "bsp" && p.Counts != nil && p.Cost != nil && p.Effective == nil && p.Method == ByFormula &&
		nearlyEqual(p.W+p.H*t.parameter("g").Value+p.S*t.parameter("l").Value, *p.Cost)
}

func (c Counts) formula() *expression.Node {
	return linear(c.W, []string{"g", "l"}, []float64{c.H, c.S})
}

// linear returns a constant plus a multiple of each name, without the terms that are 0.
func linear(constant float64, names []string, slopes []float64) *expression.Node {
	node := expression.Number(constant)
	for i, name := range names {
		term := expression.Apply("*", expression.Number(slopes[i]), expression.Variable(name))
		switch {
		case slopes[i] == 0:
		case node.Op == "" && node.Value == 0:
			node = term
		default:
			node = expression.Apply("+", node, term)
		}
	}
	return node
}

// symbolic returns the prediction as a function of the machine's parameters, or nil if it is no formula of them.
func symbolic(p Prediction, c cell, t Target) *Symbolic {
	var cost *expression.Node
	switch {
	case p.Cost == nil || p.Method != ByFormula || p.Forecast:
	case c.subject.formula != nil:
		values := c.subject.values(t, c.size)
		for _, parameter := range t.Parameters() {
			delete(values, parameter.Name)
		}
		cost = c.subject.formula.With(values)
	case plainBSP(p, t):
		cost = p.formula()
	case t.Model != "bsp" && c.subject.Estimate != nil:
		cost = linearCost(*p.Cost, c, t)
	}
	if cost == nil {
		return nil
	}
	s := &Symbolic{Cost: cost}
	if _, unit := t.costUnit(); unit == "s" {
		s.Seconds = cost
	} else if p.Seconds != nil {
		s.Seconds = expression.Apply("/", cost, expression.Apply("*", expression.Variable("r"), expression.Number(1e6)))
	}
	s.Parameters = slices.DeleteFunc(t.Parameters(), func(parameter Parameter) bool {
		return !cost.Uses(parameter.Name) && (s.Seconds == nil || !s.Seconds.Uses(parameter.Name))
	})
	return s
}

// linearCost returns a kernel's or a message's cost as a linear function of the model's parameters, or nil if it is
// not one. Costs are convex, so one that is on a line at three values of a parameter is on it between them.
func linearCost(cost float64, c cell, t Target) *expression.Node {
	const reach = 1000
	names := modelParameters[t.Model]
	constant, slopes := cost, make([]float64, len(names))
	for i, name := range names {
		value := t.parameter(name).Value
		if value == 0 {
			continue
		}
		low, lowErr := c.subject.Estimate(t.with(name, value/reach), c.size)
		high, highErr := c.subject.Estimate(t.with(name, value*reach), c.size)
		if lowErr != nil || highErr != nil {
			return nil
		}
		slopes[i] = (high.Time - cost) / (value*reach - value)
		if !nearlyEqual(low.Time+slopes[i]*(value-value/reach), cost) {
			return nil
		}
		constant -= slopes[i] * value
	}
	return linear(constant, names, slopes)
}
