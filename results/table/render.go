package table

import (
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

// The locale, under which µ and ± may count double, must not change a table's layout.
func init() { twwidth.SetEastAsian(false) }

func width(text string) int {
	// Most cells hold only these, and the general measure would be most of the time of a large report.
	if !strings.ContainsFunc(text,
		func(r rune) bool { return (r < ' ' || r > '~') && !strings.ContainsRune("µ±†", r) }) {
		return utf8.RuneCountInString(text)
	}
	return twwidth.Width(text)
}

// render lays out headings and rows that are already escaped. Widths, if given, are those of the columns.
func (t *Table) render(r tw.Renderer, padding tw.Padding, widths []int, headings []string, rows [][]string) string {
	cells := tw.CellConfig{
		// Formatting would turn the heading µs into MS.
		Formatting: tw.CellFormatting{AutoFormat: tw.Off, AutoWrap: tw.WrapNone},
		Padding:    tw.CellPadding{Global: padding},
	}
	for _, column := range t.Columns {
		alignment := tw.AlignLeft
		if column.Right {
			alignment = tw.AlignRight
		}
		cells.Alignment.PerColumn = append(cells.Alignment.PerColumn, alignment)
	}
	config := tablewriter.Config{Header: cells, Row: cells, Behavior: tw.Behavior{TrimSpace: tw.Off, TrimLine: tw.Off}}
	config.Widths.PerColumn = tw.Mapper[int, int]{}
	for i, n := range widths {
		config.Widths.PerColumn[i] = n
	}
	var out strings.Builder
	writer := tablewriter.NewTable(&out, tablewriter.WithRenderer(r), tablewriter.WithConfig(config))
	writer.Header(headings)
	// Rows of strings always convert, and a strings.Builder never fails.
	_ = writer.Bulk(rows)
	_ = writer.Render()
	return out.String()
}
