package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gongbench/gong/record"
	"github.com/gongbench/gong/results/table"
)

// An inspection lays a trace's summary out as tables.
type inspection record.Summary

// shownRows is the most rows of a list that grows with the program or its ranks.
const shownRows = 10

func (s inspection) tables() []table.Table {
	tables := []table.Table{
		s.overview(), s.calls("Calls, over all ranks", "call", s.Functions, len(s.Functions)),
		s.calls("Call sites", "site", s.Sites, shownRows), s.sizes(), s.matrix(), s.balance(), s.efficiencies(),
	}
	return slices.DeleteFunc(tables, func(t table.Table) bool { return len(t.Rows) == 0 })
}

func (s inspection) time(value float64) table.Cell {
	if s.WorkUnit == record.InSeconds {
		return table.Seconds(value)
	}
	return table.Real(value)
}

func (s inspection) overview() table.Table {
	t := table.Table{
		Title:   cmp.Or(s.Command, "Trace"),
		Columns: slices.Concat(table.Right("ranks", "time", "messages", "bytes"), table.Left("complete")),
	}
	complete := "no"
	if s.Complete {
		complete = "yes"
	}
	t.Add(table.Count(s.Ranks), table.Optional(s.Seconds, table.Seconds), table.Count(s.Messages), table.Count(s.Bytes),
		table.Text(complete))
	if s.Library != "" {
		t.Notes = append(t.Notes, "Recorded under "+s.Library+". Messages and bytes are those sent point to point.")
	}
	if s.WorkUnit != record.InSeconds {
		t.Notes = append(t.Notes, "Times are in "+s.WorkUnit+".")
	}
	return t
}

func (s inspection) calls(title, heading string, list []record.Calls, most int) table.Table {
	t := table.Table{Title: title, Columns: slices.Concat(table.Left(heading), table.Right("count", "bytes", "time"))}
	if s.Seconds != nil {
		t.Columns = append(t.Columns, table.Right("share")...)
	}
	if len(s.NotModelled) > 0 {
		t.Columns = append(t.Columns, table.Right("not modelled")...)
	}
	for _, c := range list[:min(most, len(list))] {
		row := []table.Cell{table.Text(c.Name), table.Count(c.Count), table.Count(c.Bytes), s.time(c.Seconds)}
		if s.Seconds != nil {
			all := *s.Seconds * float64(s.Ranks)
			if row = append(row, table.Percent(c.Seconds/all)); c.NotModelled > 0 {
				row = append(row, table.Percent(c.NotModelled/all))
			}
		}
		t.Add(row...)
	}
	if len(list) > most {
		t.Notes = []string{fmt.Sprintf("These are the %d longest of %d.", most, len(list))}
	}
	return t
}

func (s inspection) sizes() table.Table {
	t := table.Table{Title: "Messages by size, in bytes", Columns: table.Right("from", "to", "messages", "bytes")}
	for _, class := range s.Sizes {
		t.Add(table.Count(class.From), table.Count(class.To), table.Count(class.Messages), table.Count(class.Bytes))
	}
	return t
}

func (s inspection) matrix() table.Table {
	const widest = 8
	if s.Bytes == 0 {
		return table.Table{}
	}
	if s.Ranks > widest {
		return s.heaviestPairs()
	}
	t := table.Table{Title: "Bytes from rank to rank", Columns: table.Right("from")}
	for from, sent := range s.Matrix {
		t.Columns = append(t.Columns, table.Grouped("to", table.Right(strconv.Itoa(from)))...)
		row := []table.Cell{table.Count(from)}
		for _, bytes := range sent {
			row = append(row, table.Count(bytes))
		}
		t.Add(row...)
	}
	return t
}

func (s inspection) heaviestPairs() table.Table {
	type pair struct {
		from, to int
		bytes    int64
	}
	var heaviest []pair
	talking := 0
	for from, sent := range s.Matrix {
		for to, bytes := range sent {
			if bytes > 0 {
				talking, heaviest = talking+1, append(heaviest, pair{from, to, bytes})
			}
		}
		slices.SortStableFunc(heaviest, func(a, b pair) int { return cmp.Compare(b.bytes, a.bytes) })
		heaviest = heaviest[:min(shownRows, len(heaviest))]
	}
	t := table.Table{
		Title: "The pairs of ranks that sent most", Columns: table.Right("from", "to", "bytes"),
		Notes: []string{fmt.Sprintf("%d pairs sent something. --figures and --format json show them all.", talking)},
	}
	for _, p := range heaviest {
		t.Add(table.Count(p.from), table.Count(p.to), table.Count(p.bytes))
	}
	return t
}

func (s inspection) balance() table.Table {
	t := table.Table{
		Title: "Work of a rank",
		Columns: slices.Concat(table.Grouped("least", table.Right("time", "rank")), table.Right("mean"),
			table.Grouped("most", table.Right("time", "rank"))),
	}
	var sum float64
	for _, work := range s.Work {
		sum += work
	}
	least, most := slices.Min(s.Work), slices.Max(s.Work)
	t.Add(s.time(least), table.Count(slices.Index(s.Work, least)), s.time(sum/float64(s.Ranks)),
		s.time(most), table.Count(slices.Index(s.Work, most)))
	return t
}

func (s inspection) efficiencies() table.Table {
	t := table.Table{
		Title:   "Efficiency, by the POP methodology",
		Columns: slices.Concat(table.Left("factor"), table.Right("value"), table.Left("meaning")),
	}
	add := func(name string, value *float64, meaning string) {
		t.Add(table.Text(name), table.Optional(value, table.Percent), table.Text(meaning))
	}
	add("load balance", s.Efficiency.LoadBalance, "mean work ÷ greatest work")
	add("serialisation", s.Efficiency.Serialisation, "greatest work ÷ time on an ideal network")
	add("transfer", s.Efficiency.Transfer, "time on an ideal network ÷ measured time")
	add("parallel", s.Efficiency.Parallel, "their product: mean work ÷ measured time")
	return t
}
