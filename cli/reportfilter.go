package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/machineflags"
	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
)

// A cellFilter has a flag for each of a cell's settings. A cell passes if it has one of each given flag's values.
type cellFilter struct {
	choices map[string]*[]choice
}

// A choice is a value as results.Cell.Value writes it. One of n may be for a single kernel.
type choice struct{ kernel, value string }

func (f *cellFilter) register(command *cobra.Command) {
	f.choices = map[string]*[]choice{}
	for _, setting := range results.Settings() {
		f.choices[setting] = new([]choice)
		flag := &pflag.Flag{Name: setting, Usage: "keep the cells with one of these `values` of " + setting,
			Value: listOf(f.choices[setting], func(text string) (choice, error) { return parseChoice(setting, text) })}
		if setting == "congestion" {
			flag.NoOptDefVal = "true"
		}
		command.Flags().AddFlag(flag)
	}
}

// parseChoice reads a value as gong bench does. The word none stands for a setting that a cell lacks.
func parseChoice(setting, text string) (c choice, err error) {
	if c.value, err = parseName(text); err != nil || slices.Contains([]string{"none", "false"}, c.value) ||
		c.value == "0" && setting != "seed" {
		return choice{}, err
	}
	switch setting {
	case "p", "block", "batch":
		c.value, err = asText(parseCount(text))
	case "seed":
		c.value, err = asText(parseSeed(text))
	case "grid":
		c.value, err = asText(parseGrid(text))
	case "n":
		var s size
		s, err = parseSize(text)
		c = choice{s.kernel, fmt.Sprint(s.n)}
	case "delay":
		var delay machineflags.Time
		delay, err = machineflags.ParseTime(text)
		c.value = fmt.Sprint(delay.Value)
	case "pace":
		c.value, err = asText(strconv.ParseFloat(text, 64))
	}
	return c, err
}

func asText[T any](value T, err error) (string, error) { return fmt.Sprint(value), err }

// String returns the flags that were given.
func (f *cellFilter) String() string {
	var flags []string
	for _, setting := range results.Settings() {
		var values []string
		for _, c := range *f.choices[setting] {
			values = append(values, c.String())
		}
		if values != nil {
			flags = append(flags, "--"+setting+" "+strings.Join(values, ","))
		}
	}
	return strings.Join(flags, " ")
}

// apply drops the cells that do not pass. It refuses a value that no cell has, and a filter that leaves nothing.
func (f *cellFilter) apply(summaries []results.Summary) error {
	if f.String() == "" {
		return nil
	}
	var all []results.Result
	for _, s := range summaries {
		all = append(all, s.Cells...)
	}
	for _, setting := range results.Settings() {
		for _, c := range *f.choices[setting] {
			if !slices.ContainsFunc(all, func(r results.Result) bool { return c.matches(r.Cell, setting) }) {
				return usage.Errorf("no cell has %s %s: the results have %s", setting, c, valuesOf(all, setting))
			}
		}
	}
	kept := 0
	for i := range summaries {
		summaries[i].Keep(f.String(), func(r results.Result) bool { return f.passes(r.Cell) })
		kept += len(summaries[i].Cells)
	}
	if kept == 0 {
		return usage.Errorf("no cell passes all the filters together: leave one out")
	}
	return nil
}

func (f *cellFilter) passes(cell results.Cell) bool {
	for setting, choices := range f.choices {
		applies := slices.ContainsFunc(*choices, func(c choice) bool { return c.appliesTo(cell) })
		if applies && !slices.ContainsFunc(*choices, func(c choice) bool { return c.matches(cell, setting) }) {
			return false
		}
	}
	return true
}

func (c choice) appliesTo(cell results.Cell) bool {
	return c.kernel == "" || strings.EqualFold(c.kernel, cell.Kernel)
}

func (c choice) matches(cell results.Cell, setting string) bool {
	return c.appliesTo(cell) && strings.EqualFold(c.value, cell.Value(setting))
}

func (c choice) String() string {
	switch {
	case c.value == "":
		return "none"
	case c.kernel != "":
		return c.kernel + "=" + c.value
	}
	return c.value
}

func valuesOf(cells []results.Result, setting string) string {
	var values []string
	for _, group := range results.GroupBy(cells, func(r results.Result) string { return r.Value(setting) }) {
		values = append(values, choice{value: group[0].Value(setting)}.String())
	}
	return strings.Join(values, ", ")
}
