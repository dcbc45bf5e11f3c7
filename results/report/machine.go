package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// heading says where the cells ran, and how many were verified.
func heading(s results.Summary) table.Table {
	title := s.Environment.String()
	if s.Name != s.Environment.Host {
		title = s.Name + " on " + title
	}
	return table.Table{Title: title, Notes: slices.Concat([]string{tally(s)}, gaps(s))}
}

func tally(s results.Summary) string {
	verified := len(pick.Where(s.Cells, func(r results.Result) bool { return r.Verified }))
	note := fmt.Sprintf("Gong %s, %s: %d of %d cells %s, with their answers verified.",
		s.Environment.Gong, s.Sources[0].Started.UTC().Format("2006-01-02"), verified, len(s.Cells), origin(s.Cells))
	if len(s.Sources) > 1 {
		note += fmt.Sprintf(" %d runs are pooled.", len(s.Sources))
	}
	if s.Simulated != nil && slices.ContainsFunc(s.Cells, simulated) {
		machine := cmp.Or(s.Simulated.Name, "the machine that the flags describe")
		note += " The cells on sim are in virtual time, on " + machine + "."
	}
	return note
}

func runName(s results.Summary, run results.Source) string {
	if len(s.Sources) > 1 {
		return "The run of " + run.Started.UTC().Format("2006-01-02 15:04")
	}
	return "The run"
}

// shortfalls has a sentence for each run that lacks some of its samples.
func shortfalls(s results.Summary) (sentences []string) {
	for _, run := range s.Sources {
		if run.Taken < run.Planned {
			sentences = append(sentences, fmt.Sprintf("%s is incomplete (%s): it has %s of its %s samples. "+
				"Its command with --resume finishes it.", runName(s, run),
				cmp.Or(run.Stopped, "interrupted, or still going"),
				table.Count(run.Taken).Text, table.Count(run.Planned).Text))
		}
	}
	return sentences
}

// gaps says in a sentence each why the cells are less than a whole run of the default suite.
func gaps(s results.Summary) []string {
	sentences := shortfalls(s)
	for _, run := range s.Sources {
		if run.Chosen != nil {
			sentences = append(sentences, fmt.Sprintf("%s is not the default suite: its cells were chosen by %s.",
				runName(s, run), strings.Join(run.Chosen, " ")))
		}
	}
	if s.LeftOut > 0 {
		sentences = append(sentences, fmt.Sprintf("This report is filtered by %s: it shows %d of %d cells.",
			s.Filter, len(s.Cells), len(s.Cells)+s.LeftOut))
	}
	return sentences
}

// closing returns what every report ends with. It names no more than so many failures.
func closing(s results.Summary, failures int) []table.Table {
	return slices.Concat(failureTables(s, failures), probeTables(s), accuracyTables(s), judge(s).tables())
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
			table.Grouped("g (a word)", table.Right("flops", "time")),
			table.Grouped("l (a sync)", table.Right("flops", "time"))),
	}
	for _, probe := range s.Probes {
		m := probe.Machine
		cells := []table.Cell{table.Text(m.Transport), table.Count(m.P), table.Rate(m.Rate, "flop/s")}
		for _, seconds := range []float64{m.BSP.G, m.BSP.L} {
			if seconds > 0 {
				cells = append(cells, table.Real(seconds*m.Rate), table.Seconds(seconds))
			} else {
				cells = append(cells, table.Unknown(), table.Unknown())
				t.Notes = []string{"A missing g or l was hidden by noise."}
			}
		}
		t.Add(cells...)
	}
	return []table.Table{t}
}
