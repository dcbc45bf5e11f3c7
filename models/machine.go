// Package models holds the cost models: what a machine is, and what work and messages cost on it.
package models

import "cmp"

// A Machine is the parameters of the cost models for one p, runner and transport, measured or published.
// Times are seconds, unless Abstract is set.
type Machine struct {
	Name   string `json:"name,omitempty"`
	Source string `json:"source,omitempty"`
	// P, Runner and Transport say what was measured, where that is known.
	P         int    `json:"p,omitempty"`
	Runner    string `json:"runner,omitempty"`
	Transport string `json:"transport,omitempty"`
	// Abstract means that times are in units in which one operation costs 1.
	Abstract bool `json:"abstract,omitempty"`
	// Rate is the DAXPY rate in operations a second, or 0 if unknown. It prices the steps that Steps lacks.
	Rate float64 `json:"rate,omitempty"`
	// Steps gives the time of one operation of each step, by its working set in bytes.
	Steps map[string]Curve `json:"steps,omitempty"`
	// Slowdown multiplies the work that no rate prices: recorded times, GOAL's calcs and abstract operations.
	// 0 means 1.
	Slowdown float64 `json:"slowdown,omitempty"`
	// Uneven gives, for a step, each rank's time as a share of that. Virtual time uses it, and the formulas do not.
	Uneven map[string][]float64 `json:"uneven,omitempty"`
	// Cores is the number of cores that the ranks share, or 0 if each has its own.
	Cores int `json:"cores,omitempty"`
	// Switch is the time that a shared core loses each time that it takes up a rank that had been waiting.
	Switch float64 `json:"switch,omitempty"`
	// Wake is the time that an idle one of those cores takes to join another that is at work.
	Wake float64 `json:"wake,omitempty"`

	BSP   *BSP   `json:"bsp,omitempty"`
	Link  *Link  `json:"link,omitempty"`
	LogGP *LogGP `json:"loggp,omitempty"`
	// Library is the MPI library that was measured, whose rules then choose the algorithms of collectives.
	Library string `json:"library,omitempty"`
	// Probed is set on a machine that gong probe saved.
	Probed *Probed `json:"probed,omitempty"`

	// Ranges and Spread say how far a measured machine can be trusted.
	Ranges Ranges `json:"ranges,omitzero"`
	Spread Spread `json:"spread,omitzero"`
}

// Ranges are the sizes that were measured. A prediction outside one of them carries a warning.
type Ranges struct {
	// Words is the size of a message or a request, and H that of an h-relation.
	Words Range `json:"words,omitzero"`
	H     Range `json:"h,omitzero"`
	// Steps has each step's working sets, in bytes.
	Steps map[string]Range `json:"steps,omitempty"`
}

// A Range is a closed interval. The zero Range is unknown, and excludes nothing.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Excludes reports whether x is known to lie outside the range.
func (r Range) Excludes(x float64) bool { return r != Range{} && (x < r.Low || x > r.High) }

// Spread is the uncertainty of each parameter, as a fraction of its value: 0.1 is ±10%, and 0 is unknown.
type Spread struct {
	// Compute covers the rate and the steps, and Link every time of the link.
	Compute float64 `json:"compute,omitempty"`
	G       float64 `json:"g,omitempty"`
	L       float64 `json:"l,omitempty"`
	Link    float64 `json:"link,omitempty"`
}

// Computes reports whether the machine can price computation.
func (m *Machine) Computes() bool { return m.Abstract || m.Rate > 0 || len(m.Steps) > 0 }

// Seconds converts one of the machine's times. An abstract time has seconds only if the machine has a rate.
func (m *Machine) Seconds(time float64) (seconds float64, known bool) {
	switch {
	case !m.Abstract:
		return time, true
	case m.Rate > 0:
		return time / m.Rate, true
	}
	return 0, false
}

// Sharing returns the number of ranks, of p, that take turns on each core: 1 if each has its own.
func (m *Machine) Sharing(p int) float64 {
	if m.Cores == 0 {
		return 1
	}
	return max(1, float64(p)/float64(m.Cores))
}

// Elapsed returns the time in which the shared cores get through so much of a core's time, when only one is awake.
func (m *Machine) Elapsed(busy float64) float64 {
	return min(busy, (busy+m.Wake*float64(m.Cores-1))/float64(m.Cores))
}

// Work is an amount of one step's computation.
type Work struct {
	Step string `json:"step"`
	// Operations counts what the step really performed: flops, comparisons or divisions.
	Operations float64 `json:"operations"`
	// Bytes is the working set of one call, which selects the calibrated rate.
	Bytes float64 `json:"bytes"`
	// Overhead marks work that is not the kernel's arithmetic, such as packing or interpreting. It is not
	// counted in w, and takes time only on a machine that has calibrated its step.
	Overhead bool `json:"overhead,omitempty"`
}

// Compute returns the time that the work takes: 0 on a machine with no compute rate.
func (m *Machine) Compute(w Work) float64 {
	if curve, calibrated := m.Steps[w.Step]; calibrated {
		return w.Operations * curve.At(w.Bytes)
	}
	switch {
	case w.Overhead:
		return 0
	case m.Abstract:
		return w.Operations * cmp.Or(m.Slowdown, 1)
	case m.Rate > 0:
		return w.Operations / m.Rate
	}
	return 0
}

// ComputeOn is Compute on one of p ranks.
func (m *Machine) ComputeOn(rank, p int, w Work) float64 {
	if shares := m.Uneven[w.Step]; len(shares) == p {
		return shares[rank] * m.Compute(w)
	}
	return m.Compute(w)
}
