package formats

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/fit"
)

// LinkPoints returns the seconds (Y) by bytes (X) that the link was fitted to: the rows of the ping-pong tables that
// agree with each other.
func (m *Measurements) LinkPoints() []models.Point {
	used, _ := m.linkTables()
	var points []models.Point
	for _, table := range used {
		points = append(points, table.Points...)
	}
	return points
}

// linkTables separates the largest group of agreeing ping-pong tables, or the earliest such group, from the others.
func (m *Measurements) linkTables() (used, others []Table) {
	const maxCandidates = 8
	tables := slices.DeleteFunc(slices.Clone(m.Tables), func(t Table) bool {
		return t.Operation != PingPong || len(t.Points) == 0
	})
	for _, candidate := range tables[:min(len(tables), maxCandidates)] {
		curve, span := fit.Through(candidate.Points, fit.Flat), fit.Span(candidate.Points)
		var agreeing, rest []Table
		for _, table := range tables {
			if agrees(table, curve, span) {
				agreeing = append(agreeing, table)
			} else {
				rest = append(rest, table)
			}
		}
		if len(agreeing) > len(used) {
			used, others = agreeing, rest
		}
	}
	return used, others
}

// agrees reports whether most of the table's rows within the span lie near the curve.
func agrees(table Table, curve models.Curve, span models.Range) bool {
	var ratios []float64
	for _, point := range table.Points {
		if point.X >= span.Low && point.X <= span.High {
			ratios = append(ratios, max(point.Y/curve.At(point.X), curve.At(point.X)/point.Y))
		}
	}
	return fit.Quantile(ratios, 0.5) <= 1+fit.Tolerance
}

// withLink adds the machine that the ping-pong tables describe, if there are any.
func (m *Measurements) withLink() (*Measurements, error) {
	if !slices.ContainsFunc(m.Tables, func(t Table) bool { return t.Operation == PingPong }) {
		return m, nil
	}
	points := m.LinkPoints()
	if sizes := len(fit.Medians(points)); sizes < 2 {
		return nil, models.InputErrorf("the %s latency table is cut short: a link needs at least 2 sizes, "+
			"and it has %d",
			m.Format, sizes)
	}
	if used, others := m.linkTables(); len(others) > 0 {
		a, b := used[0].Points[0], others[0].Points[0]
		m.warn("the latency tables disagree: one starts with %s and another with %s. "+
			"Only the former and those like it are used (%d of %d): "+
			"keep each placement in a file of its own, for --machine and --node-machine",
			describeRow(a), describeRow(b), len(used), len(used)+len(others))
	}
	machine := fit.Link(Table{Points: points}.Words())
	m.Machines = []models.Machine{machine}
	m.warnOfMisses(machine.Link, points)
	return m, machine.Check()
}

func (m *Measurements) warnOfMisses(link *models.Link, points []models.Point) {
	if row, miss, over := worstRow(points, func(bytes float64) float64 { return link.Over(1, bytes/8).Total() }); over {
		m.warn("the fitted link misses the row of %s by %+.0f%%, since the rows near that size disagree",
			describeRow(row), 100*miss)
	}
	tail := fit.Tail(points)
	if tail.Slope == 0 {
		m.warn("the time does not grow with the size, so the link has no final rate: measure larger messages")
		return
	}
	large := slices.DeleteFunc(fit.Medians(points), func(p models.Point) bool { return p.X < tail.From })
	if row, miss, over := worstRow(large, models.Curve{tail}.At); over {
		m.warn("the final rate of %s MB/s misses the row of %s by %+.0f%%. The link model follows that row, but "+
			"g, G and a shared card follow the rate", threeDigits(1e-6/tail.Slope), describeRow(row), 100*miss)
	}
}

func worstRow(points []models.Point, predict func(bytes float64) float64) (row models.Point, miss float64, over bool) {
	predicted, measured := make([]float64, len(points)), make([]float64, len(points))
	for i, point := range points {
		predicted[i], measured[i] = predict(point.X), point.Y
	}
	worst, miss, over := fit.Miss(predicted, measured)
	return points[worst], miss, over
}

// threeDigits writes a positive number with at least three digits, and no exponent.
func threeDigits(x float64) string {
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(x)))), 64)
}

func describeRow(row models.Point) string {
	return fmt.Sprintf("%.0f bytes in %g µs", row.X, math.Round(row.Y*1e8)/100)
}

func (m *Measurements) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(m.Warnings, warning) {
		m.Warnings = append(m.Warnings, warning)
	}
}
