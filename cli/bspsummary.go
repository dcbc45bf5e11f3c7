package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/gongbench/gong/record/bsplib"
	"github.com/gongbench/gong/results/table"
)

// mostShownSupersteps keeps the list of a long run's supersteps from filling the terminal.
const mostShownSupersteps = 40

type bspReport struct {
	P       int     `json:"p"`
	Seconds float64 `json:"seconds"`
	Counts  struct {
		W float64 `json:"w"`
		H int64   `json:"h"`
		S int64   `json:"s"`
	} `json:"counts"`
	Work       float64       `json:"work_seconds"`
	Rate       float64       `json:"flops"`
	G          float64       `json:"g_seconds"`
	L          float64       `json:"l_seconds"`
	Predicted  float64       `json:"predicted_seconds"`
	Lines      []bsplib.Cost `json:"lines,omitempty"`
	Supersteps []bsplib.Cost `json:"supersteps,omitempty"`
}

func newBSPReport(a *bsplib.Account, rate float64) bspReport {
	report := bspReport{
		P: a.Ranks, Seconds: a.Seconds, Work: a.Work, Rate: rate, G: a.G, L: a.L, Predicted: a.Predicted(),
		Lines: a.Lines, Supersteps: a.Supersteps,
	}
	report.Counts.W, report.Counts.H, report.Counts.S = a.Work*rate, a.H, a.S
	return report
}

func writeBSPSummary(out io.Writer, a *bsplib.Account, transport string, rate float64, profile bool) error {
	seconds := func(t float64) string { return table.Seconds(t).Text }
	fmt.Fprintf(out, "\nRanks      %d, on %s\n", a.Ranks, transport)
	fmt.Fprintf(out, "Counts     W = %s (%.3g flops at this host's %s), H = %s words, S = %s\n",
		seconds(a.Work), a.Work*rate, table.Rate(rate, "flop/s").Text, table.Count(a.H).Text, table.Count(a.S).Text)
	if a.H > 0 {
		fmt.Fprintf(out, "Probed     g = %s a word, l = %s\n", seconds(a.G), seconds(a.L))
	} else {
		fmt.Fprintf(out, "Probed     l = %s\n", seconds(a.L))
	}
	fmt.Fprintf(out, "Predicted  %s = W + H·g + S·l = %s + %s + %s\n",
		seconds(a.Predicted()), seconds(a.SharedWork), seconds(float64(a.H)*a.G), seconds(float64(a.S)*a.L))
	fmt.Fprintf(out, "Measured   %s\n", seconds(a.Seconds))
	if a.Ranks > a.Cores {
		fmt.Fprintf(out, "The ranks shared %d cores. W is their CPU time, and the prediction has them take turns.\n",
			a.Cores)
	}
	if !profile {
		return nil
	}
	lines := costTable("Supersteps by the line that ends them", "supersteps", a.Lines,
		func(_ int, c bsplib.Cost) table.Cell { return table.Count(c.Supersteps) })
	lines.Notes = []string{"Work and h are the busiest rank's, and h is in words of 8 bytes. Imbalance is " +
		"busiest ÷ mean."}
	shown := a.Supersteps[:min(len(a.Supersteps), mostShownSupersteps)]
	each := costTable("Superstep by superstep", "superstep", shown,
		func(i int, _ bsplib.Cost) table.Cell { return table.Count(i) })
	if len(shown) < len(a.Supersteps) {
		each.Notes = []string{fmt.Sprintf("These are the first %d; --report saves up to %d.", len(shown),
			bsplib.MaxListed)}
	}
	fmt.Fprintln(out)
	return table.Write(out, table.Plain, lines, each)
}

func costTable(
	title, numberName string, costs []bsplib.Cost, number func(int, bsplib.Cost) table.Cell,
) table.Table {
	t := table.Table{Title: title, Columns: append(table.Left("line"),
		table.Right(numberName, "work", "imbalance", "h out", "h in", "h imbalance", "measured")...)}
	imbalance := func(busiest, mean float64) table.Cell {
		if mean == 0 {
			return table.Unknown()
		}
		return table.Number(busiest/mean, strconv.FormatFloat(busiest/mean, 'f', 2, 64))
	}
	for i, c := range costs {
		t.Add(table.Text(c.Site), number(i, c), table.Seconds(c.Work), imbalance(c.Work, c.MeanWork),
			table.Count(c.Out), table.Count(c.In), imbalance(float64(c.H), c.MeanH), table.Seconds(c.Seconds))
	}
	return t
}
