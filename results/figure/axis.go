package figure

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/gongbench/gong/results/table"
)

// An axis says how one direction of a chart is scaled and labelled.
type axis struct {
	label string
	log   bool
	// show writes a tick's value.
	show func(float64) string
	// ticks, if set, are the only values marked.
	ticks []float64
	// reach are values that the axis covers besides the data.
	reach []float64
}

func timeAxis(label string, abstract bool) axis {
	if abstract {
		return axis{label: label + " (abstract units, log scale)", log: true, show: plainNumber}
	}
	return axis{label: label + " (log scale)", log: true, show: roundTime}
}

// roundTime writes a tick's time with no needless zeros: 2 µs, 10 ms.
func roundTime(seconds float64) string {
	for _, unit := range []struct {
		size float64
		name string
	}{{1, " s"}, {1e-3, " ms"}, {1e-6, " µs"}} {
		if seconds >= 0.999*unit.size {
			return plainNumber(seconds/unit.size) + unit.name
		}
	}
	return plainNumber(seconds*1e9) + " ns"
}

func plainNumber(value float64) string {
	if value >= 1000 {
		return table.Count(value).Text
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// apply sets a plot's axis to cover the values, with a margin for the marks.
func (a axis) apply(to *plot.Axis, values []float64) {
	values = slices.Concat(values, a.reach)
	low, high := slices.Min(values), slices.Max(values)
	if a.log {
		to.Scale = plot.LogScale{}
		margin := max(1.15, math.Pow(high/low, 0.04))
		to.Min, to.Max = low/margin, high*margin
	} else {
		to.Min, to.Max = low, high+0.05*(high-low)
	}
	to.Tick.Label.Font, to.Tick.Length, to.Tick.Marker = typeface(7), 3, plot.TickerFunc(a.marks)
	to.Padding = 0
}

func (a axis) marks(low, high float64) (ticks []plot.Tick) {
	values := a.ticks
	switch {
	case values != nil:
	case a.log:
		values = logTicks(low, high)
	default:
		values = linearTicks(low, high)
	}
	for _, value := range values {
		ticks = append(ticks, plot.Tick{Value: value, Label: a.show(value)})
	}
	return ticks
}

const mostTicks = 7

// logTicks returns the finest round values that are few enough to read.
func logTicks(low, high float64) []float64 {
	within := func(stride int, mantissas ...float64) (ticks []float64) {
		for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
			for _, mantissa := range mantissas {
				if tick := mantissa * math.Pow10(exponent); exponent%stride == 0 && tick >= low && tick <= high {
					ticks = append(ticks, tick)
				}
			}
		}
		return ticks
	}
	if high/low < 3 {
		return linearTicks(low, high)
	}
	ticks := within(1, 1, 1.5, 2, 3, 5, 7)
	if len(ticks) > mostTicks {
		ticks = within(1, 1, 2, 5)
	}
	for stride := 1; len(ticks) > mostTicks; stride++ {
		ticks = within(stride, 1)
	}
	return ticks
}

// linearTicks returns the multiples of the finest round step that are few enough to read.
func linearTicks(low, high float64) (ticks []float64) {
	step := math.Pow10(int(math.Floor(math.Log10(high-low))) - 1)
	for _, factor := range []float64{2, 2.5, 2, 2} {
		if (high-low)/step > mostTicks-1 {
			step *= factor
		}
	}
	for i := math.Ceil(low / step); i*step <= high && len(ticks) < mostTicks; i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}
