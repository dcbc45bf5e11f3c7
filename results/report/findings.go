package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// winnerTables names the fastest runner for each kernel, where a test supports one.
func winnerTables(all []results.Result) []table.Table {
	cells := pick.AtMainP(pick.Headline(all))
	if len(pick.By(cells, "runner")) < 2 {
		return nil
	}
	verdicts := map[results.Cell]table.Cell{}
	contests := pick.By(cells, "kernel", "transport")
	for _, rivals := range contests {
		verdicts[rivals[0].Cell] = verdict(rivals)
	}
	t := crossTable("The fastest runner for each kernel", pick.Firsts(contests),
		[]string{"kernel", "p", "n"}, []string{"transport"},
		func(r results.Result) table.Cell { return verdicts[r.Cell] })
	for i := 3; i < len(t.Columns); i++ {
		t.Columns[i].Right = false
	}
	sentences := []string{"Each runner has its default variant."}
	if slices.ContainsFunc(cells, realTime) {
		sentences = append(sentences,
			fmt.Sprintf("One is named only if it beat each of the others in a Mann-Whitney U "+
				"test at the level %g, with intervals that do not overlap.", results.Alpha))
	}
	t.Notes = paragraph(slices.Concat(sentences, exceptions(cells), marks(cells)))
	return []table.Table{t}
}

func verdict(rivals []results.Result) table.Cell {
	best, significant := fastest(rivals)
	if !best.Verified {
		return table.Unknown()
	}
	var tied []string
	next := best
	for _, r := range rivals {
		if r.Verified && !best.Faster(r) {
			tied = append(tied, r.Runner)
		}
		if r.Verified && r.Cell != best.Cell && (next.Cell == best.Cell || *r.Median < *next.Median) {
			next = r
		}
	}
	if !significant {
		return table.Text("too close to call: " + strings.Join(tied, ", "))
	}
	return table.Text(fmt.Sprintf("%s in %s, ahead of %s in %s",
		best.Runner, measured(best).Text, next.Runner, measured(next).Text))
}
