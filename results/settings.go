package results

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/results/table"
)

// settingFields finds each setting of a Cell by its JSON name, so that a new field shows in every table and filter.
var settingNames, settingFields = func() ([]string, map[string][]int) {
	names, fields := []string{"kernel", "variant", "runner", "transport", "p", "n"}, map[string][]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Cell]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			if fields[name] = field.Index; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, fields
}()

// Settings returns the names of a cell's settings, in the order in which tables show them.
func Settings() []string { return slices.Clone(settingNames) }

func (c *Cell) field(setting string) reflect.Value {
	return reflect.ValueOf(c).Elem().FieldByIndex(settingFields[setting])
}

// Value returns one of the Settings exactly, as it is typed after its flag. It is empty if the cell has no such
// setting.
func (c Cell) Value(setting string) string {
	field := c.field(setting)
	if field.IsZero() && setting != "seed" {
		return ""
	}
	return fmt.Sprint(field.Interface())
}

// Show returns one of the Settings for a table.
func (c Cell) Show(setting string) table.Cell {
	field, value := c.field(setting), c.Value(setting)
	switch {
	case value == "":
		return table.Text("")
	case field.Kind() == reflect.Bool:
		return table.Text("yes")
	case field.CanInt():
		return table.Count(field.Int())
	case setting == "delay" && !c.Simulated():
		return table.Seconds(c.Delay)
	case field.CanFloat():
		return table.Number(field.Float(), strconv.FormatFloat(field.Float(), 'g', -1, 64))
	}
	return table.Text(value)
}

// Only returns the cell with just the named settings: a key by which to group cells.
func (c Cell) Only(settings ...string) Cell {
	var only Cell
	for _, setting := range settings {
		only.field(setting).Set(c.field(setting))
	}
	return only
}

// Simulated reports whether the cell ran in virtual time.
func (c Cell) Simulated() bool { return c.Transport == "sim" }

// Describe lists the named settings that the cell has, as in "lu, two-phase, bsp, tcp, p = 4". It omits the default
// seed.
func (c Cell) Describe(settings ...string) string {
	var parts []string
	for _, setting := range settings {
		switch text := c.Show(setting).Text; {
		case text == "" || setting == "seed" && c.Seed == 1:
		case slices.Contains([]string{"kernel", "variant", "runner", "transport", "topology"}, setting):
			parts = append(parts, text)
		case setting == "p" || setting == "n":
			parts = append(parts, setting+" = "+text)
		case c.field(setting).Kind() == reflect.Bool:
			parts = append(parts, setting)
		default:
			parts = append(parts, setting+" "+text)
		}
	}
	return strings.Join(parts, ", ")
}

// String lists all the cell's settings.
func (c Cell) String() string { return c.Describe(settingNames...) }
