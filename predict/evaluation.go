package predict

import (
	"errors"
	"fmt"
	"math"

	"github.com/gongbench/gong/predict/expression"
)

const noRate = "the machine has no compute rate, so only communication is priced: add --r MFLOPS for computation"

// An evaluation is a formula, term by term, at one point.
type evaluation struct {
	Target
	terms  []*expression.Node
	names  []string
	values map[string]float64
}

func (e evaluation) predict(ranks int) (Prediction, error) {
	parts, err := e.each()
	if err != nil {
		return Prediction{}, err
	}
	if total := sum(parts); total < 0 || math.IsInf(total, 0) {
		return Prediction{}, fmt.Errorf("the cost is %.6g, but a cost must be finite and not negative", total)
	}
	// What is left on a network that costs nothing is the computation. It is nil if the formula divides by a parameter.
	network := modelParameters[e.Model]
	work := e.zeroing(network...)
	scale, unit := e.costUnit()
	if e.Model == "bsp" && unit == "s" && sum(work) != 0 {
		e.terms = e.withoutWork(work)
		p, err := e.predict(ranks)
		p.Warnings, p.Counts = []string{noRate}, nil
		return p, err
	}
	p := e.newPrediction(ByFormula, sum(parts)/scale, e.split(sum(parts), work).times(1/scale))
	if unit == "flops" {
		p.Cost = new(sum(parts))
	}
	for i, part := range parts {
		p.Terms = append(p.Terms, Term{Name: e.names[i], Time: part / scale})
		if unit == "s" && part >= 1 && !e.terms[i].Uses("r") && !e.terms[i].Uses(network...) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the term %s counts as seconds, "+
				"since the machine's times have units: if it counts operations, divide it by r*1e6", e.names[i]))
		}
	}
	switch {
	case e.Model == "bsp":
		e.count(&p, parts, work)
	case e.Model == "link" && work != nil:
		p.Communication = new(p.Split.Communication)
	}
	if ranks > 0 {
		p.compareWith(sum(e.with("p", 1, func() []float64 { return e.zeroing(network...) }))/scale, ranks)
	}
	return p, nil
}

func (e evaluation) each() ([]float64, error) {
	parts := make([]float64, len(e.terms))
	for i, term := range e.terms {
		if _, known := e.values["r"]; !known && term.Uses("r") {
			return nil, errors.New("the machine has no compute rate r: add --r MFLOPS")
		}
		var err error
		if parts[i], err = term.Eval(e.values); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// with returns the terms that the function finds while a name has another value.
func (e evaluation) with(name string, value float64, find func() []float64) []float64 {
	defer func(old float64) { e.values[name] = old }(e.values[name])
	e.values[name] = value
	return find()
}

// zeroing returns the terms with the names at 0, or nil if that fails.
func (e evaluation) zeroing(names ...string) []float64 {
	if len(names) == 0 {
		parts, _ := e.each()
		return parts
	}
	return e.with(names[0], 0, func() []float64 { return e.zeroing(names[1:]...) })
}

func (e evaluation) withoutWork(work []float64) []*expression.Node {
	terms := make([]*expression.Node, len(e.terms))
	for i, term := range e.terms {
		terms[i] = expression.Apply("-", term, term.With(map[string]float64{"g": 0, "l": 0}))
		if work[i] == 0 {
			terms[i] = term
		}
	}
	return terms
}

// split is empty for a formula that does not grow with the network's costs.
func (e evaluation) split(total float64, work []float64) Split {
	computation, synced := sum(work), sum(work)
	if e.Model == "bsp" {
		synced = sum(e.zeroing("g"))
	}
	if work == nil || computation < 0 || synced < computation || total < synced {
		return Split{}
	}
	return Split{computation, total - synced, synced - computation}
}

// count finds W, H and S, if the formula has the form W + H·g + S·l.
func (e evaluation) count(p *Prediction, parts, work []float64) {
	// A large unit keeps a term's work from rounding its words away.
	const unit = 1 << 30
	words := e.with("g", unit, func() []float64 { return e.zeroing("l") })
	syncs := e.with("l", unit, func() []float64 { return e.zeroing("g") })
	if work == nil || words == nil || syncs == nil {
		return
	}
	counts := make([]Counts, len(parts)+1)
	total := &counts[len(parts)]
	for i, part := range parts {
		c := Counts{work[i], (words[i] - work[i]) / unit, (syncs[i] - work[i]) / unit}
		if !nearlyEqual(c.W+c.H*e.values["g"]+c.S*e.values["l"], part) {
			return
		}
		counts[i], *total = c, Counts{total.W + c.W, total.H + c.H, total.S + c.S}
	}
	p.Counts = total
	for i := range p.Terms {
		p.Terms[i].Counts = &counts[i]
	}
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func nearlyEqual(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }
