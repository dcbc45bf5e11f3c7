package formats

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/gongbench/gong/models"
)

// An Operation is what a table times.
type Operation string

// The operations that Gong can price. A table of any other has the empty Operation.
const (
	PingPong  Operation = "ping-pong"
	Allreduce Operation = "allreduce"
	Allgather Operation = "allgather"
	Broadcast Operation = "broadcast"
	Reduce    Operation = "reduce"
	Alltoall  Operation = "alltoall"
	Gather    Operation = "gather"
	Scatter   Operation = "scatter"
	// Barrier's table has one row, of 0 bytes.
	Barrier Operation = "barrier"
)

// operationNamed knows the names that OSU and IMB use.
func operationNamed(name string) Operation {
	return map[string]Operation{
		"pingpong": PingPong, "allreduce": Allreduce, "allgather": Allgather, "reduce": Reduce,
		"bcast": Broadcast, "broadcast": Broadcast, "alltoall": Alltoall, "all-to-allpersonalizedexchange": Alltoall,
		"gather": Gather, "scatter": Scatter, "barrier": Barrier,
	}[strings.ToLower(name)]
}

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

func (m *Measurements) last() *Table { return &m.Tables[len(m.Tables)-1] }

// add appends a row to the last table, or warns of it. A row that goes back to the first size starts another run.
func (m *Measurements) add(line int, bytes, seconds float64) {
	table := m.last()
	switch {
	case bytes == 0 && table.Operation != PingPong && table.Operation != Barrier:
		return // a collective of nothing returns at once, without communicating
	case bytes < 0 || bytes > maxMessageBytes || bytes != math.Trunc(bytes) || seconds < minSeconds ||
		seconds > maxSeconds:
		m.skip(line, "is not a size and a positive time")
		return
	}
	if n := len(table.Points); n > 0 && bytes == table.Points[0].X && bytes != table.Points[n-1].X {
		m.Tables = append(m.Tables, Table{Title: table.Title, Operation: table.Operation, P: table.P})
	}
	m.last().Points = append(m.last().Points, models.Point{X: bytes, Y: seconds})
}

func (m *Measurements) skip(line int, why string) {
	m.Warnings = appendBounded(m.Warnings, fmt.Sprintf("line %d %s, and is left out", line+1, why))
}

func appendBounded(warnings []string, warning string) []string {
	const maxWarnings = 5
	switch {
	case len(warnings) < maxWarnings:
		return append(warnings, warning)
	case len(warnings) == maxWarnings:
		return append(warnings, "further lines are left out too")
	}
	return warnings
}

// fields splits a row at spaces or semicolons, or at commas if it has neither between its values.
func fields(line string) []string {
	line = strings.ReplaceAll(line, `"`, "")
	line = strings.ReplaceAll(line, ", ", " ")
	cells := strings.FieldsFunc(line, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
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
