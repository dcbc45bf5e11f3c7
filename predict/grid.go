package predict

import (
	"slices"
	"strconv"

	"github.com/gongbench/gong/predict/expression"
)

// A Grid is the answer to a Sweep: a price for each subject, machine and size. Tables and figures read it.
type Grid struct {
	// Axes names what was swept, from "subject", "p", "n", "machine", "what-if", the flags that had lists, such as
	// "g" or "block", and a formula's variables. Two points differ along at least one of them.
	Axes   []string
	Points []Point
	// Measured has the timings to which the machine or the law was fitted, if it was.
	Measured []Point
	// Fitted has the fit's own time at each of those.
	Fitted []Point
	// Machines has each machine that priced a point, without any what-if.
	Machines   []*Setup
	Crossovers []Crossover
	Optima     []Optimum
	// Isoefficiencies and Sensitivities are set if the sweep asked for them.
	Isoefficiencies []Isoefficiency
	Sensitivities   []Sensitivity
	Warnings        []string
}

// A Point is one prediction with its place in a grid.
type Point struct {
	// Subject names what was priced, such as "dot butterfly", a formula or a file.
	Subject string `json:"subject"`
	// Family is shared by rival subjects: it is the kernel's name for its variants, and "formulas" for formulas.
	Family string `json:"-"`
	// Formula is a formula's name.
	Formula string `json:"formula,omitempty"`
	// P and N are 0 for a subject that has none.
	P int `json:"p,omitempty"`
	N int `json:"n,omitempty"`
	Prediction
	MachineName string `json:"machine_name"`
	// WhatIf is the scenario as it was typed, or nil for the unchanged machine. Gain is the unchanged time ÷ this one.
	WhatIf *string  `json:"what_if"`
	Gain   *float64 `json:"gain"`
	// Settings has the point's coordinates beyond these fields: the values of listed flags and of variables.
	Settings Coordinates `json:"settings,omitempty"`
	// Setup is the machine, without the what-if.
	Setup *Setup `json:"-"`
	// Symbolic is set if the sweep asked for it and the cost is a formula of the machine's parameters.
	Symbolic *Symbolic `json:"-"`
}

// A Setup is a target with the words that state it, and any doubts about it.
type Setup struct {
	Target
	Statement, Warnings []string
	// Unitless marks a machine fitted to times of an unknown unit, so that no time is in seconds.
	Unitless bool
}

// A Coordinate is a place along an axis.
type Coordinate struct {
	Axis string `json:"axis"`
	Text string `json:"text"`
	// Value is nil on an axis of names. Unit is "s" for a real time, and otherwise empty.
	Value *float64 `json:"value,omitempty"`
	Unit  string   `json:"unit,omitempty"`
}

// Coordinates has at most one coordinate for each axis.
type Coordinates []Coordinate

// At returns the coordinate on an axis. Its Text is empty if there is none.
func (c Coordinates) At(axis string) Coordinate {
	if i := slices.IndexFunc(c, func(c Coordinate) bool { return c.Axis == axis }); i >= 0 {
		return c[i]
	}
	return Coordinate{Axis: axis}
}

// Unchanged is the place of the machine itself on the axis "what-if".
const Unchanged = "unchanged"

// At returns the point's coordinate on one of the grid's axes, or on "kernel", "variant", "runner" or "formula".
// Its Text is empty if the axis does not apply to the point.
func (p *Point) At(axis string) Coordinate {
	c := Coordinate{Axis: axis}
	switch {
	case axis == "subject":
		c.Text = p.Subject
	case axis == "formula":
		c.Text = p.Formula
	case axis == "machine":
		c.Text = p.MachineName
	case axis == "what-if" && p.WhatIf != nil:
		c.Text = *p.WhatIf
	case axis == "what-if":
		c.Text = Unchanged
	case axis == "p" && p.P > 0:
		return numberAt(axis, float64(p.P))
	case axis == "n" && p.N > 0:
		return numberAt(axis, float64(p.N))
	case axis == "kernel" && p.Params != nil:
		c.Text = p.Kernel
	case axis == "variant" && p.Params != nil:
		c.Text = p.Variant
	case axis == "runner" && p.Params != nil:
		c.Text = p.Runner
	default:
		return p.Settings.At(axis)
	}
	return c
}

func numberAt(axis string, value float64) Coordinate {
	return Coordinate{Axis: axis, Text: strconv.FormatFloat(value, 'f', -1, 64), Value: &value}
}

// Symbolic is a point's price as a function of its machine's parameters, with every other number put in.
// At the Parameters' values, Cost gives the point's Cost and Seconds its Seconds. Either is nil where that is.
type Symbolic struct {
	Cost       *expression.Node `json:"cost"`
	Seconds    *expression.Node `json:"seconds"`
	Parameters []Parameter      `json:"parameters"`
}

// A Parameter is one of a machine's numbers, in the unit of the flag that sets it.
type Parameter struct {
	// Name is the formula's name for it, such as gap_per_byte. The flag has hyphens in place of underscores.
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Unit is "flops", "Mflop/s", "s", or empty for an abstract time.
	Unit string `json:"unit"`
}

// A Crossover compares two rival subjects as n or p grows, while all else stays fixed.
type Crossover struct {
	// Kernel and Runner are empty for formulas.
	Kernel string `json:"kernel"`
	Runner string `json:"runner"`
	// Variants has the rivals' short names, which Leads uses, and Subjects their names in the grid's points.
	Variants [2]string `json:"variants"`
	Subjects [2]string `json:"subjects"`
	// In is "n" or "p". Of P and N, the other one is set.
	In   string `json:"in"`
	P    int    `json:"p,omitempty"`
	N    int    `json:"n,omitempty"`
	UpTo int    `json:"up_to"`
	// Leads[0] is the faster at first, and each later lead is a crossing.
	Leads []Lead `json:"leads"`
	// Where has the coordinates on the grid's other axes.
	Where Coordinates `json:"where,omitempty"`
}

// An Optimum says how the p or the grid of a point was chosen.
type Optimum struct {
	// Point is an index into the grid's points.
	Point int
	// UpTo is the largest p tried, or 0 if p was fixed.
	UpTo int
	// Squarest is how much longer the squarest grid takes, as a fraction, if the grid was searched.
	Squarest float64
}

// An Isoefficiency is the smallest n at which a subject reaches an efficiency on P ranks.
type Isoefficiency struct {
	Subject    string  `json:"subject"`
	Efficiency float64 `json:"efficiency"`
	P          int     `json:"p"`
	// N is nil if no n up to UpTo reaches it.
	N     *int        `json:"n"`
	UpTo  int         `json:"up_to"`
	Where Coordinates `json:"where,omitempty"`
}

// A Sensitivity says which of the machine's parameters a point's time depends on.
type Sensitivity struct {
	// Point is an index into the grid's points.
	Point int `json:"prediction"`
	// Parameters has the most influential first.
	Parameters []Influence `json:"parameters"`
	// Latency is the parameter that Tolerances raise, at its present value.
	Latency    Parameter   `json:"latency"`
	Tolerances []Tolerance `json:"tolerances"`
}

// An Influence is the effect of one parameter.
type Influence struct {
	Name string `json:"name"`
	// Elasticity is the percentage by which the time grows when the parameter's cost grows by 1%.
	Elasticity float64 `json:"elasticity"`
	// Gain is the speed-up when its cost is halved.
	Gain float64 `json:"gain"`
}

// A Tolerance is the latency at which the time has grown by a fraction. It is nil if no latency does that.
type Tolerance struct {
	Slowdown float64  `json:"slowdown"`
	Latency  *float64 `json:"latency"`
}
