// Package predict prices kernels, messages and simulated runs on a machine, and answers questions about the prices:
// where variants cross over, which p or grid is best, and which parameters fit a table of timings.
package predict

import (
	"strconv"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// A Target is a machine, and the cost model under which it is priced: "bsp", "link" or "loggp".
type Target struct {
	Machine *models.Machine
	Model   string
}

// A Split divides a time by its cause.
type Split struct {
	Computation     float64 `json:"computation"`
	Communication   float64 `json:"communication"`
	Synchronisation float64 `json:"synchronisation"`
}

// Total returns the whole time.
func (s Split) Total() float64 { return s.Computation + s.Communication + s.Synchronisation }

// Dominant names the largest part, or is empty if there is no time at all.
func (s Split) Dominant() string {
	switch max(s.Computation, s.Communication, s.Synchronisation) {
	case 0:
		return ""
	case s.Computation:
		return "computation"
	case s.Communication:
		return "communication"
	}
	return "synchronisation"
}

func (s Split) plus(t Split) Split {
	return Split{s.Computation + t.Computation, s.Communication + t.Communication,
		s.Synchronisation + t.Synchronisation}
}

// A Prediction is one price. Its times are in the machine's unit: seconds, unless the machine is abstract.
// A nil value is unknown, or does not apply.
type Prediction struct {
	// Params is set for a kernel, and Message for one message.
	*kernels.Params
	*Message
	// Method says how the price was found, such as "formula", "skeleton" or "replay".
	Method string  `json:"method"`
	Time   float64 `json:"time"`
	// Cost is in flops under the bsp model, and otherwise the same as Time.
	Cost    *float64 `json:"cost"`
	Seconds *float64 `json:"seconds"`
	// Band is the range of Time over the spread of the machine's parameters.
	Band *models.Range `json:"band"`
	// Interval is where the measured seconds are expected to fall: a forecast's 90% band, or else Band in seconds.
	Interval *models.Range `json:"interval"`

	// Counts is set under the bsp model, and for a replay of a BSP program.
	*Counts
	// Effective is set where calibrated steps or blocks were used: the plain formula gives the same seconds with it.
	Effective *models.BSPValues `json:"effective,omitempty"`
	// Communication is the part of the time that is due to link delay, under the link model.
	Communication *float64 `json:"communication,omitempty"`

	Split    Split  `json:"split"`
	Dominant string `json:"dominant"`
	Terms    []Term `json:"terms,omitempty"`
	// Sequential is the time of the same work on one rank.
	Sequential *float64 `json:"sequential"`
	Speedup    *float64 `json:"speedup"`
	Efficiency *float64 `json:"efficiency"`
	// Finish is the time at which each rank of a schedule ends.
	Finish []float64 `json:"finish,omitempty"`

	// Forecast marks the best estimate from a saved machine, which prices by its link whatever the model.
	Forecast bool `json:"forecast,omitempty"`

	// Recorded is the seconds that a recording took where it was made.
	Recorded *float64 `json:"recorded_seconds,omitempty"`
	// Traces has those from which the prediction was extrapolated.
	Traces []TraceTime `json:"traces,omitempty"`
	// WorkTime is the time of a replay's W under the bsp model.
	WorkTime *float64 `json:"work_time,omitempty"`
	// Collectives has the algorithms of a replay's collectives, and Library the rules that chose them.
	Collectives []engine.Choice `json:"collectives,omitempty"`
	Library     string          `json:"mpi_library,omitempty"`
	// CriticalPath, BusiestRank and BusiestLink are set for a replay that was asked to explain itself.
	CriticalPath []Stretch       `json:"critical_path,omitempty"`
	BusiestRank  *int            `json:"busiest_rank,omitempty"`
	BusiestLink  *engine.Traffic `json:"busiest_link,omitempty"`

	// Note says how a formula is approximate, and Warnings where the machine's measurements do not reach.
	Note     string   `json:"note,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Counts is the W, H and S of W + H·g + S·l.
type Counts struct {
	W float64 `json:"w"`
	H float64 `json:"h"`
	S float64 `json:"s"`
}

// Delays is the parts of a link-delay formula.
type Delays struct {
	Compute  float64 `json:"compute"`
	Delay    float64 `json:"delay"`
	Overhead float64 `json:"overhead"`
}

// A Term is one named part of a formula. It has Counts under the bsp model, and Delays under the link model.
type Term struct {
	Name string  `json:"name"`
	Time float64 `json:"time"`
	// Numbers is a term of the user's formula with the numbers put in, if an explanation was asked for.
	Numbers string `json:"numbers,omitempty"`
	*Counts
	*Delays
}

// newPrediction fills in whatever follows from the split.
func (t Target) newPrediction(method string, time float64, split Split) Prediction {
	m := t.Machine
	p := Prediction{Method: method, Time: time, Cost: &time, Split: split, Dominant: split.Dominant()}
	if seconds, known := m.Seconds(time); known {
		p.Seconds = &seconds
	}
	if t.Model == "bsp" && !m.Abstract {
		p.Cost = t.Flops(time)
	}
	words, syncs := m.Spread.Link, m.Spread.Link
	if t.Model == "bsp" {
		words, syncs = m.Spread.G, m.Spread.L
	}
	// The parameters' errors are added, not combined as if independent: a busy machine moves them all one way.
	width := split.Computation*m.Spread.Compute + split.Communication*words + split.Synchronisation*syncs
	if width > 0 {
		p.setBand(max(0, time-width), time+width)
	}
	return p
}

// setBand takes times in the machine's unit, and gives the interval in seconds if those are known.
func (p *Prediction) setBand(low, high float64) {
	p.Band, p.Interval = &models.Range{Low: low, High: high}, nil
	if p.Seconds != nil && p.Time > 0 {
		scale := *p.Seconds / p.Time
		p.Interval = &models.Range{Low: low * scale, High: high * scale}
	}
}

// Flops converts one of the machine's times, or returns nil if it has no rate.
func (t Target) Flops(time float64) *float64 {
	switch {
	case t.Machine.Abstract:
		return &time
	case t.Machine.Rate == 0:
		return nil
	}
	return new(rounded(time * t.Machine.Rate))
}

// Mflops returns the machine's rate in Mflop/s, or nil if it has none.
func (t Target) Mflops() *float64 {
	if t.Machine.Rate == 0 {
		return nil
	}
	return new(rounded(t.Machine.Rate / 1e6))
}

// rounded drops the noise of a change of unit, so that a g given as 688.6 flops comes back as that.
func rounded(value float64) float64 { return significant(value, 14) }

func significant(value float64, figures int) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', figures, 64), 64)
	return value
}

// Sum returns the prediction as one term.
func (p *Prediction) Sum() Term {
	sum := Term{Name: "total", Time: p.Time, Counts: p.Counts}
	var d Delays
	for _, term := range p.Terms {
		if term.Delays != nil {
			d, sum.Delays = Delays{d.Compute + term.Compute, d.Delay + term.Delay, d.Overhead + term.Overhead}, &d
		}
	}
	return sum
}

func (p *Prediction) compareWith(sequential float64, ranks int) {
	if sequential > 0 && p.Time > 0 {
		speedup := sequential / p.Time
		p.Sequential, p.Speedup, p.Efficiency = &sequential, &speedup, new(speedup/float64(ranks))
	}
}
