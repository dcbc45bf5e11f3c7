package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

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
	// tight leaves no margin, for a chart that is filled to its edges.
	tight bool
}

func timeAxis(label string, abstract bool) axis {
	if abstract {
		return axis{label: label + " (abstract units, log scale)", log: true, show: plainNumber}
	}
	return axis{label: label + " (log scale)", log: true, show: roundTime}
}

// sweptAxis is logarithmic if the values are spaced more nearly by equal factors than by equal steps.
func sweptAxis(label string, values []float64, show func(float64) string) axis {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	a := axis{label: label, show: show}
	low, middle, high := values[0], values[(len(values)-1)/2], values[len(values)-1]
	if low > 0 && high >= 4*low && middle < low+0.3*(high-low) {
		a.label, a.log = label+" (log scale)", true
	}
	if a.log && len(values) <= 4*mostTicks {
		stride := (len(values) + mostTicks - 1) / mostTicks
		for i := 0; i < len(values); i += stride {
			if last := len(a.ticks) - 1; last < 0 || values[i]/a.ticks[last] > math.Pow(high/low, 1.0/(mostTicks+1)) {
				a.ticks = append(a.ticks, values[i])
			}
		}
	}
	return a
}

// rowAxis has a row for each name, with the first on top. Row i lies at len(names) − i.
func rowAxis(names []string) axis {
	a := axis{reach: []float64{0.5, float64(len(names)) + 0.4}}
	a.show = func(row float64) string { return shortened(names[len(names)-int(row)], 26) }
	for i := range names {
		a.ticks = append(a.ticks, float64(i+1))
	}
	return a
}

// shortened keeps both ends of a long name, since either may be what tells it from the next.
func shortened(name string, most int) string {
	runes := []rune(table.OneLine(name))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2+1:])
}

// roundTime writes a tick's time with no needless zeros: 2 µs, 10 ms.
func roundTime(seconds float64) string {
	if seconds == 0 {
		return "0"
	}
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

func percentage(fraction float64) string { return plainNumber(100*fraction) + "%" }

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

func plainNumber(value float64) string {
	if value >= 1e7 || value > 0 && value < 1e-4 {
		return shortExponent.Replace(strconv.FormatFloat(value, 'g', 3, 64))
	}
	if value >= 1000 {
		return table.Count(value).Text
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// apply sets a plot's axis to cover the values, with a margin for the marks.
func (a axis) apply(to *plot.Axis, values []float64) {
	values = slices.Concat(values, a.reach)
	low, high := slices.Min(values), slices.Max(values)
	if to.Min, to.Max = low, high; a.log {
		to.Scale = plot.LogScale{}
	}
	switch {
	case a.tight && low < high:
	case a.log:
		margin := max(1.15, math.Pow(high/low, 0.04))
		to.Min, to.Max = low/margin, high*margin
	case low == high:
		to.Max = high + max(1, high)
	default:
		to.Max = high + 0.05*(high-low)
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
		ticks = append(ticks, plot.Tick{Value: value, Label: table.OneLine(a.show(value))})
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
