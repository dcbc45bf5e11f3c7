package formats

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/gongbench/gong/internal/usage"
)

// maxTimings is the most rows that a table of timings may have.
const maxTimings = 100_000

// Timings is a table of a program's measured times.
type Timings struct {
	// Columns names those that were used. Its Unit is empty if neither the caller nor the file gave one.
	Columns Columns
	Rows    []Timing
	// Warnings names the rows that were left out.
	Warnings []string
}

// A Timing is one run. N, Grid and Block are zero where the table lacks them.
type Timing struct {
	P, N  int
	Grid  string
	Block int
	// Time is in seconds if the unit is known, and otherwise as the file has it.
	Time float64
}

// ReadTimings reads a table with columns for p, the time and perhaps n, as people save it. It finds by their headings
// the columns that the caller does not name.
func ReadTimings(r io.Reader, columns Columns) (*Timings, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	timings, err := parseTimings(text, columns)
	if err == nil {
		return timings, nil
	}
	other, otherErr := Read(strings.NewReader(text))
	switch {
	case otherErr == nil:
		return nil, usage.Errorf("this is %s output, not a table of timings: give it to --machine or --validate", other.Format)
	case isJSON(text):
		return nil, usage.Errorf("this is JSON, not a table of timings: for a result file, save one with gong report --format csv")
	case isGOAL(text) && strings.Contains(text, "{"): // without a block, num_ranks is a heading
		return nil, usage.Errorf("this is a GOAL schedule, not a table of timings: give it to --goal")
	}
	return nil, err
}

func parseTimings(text string, columns Columns) (*Timings, error) {
	if _, known := timeUnit(columns.Unit); columns.Unit != "" && !known {
		return nil, usage.Errorf("unknown unit %q: choose from ns, us, ms, s, min, h", columns.Unit)
	}
	const maxTitleLines = 200
	lines := strings.SplitN(text, "\n", maxTitleLines+1)
	var nearest layout
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		for _, separator := range ",;\t| " {
			headings, err := newRowReader(line, separator).Read()
			if err != nil {
				continue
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
	return nil, usage.Errorf("no row has headings for p and the time: add one such as \"p,n,seconds\", " +
		"or name the columns with --p-column and --time-column")
}

var spaces = regexp.MustCompile(`[ \t]+`)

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
func (l layout) read(reader *csv.Reader, headingLine int) (*Timings, error) {
	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return l.timings(rows, reader.Comma)
		}
		if err != nil {
			return nil, usage.Errorf("below the headings: %w", err)
		}
		if len(rows) == maxTimings {
			return nil, usage.Errorf("the table has more than the limit of %d rows", maxTimings)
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
			return nil, usage.Errorf("line %d has a time, but %q in column %q is no number of ranks", r.line, r.cell(l.p), l.names.P)
		}
	}
}

// summaryLabel matches the first cell of a spreadsheet's last row.
var summaryLabel = regexp.MustCompile(`(?i)^(grand |sub-?)?(totals?|sum|average|mean):?$`)

func startsWithDigit(cell string) bool {
	cell = strings.TrimLeft(cell, "+-")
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

// oneProgram refuses rows of different programs, which would otherwise count as repeats of one.
func (l layout) oneProgram(rows []row) error {
	for _, c := range l.programs {
		first := ""
		for _, r := range rows {
			name := r.cell(c.index)
			if first = cmp.Or(first, name); name != "" && !strings.EqualFold(name, first) {
				return usage.Errorf("line %d: column %q has both %.40q and %.40q: keep the rows of one program", r.line, c.heading, first, name)
			}
		}
	}
	return nil
}

func (l layout) timings(rows []row, separator rune) (*Timings, error) {
	if err := l.oneProgram(rows); err != nil {
		return nil, err
	}
	mark, err := decimalMark(rows, l.time, separator)
	if err != nil {
		return nil, err
	}
	timings := &Timings{Columns: l.names}
	blanks, withUnit := 0, 0
	for _, r := range rows {
		if isBlank(r.cell(l.time)) {
			blanks++
			continue
		}
		timing, unit, err := l.timing(r, mark)
		if err != nil {
			return nil, usage.Errorf("line %d: %w", r.line, err)
		}
		if unit != "" {
			timings.Columns.Unit = unit
			withUnit++
		}
		timings.Rows = append(timings.Rows, timing)
	}
	switch {
	case len(timings.Rows) == 0:
		return nil, usage.Errorf("the table has no row with a time in column %q", l.names.Time)
	case withUnit > 0 && withUnit < len(timings.Rows):
		return nil, usage.Errorf("only some of the times have a unit: give the others' with --unit")
	case blanks > 0:
		timings.Warnings = []string{fmt.Sprintf("rows with no time are left out: %d", blanks)}
	}
	return timings, nil
}

func isBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none":
		return true
	}
	return false
}

var timeCell = regexp.MustCompile(`^(.*[\d.,])\s*(\pL*)$`)

func (l layout) timing(r row, mark string) (timing Timing, unit string, err error) {
	if extra := strings.TrimSpace(strings.Join(r.cells[min(l.width, len(r.cells)):], "")); extra != "" {
		return timing, "", fmt.Errorf("there are more cells than headings (%q): put quotes round a number that has a comma", extra)
	}
	if timing.P, err = count(r.cell(l.p), l.names.P); err != nil {
		return timing, "", err
	}
	if l.n >= 0 {
		if timing.N, err = count(r.cell(l.n), l.names.N); err != nil {
			return timing, "", err
		}
	}
	if block := r.cell(l.block); !isBlank(block) {
		if timing.Block, err = count(block, "block"); err != nil {
			return timing, "", err
		}
	}
	if grid := r.cell(l.grid); !isBlank(grid) {
		timing.Grid = grid
	}
	bad := fmt.Errorf("the time %q is not a positive number", r.cell(l.time))
	match := timeCell.FindStringSubmatch(r.cell(l.time))
	if match == nil {
		return timing, "", bad
	}
	unit = l.names.Unit
	if _, known := timeUnit(r.cell(l.unit)); known && unit == "" {
		unit = r.cell(l.unit)
	}
	if match[2] != "" {
		unit = match[2]
	}
	scale, known := timeUnit(unit)
	value, ok := decimal(match[1], mark)
	if timing.Time = value * scale; !ok || unit != "" && !known || timing.Time < minSeconds || timing.Time > 1/minSeconds {
		return timing, "", bad
	}
	return timing, unit, nil
}
