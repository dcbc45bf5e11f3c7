package cli

import (
	"fmt"
	"slices"

	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

// tabulateExplanations shows terms, critical paths and the algorithms of collectives. It shows the terms of a few
// kernels unasked.
func (p *predictor) tabulateExplanations(shaped bool) {
	points, asked := p.grid.Points, p.terms || p.explain
	if len(points) == 0 {
		return
	}
	if p.format.name == "csv" {
		if asked {
			p.tables = append(p.tables, p.wideExplanation(points))
		}
		return
	}
	const few = 6
	unasked := !shaped && p.isoefficiency == 0 && points[0].Params != nil && len(p.whatIfs) == 0
	if !asked && unasked && len(points) > few {
		last := &p.tables[len(p.tables)-1]
		last.Notes = append(last.Notes, "--terms shows each formula term by term; --crossover and --best search them.")
	}
	for i := range points {
		r := &points[i]
		if r.WhatIf != nil && !p.terms {
			continue
		}
		if len(r.Terms) > 0 && (len(r.CriticalPath) == 0 || r.Terms[0].Counts != nil) &&
			(asked || unasked && len(points) <= few) {
			t := termsTable(points[i:i+1], nil, true)
			if t.Title = "Terms of " + p.nameOf(r); len(t.Rows) > 0 {
				p.tables = append(p.tables, t)
			}
		}
		if len(r.Traces) > 0 && (i == 0 || !slices.Equal(r.Traces, points[0].Traces) && len(points) <= few) {
			p.tables = append(p.tables, p.tracesTable(r))
		}
		if len(r.CriticalPath) > 0 && (p.explain || i == 0) {
			p.tables = append(p.tables, p.pathTable(r))
		}
		sameChoices := func(o predict.Point) bool {
			return o.Library == r.Library && slices.Equal(o.Collectives, r.Collectives)
		}
		if len(r.Collectives) > 0 && !slices.ContainsFunc(points[:i], sameChoices) {
			p.tables = append(p.tables, collectivesTable(r))
		}
	}
}

// wideExplanation has a row for each term, or each stretch of a critical path, of every point.
func (p *predictor) wideExplanation(points []predict.Point) table.Table {
	points = slices.Clone(points)
	for i := range points {
		if len(points[i].CriticalPath) > 0 {
			points[i].Terms = nil
		}
		for _, s := range points[i].CriticalPath {
			points[i].Terms = append(slices.Clip(points[i].Terms), predict.Term{Name: s.Label, Time: s.Time})
		}
	}
	return termsTable(points, p.identityColumns(points), false)
}

// termsTable has a row for each term of each formula. A brief one leaves out the terms that are nothing.
func termsTable(points []predict.Point, labels []predictColumn, brief bool) table.Table {
	var rows []predict.Point
	for _, r := range points {
		for _, term := range r.Terms {
			if row := r; !brief || term.Time != 0 || term.Counts != nil || r.Formula != "" {
				row.Terms = []predict.Term{term}
				rows = append(rows, row)
			}
		}
	}
	if len(rows) == 0 {
		return table.Table{}
	}
	term := func(r *predict.Point) predict.Term { return r.Terms[0] }
	columns := slices.Concat(labels, []predictColumn{
		{"term", func(r *predict.Point) table.Cell { return table.Text(term(r).Name) }},
		{"with numbers", func(r *predict.Point) table.Cell { return table.Text(term(r).Numbers) }},
	})
	if rows[0].Formula == "" && term(&rows[0]).Numbers == "" || !brief {
		columns = append(columns, partColumns(rows[0].Setup.Model, term)...)
	}
	if first := term(&rows[0]); rows[0].Formula != "" || first.Numbers != "" ||
		first.Counts == nil && first.Delays == nil {
		columns = append(columns, predictColumn{"value", func(r *predict.Point) table.Cell {
			if flops := r.Setup.Flops(term(r).Time); flops != nil && r.Setup.Model == "bsp" {
				return shortFigure(*flops)
			}
			return machineTime(r, term(r).Time)
		}})
	}
	share := predictColumn{"share", func(r *predict.Point) table.Cell { return table.Percent(term(r).Time / r.Time) }}
	return pointTable("", rows, append(columns, share), false)
}

func (p *predictor) pathTable(r *predict.Point) table.Table {
	t := table.Table{Title: "Critical path of " + p.nameOf(r),
		Columns: slices.Concat(table.Left("step or call site"),
			table.Right("time", "share", "compute", "transfer", "waiting"))}
	shown := 8
	if p.explain {
		shown = 30
	}
	path := r.CriticalPath
	if len(path) > shown {
		rest := predict.Stretch{Label: fmt.Sprintf("%d others", len(path)-shown+1)}
		for _, s := range path[shown-1:] {
			rest.Time += s.Time
			rest.Split.Computation += s.Split.Computation
			rest.Split.Communication += s.Split.Communication
			rest.Split.Synchronisation += s.Split.Synchronisation
		}
		path = append(path[:shown-1:shown-1], rest)
	}
	for _, s := range path {
		t.Add(table.Text(s.Label), machineTime(r, s.Time), table.Percent(s.Time/r.Time),
			machineTime(r, s.Split.Computation), machineTime(r, s.Split.Communication),
			machineTime(r, s.Split.Synchronisation))
	}
	t.Notes = []string{fmt.Sprintf("The busiest rank is %d.", *r.BusiestRank)}
	if link := r.BusiestLink; link != nil {
		ends := map[bool]string{false: "rank", true: "node"}[link.Nodes]
		t.Notes[0] += fmt.Sprintf(" The busiest link, from %s %d to %[1]s %[3]d, carries %s bytes in %s messages.",
			ends, link.From, link.To, table.Count(link.Bytes).Text, table.Count(link.Messages).Text)
	}
	if r.Recorded != nil {
		t.Notes = append(t.Notes, "A call's compute is the work that leads up to it.")
	}
	return t
}

func collectivesTable(r *predict.Point) table.Table {
	t := table.Table{Title: fmt.Sprintf("Collectives of %s, by the rules of %s", r.Subject, r.Library),
		Columns: slices.Concat(table.Left("collective", "algorithm"), table.Right("calls", "from bytes", "to bytes"))}
	for _, c := range r.Collectives {
		t.Add(table.Text(c.Collective), table.Text(c.Algorithm), table.Count(c.Calls), table.Count(c.MinBytes),
			table.Count(c.MaxBytes))
	}
	return t
}
