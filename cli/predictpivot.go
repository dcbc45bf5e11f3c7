package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

var predictMetrics = []string{"time", "cost", "speed-up", "efficiency", "gain"}

// pivotOutput is the JSON of the table that --rows and --columns shape.
type pivotOutput struct {
	Metric  string                `json:"metric"`
	Rows    []predict.Coordinates `json:"rows"`
	Columns []predict.Coordinates `json:"columns"`
	Values  [][]*float64          `json:"values"`
}

func (p *predictor) checkMetric() error {
	if p.metric = strings.ToLower(p.metric); p.metric == "speedup" {
		p.metric = "speed-up"
	}
	switch {
	case p.metric != "" && !slices.Contains(predictMetrics, p.metric):
		return usage.Errorf("unknown metric %s: choose from %s", excerpt.Quote(p.metric),
			strings.Join(predictMetrics, ", "))
	case p.metric == "gain" && len(p.whatIfs) == 0:
		return usage.Errorf("--metric gain needs a --what-if")
	}
	return nil
}

// metricColumn returns --metric. By default that is the time, or the cost if some machine has no rate to give one.
func (p *predictor) metricColumn() predictColumn {
	metric := p.metric
	if metric == "" && p.isoefficiency > 0 {
		return axisColumn("n")
	}
	lacksSeconds := func(r predict.Point) bool { return r.Seconds == nil && !r.Setup.Unitless }
	if metric == "" && slices.ContainsFunc(p.grid.Points, lacksSeconds) {
		metric = "cost"
	}
	metric = cmp.Or(metric, "time")
	return predictColumn{metric, map[string]func(*predict.Point) table.Cell{
		"time": priceColumns(false)[1].cell, "cost": costCell,
		"speed-up": speedupCell, "efficiency": efficiencyCell, "gain": gainCell,
	}[metric]}
}

// axesNamed reads the names of axes as flags, formulas and JSON spell them.
func (p *predictor) axesNamed(names []string) (axes []string) {
	for _, name := range names {
		if !slices.ContainsFunc(p.grid.Points, func(r predict.Point) bool { return r.At(name).Text != "" }) {
			name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
		}
		axes = append(axes, name)
	}
	return axes
}

func (p *predictor) tabulatePivot() error {
	rows, columns := p.axesNamed(p.rows), p.axesNamed(p.columns)
	if len(rows)+len(columns) == 0 {
		rows = p.grid.Axes
	}
	pivot, err := p.grid.Pivot(rows, columns)
	if err != nil {
		return err
	}
	metric := p.metricColumn()
	shared, _, _ := p.labelColumns(p.grid.Points)
	t := table.Table{Title: strings.TrimPrefix(shared+": "+metric.name, ": "), Notes: notesOf(p.grid.Points)}
	for _, at := range pivot.Rows[0] {
		t.Columns = append(t.Columns, table.Column{Name: at.Axis, Right: at.Value != nil})
	}
	for _, place := range pivot.Columns {
		t.Columns = append(t.Columns, table.Column{Name: cmp.Or(heading(place), metric.name), Right: true})
	}
	p.output.Table = &pivotOutput{Metric: metric.name, Rows: pivot.Rows, Columns: pivot.Columns}
	known := false
	for i, place := range pivot.Rows {
		var cells []table.Cell
		for _, at := range place {
			cells = append(cells, coordinateCell(at))
		}
		values := make([]*float64, len(pivot.Columns))
		for j, point := range pivot.Cells[i] {
			cell := table.Unknown()
			if point != nil {
				cell = metric.cell(point)
			}
			if cells = append(cells, cell); cell.Text != table.Unknown().Text {
				values[j], known = &cell.Value, true
			}
		}
		t.Add(cells...)
		p.output.Table.Values = append(p.output.Table.Values, values)
	}
	if !known {
		return usage.Errorf("--metric %s applies to nothing: no prediction here has one", metric.name)
	}
	p.tables = append(p.tables, t)
	return nil
}

func heading(place predict.Coordinates) string {
	var parts []string
	for _, at := range place {
		if at.Value != nil || at.Axis == "grid" {
			parts = append(parts, at.Axis+" = "+coordinateCell(at).Text)
		} else if at.Text != "" {
			parts = append(parts, at.Text)
		}
	}
	return strings.Join(parts, ", ")
}
