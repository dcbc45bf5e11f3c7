package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// A predictColumn shows one value of each point.
type predictColumn struct {
	name string
	cell func(*predict.Point) table.Cell
}

// pointTable has the columns in which some point has a value, or all of them if complete is set.
func pointTable(title string, points []predict.Point, columns []predictColumn, complete bool) table.Table {
	t := table.Table{Title: title, Rows: make([][]table.Cell, len(points))}
	cells := make([]table.Cell, len(points))
	for _, column := range columns {
		for i := range points {
			cells[i] = column.cell(&points[i])
		}
		known := slices.IndexFunc(cells, func(c table.Cell) bool { return c.Text != "" && !math.IsNaN(c.Value) })
		if known < 0 && !complete {
			continue
		}
		t.Columns = append(t.Columns, table.Column{Name: column.name, Right: cells[max(0, known)].Numeric})
		for i, cell := range cells {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	return t
}

// tabulate adds the grid's tables. CSV has one: that of the question asked, or else a wide one of the points.
func (p *predictor) tabulate() error {
	points, first := p.grid.Points, len(p.tables)
	shaped := len(p.rows)+len(p.columns) > 0 || p.metric != ""
	switch {
	case shaped && len(points) > 0:
		if err := p.tabulatePivot(); err != nil {
			return err
		}
	case p.format.name == "json":
		return nil
	case len(points) == 0 || p.isoefficiency > 0:
	case len(points) == 1 && points[0].Finish != nil:
		p.tabulateFinish(&points[0])
	case p.format.name == "csv":
		p.tables = append(p.tables, p.wideTable(points))
	default:
		p.tabulatePrices(points)
	}
	prices := len(p.tables)
	p.tabulateIsoefficiencies()
	p.tabulateSensitivities()
	p.tabulateExplanations(shaped)
	if p.format.name == "csv" {
		if len(p.tables) > prices && !shaped {
			p.tables = slices.Delete(p.tables, first, prices)
		}
		p.tables = p.tables[:min(len(p.tables), first+1)]
	}
	p.say(p.optimumSentences()...)
	p.say(crossoverSentences(p.grid.Crossovers)...)
	return nil
}

func (p *predictor) wideTable(points []predict.Point) table.Table {
	model := points[0].Setup.Model
	columns, split := p.identityColumns(points), splitColumns(model)
	for i := range split[:3] {
		split[i].name += " share"
	}
	if points[0].Message != nil {
		columns, split = append(columns, messageColumns()...), nil
	}
	columns = slices.Concat(columns, partColumns(model, (*predict.Point).Sum), priceColumns(true), split)
	if points[0].Setup.Unitless {
		columns = append(columns, predictColumn{"time", func(r *predict.Point) table.Cell {
			return shortFigure(r.Time)
		}})
	}
	if slices.ContainsFunc(points, func(r predict.Point) bool { return r.Interval != nil }) {
		columns = append(columns, intervalColumn("low"), intervalColumn("high"))
	}
	if len(p.whatIfs) > 0 {
		columns = append(columns, predictColumn{"gain", gainCell})
	}
	return pointTable("", points, columns, true)
}

func intervalColumn(end string) predictColumn {
	return predictColumn{end, func(r *predict.Point) table.Cell {
		switch {
		case r.Interval == nil:
			return table.Unknown()
		case end == "low":
			return shortSeconds(r.Interval.Low)
		}
		return shortSeconds(r.Interval.High)
	}}
}

// tabulatePrices gives each kernel tables of its own if settings need columns, which would not fit beside its name.
func (p *predictor) tabulatePrices(points []predict.Point) {
	shared, labels, notes := p.labelColumns(points)
	end := slices.IndexFunc(points, func(r predict.Point) bool { return r.Family != points[0].Family })
	if end > 0 && slices.ContainsFunc(labels, predictColumn.isSetting) {
		p.tabulatePrices(points[:end])
		p.tabulatePrices(points[end:])
		return
	}
	first := &points[0]
	parts, split := partColumns(first.Setup.Model, (*predict.Point).Sum), splitColumns(first.Setup.Model)
	prices := append(priceColumns(false), predictColumn{"gain", gainCell})
	var where []table.Table
	switch {
	case first.Message != nil:
		parts = slices.DeleteFunc(parts, func(c predictColumn) bool { return c.name == "W" || c.name == "compute" })
		shared, prices = "One message", slices.Concat(messageColumns(), parts, prices)
	case first.Formula != "":
		prices = append(prices, split[len(split)-2:]...)
	case first.Params == nil:
		recorded := predictColumn{"recorded", func(r *predict.Point) table.Cell {
			return table.Optional(r.Recorded, shortSeconds)
		}}
		prices = slices.Concat(recordedParts(parts), prices, []predictColumn{recorded})
		if first.Method == predict.ByLaw {
			prices = append(prices, split[len(split)-2:]...)
		} else {
			shares := slices.Concat(labels, replaySplit(split))
			where = []table.Table{pointTable("Where the time goes", points, shares, false)}
		}
	default:
		prices = append(parts, prices...)
		names := slices.DeleteFunc(slices.Clone(labels), func(c predictColumn) bool { return c.name == "method" })
		where = []table.Table{pointTable("Where the time goes", points, slices.Concat(names, split), false)}
	}
	if strings.HasPrefix(shared, "on ") {
		shared = "Kernels " + shared
	}
	title := strings.TrimPrefix(shared+": "+costTitle(first), ": ")
	t := pointTable(title, points, slices.Concat(labels, prices), false)
	t.Notes = append(notes, notesOf(points)...)
	p.tables = append(append(p.tables, t), where...)
}

// replaySplit names the split as the users of traces know it: each share is a mean over the ranks.
func replaySplit(split []predictColumn) []predictColumn {
	split[1].name, split[2].name = "transfer", "waiting"
	return slices.DeleteFunc(split, func(c predictColumn) bool { return c.name == "dominant" })
}

// recordedParts shows W as a time where the machine has no rate to turn it into flops.
func recordedParts(parts []predictColumn) []predictColumn {
	inFlops := parts[0].cell
	parts[0].cell = func(r *predict.Point) table.Cell {
		if r.WorkTime != nil && r.W == 0 {
			return machineTime(r, *r.WorkTime)
		}
		return inFlops(r)
	}
	return parts
}

func costTitle(r *predict.Point) string {
	switch target := r.Setup.Target; {
	case r.Forecast:
		return "forecast time, with a 90% band"
	case r.Setup.Unitless:
		return "time in the file's unit"
	case r.Cost != nil && target.Model == "bsp" && (r.Formula != "" || target.Machine.BSP.RanksPerNode > 0):
		return "cost in flops"
	case target.Model == "bsp" && r.Cost != nil:
		return "cost = W + H·g + S·l, in flops"
	case target.Model == "bsp" && r.Split.Computation == 0:
		return "time = H·g + S·l"
	case target.Machine.Abstract:
		return "cost in units of one operation"
	}
	return "predicted time"
}

func notesOf(points []predict.Point) (notes []string) {
	for i := range points {
		r := &points[i]
		name := r.Subject
		if r.Params != nil {
			name = r.Kernel
		}
		if r.Note != "" {
			notes = appendNew(notes, name+": "+strings.TrimSuffix(r.Note, ".")+".")
		}
		if r.Forecast {
			notes = appendNew(notes, "A forecast prices each program by the probed steps and messages: "+
				"--model bsp or link gives that model's formula.")
		}
	}
	return notes
}

// tabulateFinish shows when each rank of a schedule ends.
func (p *predictor) tabulateFinish(r *predict.Point) {
	show := func(time float64) table.Cell {
		if r.Setup.Machine.Abstract && time < 1e15 {
			return table.Number(time, fmt.Sprintf("%.15g", time))
		}
		return machineTime(r, time)
	}
	finish := r.Finish
	t := table.Table{Columns: table.Right("rank", "finish"),
		Title: fmt.Sprintf("%s finishes at %s, on rank %d", r.Subject, show(r.Time).Text,
			slices.Index(finish, slices.Max(finish)))}
	const shownRanks = 32
	if len(finish) > shownRanks && p.format.name != "csv" {
		t.Notes = []string{fmt.Sprintf("The first %d ranks of %d: --format csv or json gives all.", shownRanks,
			len(finish))}
		finish = finish[:shownRanks]
	}
	for rank, time := range finish {
		t.Add(table.Count(rank), show(time))
	}
	p.tables = append(p.tables, t)
	if model := r.Setup.Model; p.format.name != "csv" {
		columns := append(recordedParts(partColumns(model, (*predict.Point).Sum)), replaySplit(splitColumns(model))...)
		p.tables = append(p.tables, pointTable("Where the time goes", p.grid.Points, columns, false))
	}
}
