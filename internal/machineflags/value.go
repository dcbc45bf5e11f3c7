package machineflags

import (
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
)

// maxValue bounds every time and rate, so that no cost overflows.
const maxValue = 1e18

// A Time is the value of a flag such as --delay: bare, in units in which one operation costs 1, or with a unit.
type Time struct {
	// Value is in seconds if Real is set.
	Value float64
	Real  bool
	// Given tells a time of 0 from an absent flag.
	Given bool
}

// ParseTime parses a time such as 10, 50us or 1.5ms.
func ParseTime(text string) (Time, error) {
	digits, perSecond := strings.TrimSpace(text), 0.0
	for _, unit := range []struct {
		suffix    string
		perSecond float64
	}{{"ps", 1e12}, {"ns", 1e9}, {"us", 1e6}, {"µs", 1e6}, {"μs", 1e6}, {"ms", 1e3}, {"s", 1}} {
		if before, found := strings.CutSuffix(digits, unit.suffix); found {
			digits, perSecond = strings.TrimSpace(before), unit.perSecond
			break
		}
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(value >= 0 && value <= maxValue) {
		return Time{}, usage.Errorf("%q is not a time: give a number from 0 to %g, bare or with a unit (ns, us, ms, s)", text, maxValue)
	}
	return Time{Value: value / max(1, perSecond), Real: perSecond > 0, Given: true}, nil
}

// Set implements pflag.Value.
func (t *Time) Set(text string) (err error) {
	*t, err = ParseTime(text)
	return err
}

// Type implements pflag.Value.
func (t *Time) Type() string { return "time" }

// String implements pflag.Value.
func (t *Time) String() string {
	switch {
	case !t.Given:
		return ""
	case t.Real:
		return strconv.FormatFloat(t.Value, 'g', -1, 64) + "s"
	}
	return strconv.FormatFloat(t.Value, 'g', -1, 64)
}

// A positive is a flag's number above 0. It is 0 if the flag is absent.
type positive[T int | float64] struct{ value *T }

func (p positive[T]) Type() string { return "number" }

func (p positive[T]) String() string {
	if *p.value == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*p.value), 'g', -1, 64)
}

func (p positive[T]) Set(text string) error {
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || !(value >= 1/maxValue && value <= maxValue):
		return usage.Errorf("%q is not a positive number up to %g", text, maxValue)
	case float64(T(value)) != value:
		return usage.Errorf("%q is not a whole number", text)
	}
	*p.value = T(value)
	return nil
}
