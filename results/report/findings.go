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
	t := crossTable("The fastest runner for each kernel", pick.Firsts(contests), []string{"kernel", "p", "n"}, []string{"transport"},
		func(r results.Result) table.Cell { return verdicts[r.Cell] })
	for i := 3; i < len(t.Columns); i++ {
		t.Columns[i].Right = false
	}
	t.Notes = paragraph(slices.Concat([]string{fmt.Sprintf("Each runner has its default variant. One is named only if it beat each of the others "+
		"in a Mann-Whitney U test at the level %g, with intervals that do not overlap.", results.Alpha)}, exceptions(cells), marks(cells)))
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
	return table.Text(fmt.Sprintf("%s in %s, ahead of %s in %s", best.Runner, measured(best).Text, next.Runner, measured(next).Text))
}

// accuracyFindings says in a sentence for each prediction how well it did.
func accuracyFindings(s results.Summary) (sentences []string) {
	classes := map[string]string{"all": "all runners", "bsp": "the bsp runner", "others": "the runners other than bsp"}
	for _, rows := range results.GroupBy(s.Accuracy(), func(a results.Accuracy) string { return a.Prediction }) {
		var parts []string
		for _, a := range rows {
			parts = append(parts, fmt.Sprintf("%s where %s", table.Optional(a.Error.Median, table.Percent).Text, strings.ReplaceAll(ranksOf(a), " ", "\u00a0")))
		}
		name := rows[0].Prediction
		sentences = append(sentences, fmt.Sprintf("%s (%s), on %s: a median error of %s.",
			name, predictionMeanings[name], classes[rows[0].Runners], strings.Join(parts, ", and ")))
	}
	return sentences
}
