package formats

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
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
	if err != nil {
		if other, otherErr := Read(strings.NewReader(text)); otherErr == nil {
			return nil, usage.Errorf("this is %s output, not a table of timings: give it to --machine or --validate", other.Format)
		}
	}
	return timings, err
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

// read reads the rows that follow the headings, which are on the given line.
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
		// A title, a note, a total or the headings again.
		if r := (row{headingLine + line, cells}); startsWithDigit(r.cell(l.p)) {
			rows = append(rows, r)
		}
	}
}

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

func (l layout) timings(rows []row, separator rune) (*Timings, error) {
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

var (
	// grouped matches a whole number with a mark between its thousands, which may instead be a decimal mark.
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}([., '’\x{202f}]\d{3})+$`)
	groupings = strings.NewReplacer(".", "", ",", "", " ", "", "'", "", "’", "", "\u202f", "")
)

func count(cell, column string) (int, error) {
	digits := cell
	if grouped.MatchString(cell) {
		digits = groupings.Replace(cell)
	}
	value, ok := number(digits)
	if !ok || value < 1 || value > 1e15 || value != math.Trunc(value) {
		return 0, fmt.Errorf("%q in column %q is not a positive whole number", cell, column)
	}
	return int(value), nil
}

// decimalMark decides between a point and a comma from the first time that can be read only one way.
func decimalMark(rows []row, column int, separator rune) (string, error) {
	var doubt error
	for _, r := range rows {
		match := timeCell.FindStringSubmatch(r.cell(column))
		if match == nil {
			continue
		}
		digits := match[1]
		last := strings.LastIndexAny(digits, ".,")
		if last < 0 {
			continue
		}
		switch mark := digits[last : last+1]; {
		case strings.Count(digits, mark) > 1:
			return map[string]string{".": ",", ",": "."}[mark], nil
		case !grouped.MatchString(digits) || strings.ContainsAny(digits[:last], "., '"):
			return mark, nil
		case doubt == nil && (mark == "," || separator == ';'):
			doubt = usage.Errorf("line %d: in %q, %q may mark decimals or thousands: save the times with no mark between "+
				"thousands, and with other than three decimals", r.line, digits, mark)
		}
	}
	return ".", doubt
}

func decimal(digits, mark string) (float64, bool) {
	whole, fraction, _ := strings.Cut(digits, mark)
	if grouped.MatchString(whole) {
		whole = groupings.Replace(whole)
	}
	if fraction != "" {
		whole += "." + fraction
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}
