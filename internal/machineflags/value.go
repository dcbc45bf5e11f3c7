package machineflags

import (
	"strconv"

	"github.com/gongbench/gong/internal/listflag"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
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
	digits, perSecond := listflag.CutUnit(text)
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(value >= 0 && value <= maxValue) {
		return Time{}, usage.Errorf("%s is not a time: give a number from 0 to %g, bare or with a unit (ns, us, ms, s)",
			excerpt.Quote(text), maxValue)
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
		return usage.Errorf("%s is not a positive number up to %g", excerpt.Quote(text), maxValue)
	case float64(T(value)) != value:
		return usage.Errorf("%s is not a whole number", excerpt.Quote(text))
	}
	*p.value = T(value)
	return nil
}

// A once is a flag's name or path, which a second value may not replace in silence.
type once struct{ value *string }

func (o once) Type() string   { return "string" }
func (o once) String() string { return *o.value }

func (o once) Set(text string) error {
	if *o.value != "" && *o.value != text {
		return usage.Errorf("it is given twice, and takes one value here")
	}
	*o.value = text
	return nil
}
