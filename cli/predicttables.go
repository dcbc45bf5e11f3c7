package cli

import (
	"math"
	"slices"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// A predictColumn shows one value of each prediction.
type predictColumn struct {
	name string
	cell func(*predict.Prediction) table.Cell
}

// isLabel tells the columns that name a row from its settings.
func (c predictColumn) isLabel() bool {
	return slices.Contains([]string{"kernel", "variant", "p", "n"}, c.name)
}

// predictTable has the columns in which some prediction has a value, or all of them if complete is set.
func predictTable(title string, predictions []predict.Prediction, columns []predictColumn, complete bool) table.Table {
	t := table.Table{Title: title, Rows: make([][]table.Cell, len(predictions))}
	for _, column := range columns {
		cells := make([]table.Cell, len(predictions))
		for i := range predictions {
			cells[i] = column.cell(&predictions[i])
		}
		if !complete && !slices.ContainsFunc(cells, func(c table.Cell) bool { return c.Text != "" && !math.IsNaN(c.Value) }) {
			continue
		}
		t.Columns = append(t.Columns, table.Column{Name: column.name, Right: cells[0].Numeric})
		for i, cell := range cells {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	return t
}

// tabulate adds the tables of the kernels' predictions: one wide one for CSV, and otherwise up to three that fit a terminal.
func (p *predictor) tabulate(target predict.Target) {
	all := p.output.Predictions
	if p.format.name == "csv" {
		if p.terms {
			p.tables = append(p.tables, termsTable(all, cellColumns(), target))
			return
		}
		split := splitColumns(target)
		for i := range split[:3] {
			split[i].name += " share"
		}
		p.tables = append(p.tables, predictTable("", all, slices.Concat(cellColumns(), priceColumns(target, true), split), true))
		return
	}
	p.tabulatePrices(target, all)
	const fewPredictions = 6
	if p.terms || len(all) <= fewPredictions {
		p.tabulateTerms(target)
	} else {
		p.tables[len(p.tables)-1].Notes = []string{"--terms shows each formula term by term; --crossover and --best search them."}
	}
}

// tabulatePrices gives each kernel tables of its own if settings need columns, which would not fit beside its name.
func (p *predictor) tabulatePrices(target predict.Target, all []predict.Prediction) {
	shared, labels, notes := labelColumns(all)
	end := slices.IndexFunc(all, func(r predict.Prediction) bool { return r.Kernel != all[0].Kernel })
	if end > 0 && slices.ContainsFunc(labels, func(c predictColumn) bool { return !c.isLabel() }) {
		p.tabulatePrices(target, all[:end])
		p.tabulatePrices(target, all[end:])
		return
	}
	if strings.HasPrefix(shared, "on ") {
		shared = "Kernels " + shared
	}
	prices := predictTable(strings.TrimPrefix(shared+": "+costTitle(target), ": "), all, slices.Concat(labels, priceColumns(target, false)), false)
	prices.Notes = append(notes, formulaNotes(all)...)
	p.tables = append(p.tables, prices, predictTable("Where the time goes", all, slices.Concat(labels, splitColumns(target)), false))
}

// tabulateTerms gives each formula a table of its own, which leaves room for the terms' names.
func (p *predictor) tabulateTerms(target predict.Target) {
	for _, r := range p.output.Predictions {
		r.Terms = slices.DeleteFunc(slices.Clone(r.Terms), func(t predict.Term) bool { return t.Time == 0 && t.Counts == nil })
		if one := []predict.Prediction{r}; len(r.Terms) > 0 {
			t := termsTable(one, nil, target)
			name, _, _ := labelColumns(one)
			t.Title = "Terms of " + name
			p.tables = append(p.tables, t)
		}
	}
}

func costTitle(target predict.Target) string {
	switch {
	case target.Model == "bsp" && target.Flops(1) != nil:
		return "cost = W + H·g + S·l, in flops"
	case target.Model == "bsp":
		return "time = H·g + S·l"
	case target.Machine.Abstract:
		return "cost in units of one operation"
	}
	return "predicted time"
}

// cellColumns has everything that names a cell.
func cellColumns() []predictColumn {
	setting := func(value int) table.Cell {
		if value == 0 {
			return table.Unknown()
		}
		return table.Count(value)
	}
	return []predictColumn{
		{"kernel", func(r *predict.Prediction) table.Cell { return table.Text(r.Kernel) }},
		{"variant", func(r *predict.Prediction) table.Cell { return table.Text(r.Variant) }},
		{"runner", func(r *predict.Prediction) table.Cell { return table.Text(r.Runner) }},
		{"p", func(r *predict.Prediction) table.Cell { return shortCount(r.P) }},
		{"n", func(r *predict.Prediction) table.Cell { return shortCount(r.N) }},
		{"grid", func(r *predict.Prediction) table.Cell {
			if r.Grid == (kernels.Grid{}) {
				return table.Text("")
			}
			return table.Text(r.Grid.String())
		}},
		{"block", func(r *predict.Prediction) table.Cell { return setting(r.Block) }},
		{"batch", func(r *predict.Prediction) table.Cell { return setting(r.Batch) }},
		{"seed", func(r *predict.Prediction) table.Cell { return table.Count(r.Seed) }},
		{"method", func(r *predict.Prediction) table.Cell { return table.Text(r.Method) }},
	}
}

// labelColumns saves width. What all rows share goes to the title, and a setting goes to a note if the rows of each
// kernel share it. The rest are columns.
func labelColumns(all []predict.Prediction) (shared string, columns []predictColumn, notes []string) {
	var parts, names []string
	settings := map[string][]string{}
	for _, column := range cellColumns() {
		byKernel := map[string][]string{}
		var values []string
		for i := range all {
			text := column.cell(&all[i]).Text
			names, values = appendNew(names, all[i].Kernel), appendNew(values, text)
			byKernel[all[i].Kernel] = appendNew(byKernel[all[i].Kernel], text)
		}
		varies := slices.ContainsFunc(names, func(name string) bool { return len(byKernel[name]) > 1 })
		switch {
		case len(values) == 1:
			parts = append(parts, phrase(column.name, values[0])...)
		case column.isLabel() || varies:
			columns = append(columns, column)
		default:
			for _, name := range names {
				settings[name] = append(settings[name], phrase(column.name, byKernel[name][0])...)
			}
		}
	}
	for _, name := range names {
		if len(settings[name]) > 0 {
			notes = append(notes, name+": "+strings.Join(settings[name], ", "))
		}
	}
	if notes != nil {
		notes = []string{strings.Join(notes, "; ") + "."}
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), ", on ", " on "), columns, notes
}

// phrase words a column's value for a title, or returns nothing if it goes without saying.
func phrase(column, value string) []string {
	switch {
	case value == "" || value == "-" || value == "formula" || value == "default" || column == "seed" && value == "1":
		return nil
	case column == "kernel" || column == "variant":
		return []string{value}
	case column == "runner":
		return []string{"on " + value}
	case column == "method":
		return []string{"by " + value}
	case column == "p" || column == "n":
		return []string{column + " = " + value}
	}
	return []string{column + " " + value}
}

func formulaNotes(all []predict.Prediction) (notes []string) {
	for _, r := range all {
		if r.Note != "" {
			notes = appendNew(notes, r.Kernel+": "+strings.TrimSuffix(r.Note, ".")+".")
		}
	}
	return notes
}

// termsTable has a row for each term of each formula.
func termsTable(all []predict.Prediction, labels []predictColumn, target predict.Target) table.Table {
	var rows []predict.Prediction
	for _, r := range all {
		for _, term := range r.Terms {
			row := r
			row.Terms = []predict.Term{term}
			rows = append(rows, row)
		}
	}
	term := func(r *predict.Prediction) predict.Term { return r.Terms[0] }
	return predictTable("", rows, slices.Concat(labels,
		[]predictColumn{{"term", func(r *predict.Prediction) table.Cell { return table.Text(term(r).Name) }}},
		partColumns(target, term),
		[]predictColumn{{"share", func(r *predict.Prediction) table.Cell { return table.Percent(term(r).Time / r.Time) }}},
	), false)
}
