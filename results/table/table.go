// Package table holds one table value and writes it as text, CSV, Markdown or LaTeX.
// Whatever a title, a note or a cell holds stays text in every format.
package table

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/gongbench/gong/internal/usage"
)

// A Table is rows of cells under named columns.
type Table struct {
	Title   string
	Columns []Column
	// Rows may be shorter than Columns; the missing cells are empty.
	Rows [][]Cell
	// Notes follow the table, in every format but CSV.
	Notes []string
}

// A Column heads one cell of each row.
type Column struct {
	Name string
	// Group is a heading shared by neighbouring columns.
	Group string
	// Right aligns the cells on the right, as numbers are.
	Right bool
}

// Left returns columns for text.
func Left(names ...string) []Column { return columns(names, false) }

// Right returns columns for numbers.
func Right(names ...string) []Column { return columns(names, true) }

func columns(names []string, right bool) []Column {
	list := make([]Column, len(names))
	for i, name := range names {
		list[i] = Column{Name: name, Right: right}
	}
	return list
}

// Grouped returns the columns under a shared heading.
func Grouped(group string, columns []Column) []Column {
	grouped := slices.Clone(columns)
	for i := range grouped {
		grouped[i].Group = group
	}
	return grouped
}

// Heading returns the column's group and name as one line.
func (c Column) Heading() string { return strings.TrimSpace(c.Group + " " + c.Name) }

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// lines returns the column headings and the rows, each with one escaped string for every column.
func (t *Table) lines(escape func(string) string, show func(Cell) string) (headings []string, rows [][]string) {
	for _, column := range t.Columns {
		headings = append(headings, escape(column.Heading()))
	}
	for _, cells := range t.Rows {
		row := make([]string, len(t.Columns))
		for i, cell := range cells[:min(len(cells), len(row))] {
			row[i] = show(cell)
		}
		rows = append(rows, row)
	}
	return headings, rows
}

// A Span is a run of neighbouring columns with the same group, which may be empty.
type Span struct {
	Group        string
	First, Count int
}

// Spans returns the runs of columns from left to right, or nil if no column has a group.
func (t *Table) Spans() []Span {
	if !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Group != "" }) {
		return nil
	}
	var spans []Span
	for i, column := range t.Columns {
		if i == 0 || column.Group != t.Columns[i-1].Group {
			spans = append(spans, Span{Group: column.Group, First: i})
		}
		spans[len(spans)-1].Count++
	}
	return spans
}

// A Format is a way to write tables.
type Format string

// The formats.
const (
	Plain    Format = "text"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
)

// Write writes the tables in order, with an empty line between them.
func Write(w io.Writer, format Format, tables ...Table) error {
	write, known := map[Format]func(*Table, *bufio.Writer){
		Plain: (*Table).plain, CSV: (*Table).csv, Markdown: (*Table).markdown, LaTeX: (*Table).latex,
	}[format]
	if !known {
		return usage.Errorf("tables have no format %q: choose from text, csv, markdown, latex", format)
	}
	// A bufio.Writer keeps its first error for Flush.
	buffer := bufio.NewWriter(w)
	for i := range tables {
		if i > 0 {
			_ = buffer.WriteByte('\n')
		}
		write(&tables[i], buffer)
	}
	return buffer.Flush()
}

// OneLine replaces line breaks, and the characters that could steer a terminal, by spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}
