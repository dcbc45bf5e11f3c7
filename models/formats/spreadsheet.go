package formats

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/excerpt"
)

// parseTable finds the row of headings, and the separator with it.
func parseTable(text string, columns Columns) ([]*Timings, error) {
	const maxTitleLines, maxHeadingBytes = 200, 1 << 14
	lines := strings.SplitN(text, "\n", maxTitleLines+1)
	var nearest layout
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		if len(line) > maxHeadingBytes {
			continue
		}
		for _, separator := range ",;\t| " {
			headings := cellsOf(line, separator)
			if separator == ' ' {
				headings = alignedHeadings(line, lines[i+1:])
			}
			found := findLayout(headings, columns)
			if found.problem == nil {
				return found.read(newRowReader(strings.Join(lines[i+1:], "\n"), separator), i+1)
			}
			if found.matched > nearest.matched {
				nearest = found
			}
		}
	}
	if nearest.problem != nil {
		return nil, nearest.problem
	}
	return nil, models.InputErrorf("no row has headings for p and the time: add one such as \"p,n,seconds\", " +
		"or name the columns with --p-column and --time-column")
}

var (
	spaces      = regexp.MustCompile(`[ \t]+`)
	wideSpaces  = regexp.MustCompile(`\s\s+|\t`)
	spacedUnit  = regexp.MustCompile(`\s+([(\[])`)
	commentMark = regexp.MustCompile(`^\s*[#%]+\s`)
)

// alignedHeadings splits the headings of a table that is aligned with spaces, where a heading may have several words
// and the row may be a comment. It takes the split that gives as many headings as the rows have cells.
func alignedHeadings(line string, below []string) []string {
	const sampleRows = 8
	width := 0
	for _, text := range below[:min(len(below), sampleRows)] {
		if cells := cellsOf(text, ' '); slices.ContainsFunc(cells, startsWithDigit) {
			width = max(width, len(cells))
		}
	}
	for _, text := range []string{line, commentMark.ReplaceAllString(line, "")} {
		for _, headings := range [][]string{
			cellsOf(spacedUnit.ReplaceAllString(text, "$1"), ' '), wideSpaces.Split(strings.TrimSpace(text), -1),
		} {
			if len(headings) == width {
				return headings
			}
		}
	}
	if headings := cellsOf(line, ' '); width == 0 || len(headings) < width {
		return headings
	}
	return nil
}

// cellsOf returns nothing for a line that is no row.
func cellsOf(line string, separator rune) []string {
	if separator == ' ' {
		line = strings.TrimSpace(line)
	}
	cells, _ := newRowReader(line, separator).Read()
	return cells
}

func newRowReader(text string, separator rune) *csv.Reader {
	if separator == ' ' {
		text = spaces.ReplaceAllString(text, " ")
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// read reads the rows that follow the headings, which are on the given line. It passes over notes, totals and
// repeated headings.
func (l layout) read(reader *csv.Reader, headingLine int) ([]*Timings, error) {
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, models.InputErrorf("below the headings: %w", err)
		}
		if len(rows) == maxTimings {
			return nil, errTooManyTimings
		}
		line, _ := reader.FieldPos(0)
		first := row{cells: cells}
		if len(rows) > 0 {
			first = rows[0]
		}
		switch r := (row{headingLine + line, cells}); {
		case summaryLabel.MatchString(r.cell(0)) && !summaryLabel.MatchString(first.cell(0)):
		case startsWithDigit(r.cell(l.p)):
			rows = append(rows, r)
		case len(cells) == l.width && startsWithDigit(r.cell(l.time)):
			return nil, models.InputErrorf("line %d has a time, but %s in column %s is no number of ranks",
				r.line, excerpt.Quote(r.cell(l.p)), excerpt.Quote(l.names.P))
		}
	}
	mark, err := decimalMark(rows, l.time, reader.Comma)
	if err != nil {
		return nil, err
	}
	return l.series(rows, mark)
}

// summaryLabel matches the first cell of a spreadsheet's last row.
var summaryLabel = regexp.MustCompile(`(?i)^(grand |sub-?)?(totals?|sum|average|mean):?$`)

func startsWithDigit(cell string) bool {
	cell = strings.TrimLeft(cell, "+-.")
	return cell != "" && cell[0] >= '0' && cell[0] <= '9'
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}
