package formats

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// An Operation is what a table times.
type Operation string

// The operations that Gong can price. A table of any other has the empty Operation.
const (
	PingPong  Operation = "ping-pong"
	Allreduce Operation = "allreduce"
	Allgather Operation = "allgather"
	Broadcast Operation = "broadcast"
)

// A Table is one benchmark's seconds (Y) by bytes (X). A ping-pong's are one way.
type Table struct {
	// Title is the benchmark's name in the file.
	Title     string
	Operation Operation
	// P is the number of ranks, or 0 if the file does not say.
	P      int
	Points []models.Point
}

// Words returns the table's points with their sizes in words.
func (t Table) Words() []models.Point {
	points := make([]models.Point, len(t.Points))
	for i, point := range t.Points {
		points[i] = models.Point{X: point.X / 8, Y: point.Y}
	}
	return points
}

// The bounds of a believable row.
const (
	maxMessageBytes = 1 << 50
	minSeconds      = 1e-12
	maxSeconds      = 1e6
)

// add appends a row to the last table, or warns of it.
func (m *Measurements) add(line int, bytes, seconds float64) {
	if bytes < 0 || bytes > maxMessageBytes || bytes != math.Trunc(bytes) || seconds < minSeconds || seconds > maxSeconds {
		m.skip(line, "is not a size and a positive time")
		return
	}
	table := &m.Tables[len(m.Tables)-1]
	table.Points = append(table.Points, models.Point{X: bytes, Y: seconds})
}

func (m *Measurements) skip(line int, why string) {
	const maxWarnings = 5
	if len(m.Warnings) < maxWarnings {
		m.Warnings = append(m.Warnings, fmt.Sprintf("line %d %s, and is left out", line+1, why))
	} else if len(m.Warnings) == maxWarnings {
		m.Warnings = append(m.Warnings, "further lines are left out too")
	}
}

// withLink fits a machine to all the ping-pong tables together.
func (m *Measurements) withLink() (*Measurements, error) {
	var points []models.Point
	pingPong := false
	for _, table := range m.Tables {
		if table.Operation == PingPong {
			points, pingPong = append(points, table.Words()...), true
		}
	}
	if !pingPong {
		return m, nil
	}
	if sizes := len(fit.Medians(points)); sizes < 2 {
		return nil, usage.Errorf("the %s latency table is cut short: a link needs at least 2 sizes, and it has %d", m.Format, sizes)
	}
	m.Machines = []models.Machine{fit.Link(points)}
	return m, m.Machines[0].Check()
}

// fields splits a row at spaces or semicolons, or at commas if it has neither between its values.
func fields(line string) []string {
	line = strings.ReplaceAll(line, `"`, "")
	cells := strings.FieldsFunc(strings.ReplaceAll(line, ", ", " "), func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	if len(cells) == 1 {
		return strings.FieldsFunc(cells[0], func(r rune) bool { return r == ',' })
	}
	return cells
}

// number parses a finite number with a decimal point or a decimal comma.
func number(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimRight(text, ",."), ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, false
	}
	return value, true
}

// numbers returns the row's leading numbers.
func numbers(cells []string) []float64 {
	var values []float64
	for _, cell := range cells {
		value, ok := number(cell)
		if !ok {
			break
		}
		values = append(values, value)
	}
	return values
}

// decimals counts the digits after the decimal mark. The tools print a fixed number, so fewer betray a cut row.
func decimals(text string) int {
	if mark := strings.IndexAny(text, ".,"); mark >= 0 {
		return len(text) - mark - 1
	}
	return 0
}
