package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// heading says where the cells ran, and how many were verified.
func heading(s results.Summary) table.Table {
	verified := len(pick.Where(s.Cells, func(r results.Result) bool { return r.Verified }))
	title := s.Environment.String()
	if s.Name != s.Environment.Host {
		title = s.Name + " on " + title
	}
	note := fmt.Sprintf("Gong %s, %s: %d of %d cells measured, with their answers verified.",
		s.Environment.Gong, s.Sources[0].Started.UTC().Format("2006-01-02"), verified, len(s.Cells))
	if len(s.Sources) > 1 {
		note += fmt.Sprintf(" %d runs are pooled.", len(s.Sources))
	}
	if s.Simulated != nil {
		note += " The cells on sim are in virtual time, on " + cmp.Or(s.Simulated.Name, "the machine that the flags describe") + "."
	}
	return table.Table{Title: title, Notes: []string{note}}
}

// closing returns what every report ends with. It names no more than so many failures.
func closing(s results.Summary, failures int) []table.Table {
	return slices.Concat(failureTables(s, failures), probeTables(s), accuracyTables(s))
}

func failureTables(s results.Summary, most int) []table.Table {
	failed := pick.Where(s.Cells, func(r results.Result) bool { return len(r.Failures) > 0 })
	if failed == nil {
		return nil
	}
	t := table.Table{Title: "Failed cells"}
	for _, r := range failed[:min(most, len(failed))] {
		t.Notes = append(t.Notes, r.String()+": "+r.Failures[0])
	}
	if len(failed) > most {
		t.Notes = append(t.Notes, fmt.Sprintf("And %d more, which gong report lists.", len(failed)-most))
	}
	return []table.Table{t}
}

func probeTables(s results.Summary) []table.Table {
	if len(s.Probes) == 0 {
		return nil
	}
	t := table.Table{
		Title: "The machine as a BSP computer, by bspbench's method",
		Columns: slices.Concat(table.Left("transport"), table.Right("p", "r"),
			table.Grouped("g (a word)", table.Right("flops", "time")), table.Grouped("l (a sync)", table.Right("flops", "time"))),
	}
	for _, probe := range s.Probes {
		m := probe.Machine
		cells := []table.Cell{table.Text(m.Transport), table.Count(m.P), table.Rate(m.Rate, "flop/s")}
		for _, seconds := range []float64{m.BSP.G, m.BSP.L} {
			if seconds > 0 {
				cells = append(cells, table.Real(seconds*m.Rate), table.Seconds(seconds))
			} else {
				cells, t.Notes = append(cells, table.Unknown(), table.Unknown()), []string{"A missing g or l was hidden by noise."}
			}
		}
		t.Add(cells...)
	}
	return []table.Table{t}
}

func accuracyTables(s results.Summary) []table.Table {
	rows := s.Accuracy()
	if len(rows) == 0 {
		return nil
	}
	spread := table.Right("median", "90th pct")
	t := table.Table{
		Title: "Accuracy of the predictions",
		Columns: slices.Concat(table.Left("ranks", "runners", "prediction"), table.Right("cells"),
			table.Grouped("error", spread), table.Grouped("noise", spread)),
		Notes: []string{"Error is the size of predicted/measured − 1, over the cells with p > 1. Noise is how far the " +
			"two halves of a cell's own samples disagree: an error near it is as small as this run can show."},
	}
	for _, a := range rows {
		cells := table.Count(a.Predicted)
		if a.Predicted < a.Cells {
			cells.Text += " of " + table.Count(a.Cells).Text
		}
		t.Add(table.Text(ranksOf(a)), table.Text(a.Runners), table.Text(a.Prediction), cells,
			table.Optional(a.Error.Median, table.Percent), table.Optional(a.Error.P90, table.Percent),
			table.Optional(a.Noise.Median, table.Percent), table.Optional(a.Noise.P90, table.Percent))
	}
	return []table.Table{t}
}

func ranksOf(a results.Accuracy) string {
	if a.Oversubscribed {
		return "p > cores"
	}
	return "p ≤ cores"
}
