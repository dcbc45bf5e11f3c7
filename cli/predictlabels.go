package cli

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// kernelSettings are the axes that a kernel's settled params show, whether or not they were swept.
var kernelSettings = []string{"grid", "block", "batch", "seed"}

// identityColumns has everything that tells one of the points from another.
func (p *predictor) identityColumns(points []predict.Point) []predictColumn {
	var columns []predictColumn
	hasKernels := slices.ContainsFunc(points, func(r predict.Point) bool { return r.Params != nil })
	switch first := points[0]; {
	case hasKernels:
		columns = kernelColumns()
		if points[len(points)-1].Formula != "" {
			columns = append(columns, axisColumn("formula"))
		}
	case first.Formula != "":
		columns = []predictColumn{axisColumn("formula"), axisColumn("p"), axisColumn("n")}
	case first.Message != nil && slices.Contains(p.grid.Axes, "p"):
		columns = []predictColumn{axisColumn("p")}
	case first.Message == nil:
		columns = []predictColumn{axisColumn("subject"), axisColumn("p"), axisColumn("n")}
	}
	for _, axis := range p.grid.Axes {
		shown := slices.Contains([]string{"subject", "p", "n"}, axis) || points[0].Message != nil && axis == "words"
		if !shown && (!hasKernels || !slices.Contains(kernelSettings, axis)) {
			columns = append(columns, axisColumn(axis))
		}
	}
	return columns
}

func kernelColumns() []predictColumn {
	setting := func(name string, of func(*kernels.Params) int) predictColumn {
		return predictColumn{name, func(r *predict.Point) table.Cell {
			if r.Params == nil || of(r.Params) == 0 {
				return table.Unknown()
			}
			return table.Count(of(r.Params))
		}}
	}
	return []predictColumn{
		axisColumn("kernel"), axisColumn("variant"), axisColumn("runner"), axisColumn("p"), axisColumn("n"),
		{"grid", func(r *predict.Point) table.Cell {
			if r.Params == nil || r.Grid == (kernels.Grid{}) {
				return table.Text("")
			}
			return table.Text(r.Grid.String())
		}},
		setting("block", func(c *kernels.Params) int { return c.Block }),
		setting("batch", func(c *kernels.Params) int { return c.Batch }),
		{"seed", func(r *predict.Point) table.Cell {
			if r.Params == nil {
				return table.Unknown()
			}
			return table.Count(r.Seed)
		}},
		{"method", func(r *predict.Point) table.Cell { return table.Text(r.Method) }},
	}
}

// isSetting tells the columns that only some kernels have from those that name a row.
func (c predictColumn) isSetting() bool {
	return slices.Contains(kernelSettings, c.name) || c.name == "runner" || c.name == "method"
}

// labelColumns saves width. What all rows share goes to the title, and a setting goes to a note if the rows of each
// kernel share it. The rest are columns.
func (p *predictor) labelColumns(points []predict.Point) (shared string, columns []predictColumn, notes []string) {
	var parts, families []string
	settings := map[string][]string{}
	for _, column := range p.identityColumns(points) {
		byFamily, first := map[string]string{}, column.cell(&points[0]).Text
		differs, differsInFamily := false, false
		for i := 0; i < len(points) && !differsInFamily; i++ {
			text, family := column.cell(&points[i]).Text, points[i].Family
			if _, seen := byFamily[family]; !seen {
				byFamily[family], families = text, appendNew(families, family)
			}
			differs, differsInFamily = differs || text != first, text != byFamily[family]
		}
		switch {
		case !differs:
			parts = append(parts, phrase(column.name, first)...)
		case differsInFamily || !column.isSetting():
			columns = append(columns, column)
		default:
			for family, text := range byFamily {
				settings[family] = append(settings[family], phrase(column.name, text)...)
			}
		}
	}
	for _, family := range families {
		if len(settings[family]) > 0 {
			notes = append(notes, family+": "+strings.Join(settings[family], ", "))
		}
	}
	if notes != nil {
		notes = []string{strings.Join(notes, "; ") + "."}
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), ", on ", " on "), columns, notes
}

// nameOf words one point in full.
func (p *predictor) nameOf(point *predict.Point) string {
	name, _, _ := p.labelColumns([]predict.Point{*point})
	if m := point.Message; m != nil {
		return strings.TrimSuffix("a message of "+table.Count(m.Words).Text+" words, "+name, ", ")
	}
	return name
}

// phrase words a column's value for a title, or returns nothing if it goes without saying.
func phrase(column, value string) []string {
	switch {
	case value == "" || value == "-" || column == "method" && value == "formula" ||
		column == "variant" && value == "default" || column == "seed" && value == "1" ||
		column == "what-if" && value == predict.Unchanged:
		return nil
	case slices.Contains([]string{"kernel", "variant", "formula", "subject", "topology"}, column):
		return []string{value}
	case column == "runner" || column == "machine":
		return []string{"on " + value}
	case column == "method":
		return []string{"by " + value}
	case column == "what-if":
		return []string{"if " + value}
	case slices.Contains(kernelSettings, column):
		return []string{column + " " + value}
	}
	return []string{column + " = " + value}
}

// wordsFor words coordinates for a sentence.
func wordsFor(where predict.Coordinates) (words []string) {
	for _, at := range where {
		words = append(words, phrase(at.Axis, coordinateCell(at).Text)...)
	}
	return words
}
