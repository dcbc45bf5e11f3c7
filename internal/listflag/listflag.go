// Package listflag reads flags that take a comma list, in which any number may be a range such as 1..1024:x2.
package listflag

import (
	"math"
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
)

// MaxValues is the most values that one flag takes.
const MaxValues = 1_000_000

// A Value is a pflag.Value that appends to a list. The flag may be repeated.
type Value[T comparable] struct {
	values *[]T
	parse  func(string) (T, error)
	given  []string
}

// Of returns a flag that reads each item, and each member of a range, with parse.
func Of[T comparable](values *[]T, parse func(string) (T, error)) *Value[T] {
	return &Value[T]{values: values, parse: parse}
}

// Type implements pflag.Value.
func (v *Value[T]) Type() string { return "list" }

// String returns the list as it was typed.
func (v *Value[T]) String() string { return strings.Join(v.given, ",") }

// Set implements pflag.Value.
func (v *Value[T]) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		if err := v.add(strings.TrimSpace(item)); err != nil {
			return err
		}
		if len(*v.values) > MaxValues {
			return usage.Errorf("the list has more than the limit of 1,000,000 values")
		}
		v.given = append(v.given, item)
	}
	return nil
}

func (v *Value[T]) add(item string) error {
	if !isRange(item) {
		value, err := v.parse(item)
		if err == nil {
			*v.values = append(*v.values, value)
		}
		return err
	}
	r, err := parseRange(item)
	if err != nil {
		return err
	}
	for i := range r.count {
		value, err := v.parse(r.text(r.member(i)))
		if err != nil && r.geometric && i > 0 {
			// A factor such as 1.5 leaves the whole numbers, to which a count is rounded back.
			value, err = v.parse(r.text(math.Round(r.member(i))))
		}
		if err != nil {
			return err
		}
		if i == 0 || value != (*v.values)[len(*v.values)-1] {
			*v.values = append(*v.values, value)
		}
	}
	return nil
}

// Number reads a finite number.
func Number(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, usage.Errorf("%.40q is not a number", text)
	}
	return value, nil
}

// CutUnit splits a time such as 50us into its digits and the units in a second, which are 0 if it has no unit.
func CutUnit(text string) (digits string, perSecond float64) {
	text = strings.TrimSpace(text)
	for _, unit := range []struct {
		suffix    string
		perSecond float64
	}{{"ps", 1e12}, {"ns", 1e9}, {"us", 1e6}, {"µs", 1e6}, {"μs", 1e6}, {"ms", 1e3}, {"s", 1}} {
		if before, found := strings.CutSuffix(text, unit.suffix); found {
			return strings.TrimSpace(before), unit.perSecond
		}
	}
	return text, 0
}
