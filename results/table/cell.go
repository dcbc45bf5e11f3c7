package table

import (
	"math"
	"strconv"
	"strings"
)

// A Cell is text, or a number with the form in which people read it. CSV has the number itself.
type Cell struct {
	Text string
	// Value counts only if Numeric is set. It is NaN for a number that is unknown.
	Value   float64
	Numeric bool
	// Strong marks the best of a row: bold where the format has it, and with a star in plain text.
	Strong bool
}

// Text returns a cell of text.
func Text(text string) Cell { return Cell{Text: text} }

// Unknown returns a missing number: a dash to people, and an empty field in CSV.
func Unknown() Cell { return Cell{Text: "-", Value: math.NaN(), Numeric: true} }

// Number returns a number that is shown as text. A value that is not finite is Unknown.
func Number(value float64, text string) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Unknown()
	}
	return Cell{Text: text, Value: value, Numeric: true}
}

// Optional returns show(*value), or Unknown for nil.
func Optional(value *float64, show func(float64) Cell) Cell {
	if value == nil {
		return Unknown()
	}
	return show(*value)
}

// Seconds shows a time to three figures in the unit that suits it: 812 ns, 1.25 ms, 35.2 s.
func Seconds(seconds float64) Cell {
	size := math.Abs(roundToThree(seconds))
	switch {
	case size == 0 || size >= 1:
		return Number(seconds, Real(seconds).Text+" s")
	case size >= 1e-3:
		return Number(seconds, Real(seconds*1e3).Text+" ms")
	case size >= 1e-6:
		return Number(seconds, Real(seconds*1e6).Text+" µs")
	}
	return Number(seconds, Real(seconds*1e9).Text+" ns")
}

// Rate shows an amount a second to three figures: Rate(4.7e7, "flop/s") is 47.0 Mflop/s.
func Rate(value float64, unit string) Cell {
	prefixes := []string{"", "k", "M", "G", "T", "P"}
	scaled := value
	for len(prefixes) > 1 && math.Abs(roundToThree(scaled)) >= 1000 {
		scaled, prefixes = scaled/1000, prefixes[1:]
	}
	return Number(value, Real(scaled).Text+" "+prefixes[0]+unit)
}

// Count shows a number rounded to a whole one, as 4,032, and from 10⁹ on as 6.55e+09.
func Count[T int | int64 | uint64 | float64](count T) Cell {
	value := float64(count)
	if math.Abs(value) >= 1e9 {
		return Number(value, strconv.FormatFloat(value, 'e', 2, 64))
	}
	text := strconv.FormatInt(int64(math.Round(value)), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return Number(value, text)
}

// Real shows a number to at least three figures: 0.0123, 1.50, 123, 7,861.
func Real(value float64) Cell {
	size := math.Abs(roundToThree(value))
	switch {
	case size == 0 || size >= 100 || math.IsNaN(size):
		return Count(value)
	case size < 1e-3:
		return Number(value, strconv.FormatFloat(value, 'e', 2, 64))
	}
	return Number(value, strconv.FormatFloat(value, 'f', 2-int(math.Floor(math.Log10(size)+1e-9)), 64))
}

// Percent shows a fraction: 0.042 is 4.2%, and 0.42 is 42%.
func Percent(fraction float64) Cell {
	if math.Abs(fraction) < 0.0995 {
		return Number(fraction, strconv.FormatFloat(100*fraction, 'f', 1, 64)+"%")
	}
	return Number(fraction, Count(100*fraction).Text+"%")
}

// SignedPercent shows a fraction as a whole percentage with its sign: +4%, -84%, 0%.
func SignedPercent(fraction float64) Cell {
	text := Count(100*fraction).Text + "%"
	if text != "0%" && !strings.HasPrefix(text, "-") {
		text = "+" + text
	}
	return Number(fraction, text)
}

// roundToThree lets a unit be chosen for the value as it will be shown, so that 999.7 µs becomes 1.00 ms.
func roundToThree(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)
	return rounded
}
