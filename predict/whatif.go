package predict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// A Scenario changes a machine by factors, each of which is 1 for no change.
type Scenario struct {
	Name string
	// Latency multiplies every cost of a message or a sync, and Bandwidth divides every cost of a word.
	// Compute divides the time of the work.
	Latency, Bandwidth, Compute float64
}

// maxFactor bounds a scenario's factors both ways.
const maxFactor = 1e6

// ParseScenario reads changes such as "latency=0.5,bandwidth=2".
func ParseScenario(text string) (Scenario, error) {
	s := Scenario{text, 1, 1, 1}
	factors := map[string]*float64{"latency": &s.Latency, "bandwidth": &s.Bandwidth, "compute": &s.Compute}
	for change := range strings.SplitSeq(text, ",") {
		name, digits, _ := strings.Cut(change, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		factor, known := factors[name]
		if !known {
			return s, usage.Errorf("%s is not latency=, bandwidth= or compute= with a factor, such as latency=0.5: "+
				"each --what-if is one scenario, and commas join its changes", excerpt.Quote(change))
		}
		if factor == nil {
			return s, usage.Errorf("%s changes %s twice: give each scenario a --what-if of its own",
				excerpt.Quote(text), name)
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		ideal := value == 0 && name == "latency"
		if err != nil || !(value >= 1/maxFactor && value <= maxFactor || ideal) {
			return s, usage.Errorf("%s needs a factor from 1e-6 to 1e6, such as %s=2", excerpt.Quote(change), name)
		}
		*factor, factors[name] = value, nil
	}
	return s, nil
}

// price prices under the scenario, or on the unchanged target if it is nil.
//
// Faster processors are priced as a slower network, with every time divided afterwards. That also serves work which
// no rate prices: an abstract machine's operations, a schedule's times, and a formula's constants.
func (s *Scenario) price(t Target, price func(Target) (Prediction, error)) (Prediction, error) {
	if s == nil {
		return price(t)
	}
	m := t.Machine.WithNetworkCosts(s.Latency*s.Compute, s.Compute/s.Bandwidth)
	m.Switch, m.Wake = m.Switch*s.Compute, m.Wake*s.Compute
	p, err := price(Target{m, t.Model})
	if err == nil && s.Compute != 1 {
		p.scale(1 / s.Compute)
	}
	return p, err
}

// onRecording returns the target as the scenario changes it for a recording. Its calls that are not modelled must keep
// their time, so the work alone is scaled.
func (s *Scenario) onRecording(t Target) Target {
	m := t.Machine.WithNetworkCosts(s.Latency, 1/s.Bandwidth)
	m.Slowdown = cmp.Or(m.Slowdown, 1) / s.Compute
	for link := m.Link; link != nil; link = link.Node {
		link.Combine /= s.Compute
	}
	return Target{m, t.Model}
}

// scale multiplies every time of the prediction. It writes through no pointer, as another prediction may share it.
func (p *Prediction) scale(factor float64) {
	p.Time, p.Split, p.Effective, p.Traces = p.Time*factor, p.Split.times(factor), nil, nil
	for _, time := range []**float64{&p.Cost, &p.Seconds, &p.Communication, &p.Sequential, &p.WorkTime} {
		if *time != nil {
			*time = new(**time * factor)
		}
	}
	for _, band := range []**models.Range{&p.Band, &p.Interval} {
		if r := *band; r != nil {
			*band = &models.Range{Low: r.Low * factor, High: r.High * factor}
		}
	}
	p.Terms, p.Finish = slices.Clone(p.Terms), slices.Clone(p.Finish)
	for i := range p.Terms {
		term := &p.Terms[i]
		if term.Time *= factor; term.Delays != nil {
			term.Delays = &Delays{term.Compute * factor, term.Delay * factor, term.Overhead * factor}
		}
	}
	p.CriticalPath = slices.Clone(p.CriticalPath)
	for i, s := range p.CriticalPath {
		p.CriticalPath[i] = Stretch{s.Label, s.Time * factor, s.Split.times(factor)}
	}
	for i := range p.Finish {
		p.Finish[i] *= factor
	}
}

func (s Split) times(factor float64) Split {
	return Split{s.Computation * factor, s.Communication * factor, s.Synchronisation * factor}
}
