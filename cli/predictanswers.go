package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/predict"
	"github.com/gongbench/gong/results/table"
)

func (p *predictor) optimumSentences() (sentences []string) {
	for _, optimum := range p.grid.Optima {
		r := &p.grid.Points[optimum.Point]
		where := predict.Coordinates{r.At("n")}
		for _, axis := range p.grid.Axes {
			if !slices.Contains([]string{"subject", "p", "n"}, axis) {
				where = append(where, r.At(axis))
			}
		}
		sentence := strings.Join(append([]string{r.Subject}, wordsFor(where)...), ", ") + ": "
		if optimum.UpTo > 0 {
			sentence += fmt.Sprintf("the best of the p tried up to %s is ", table.Count(optimum.UpTo).Text)
		} else {
			sentence += "p = "
		}
		sentence += table.Count(r.P).Text
		if r.Params != nil && r.Grid != (kernels.Grid{}) && slices.Contains(p.best, "grid") {
			sentence += fmt.Sprintf(", where the best grid is %v", r.Grid)
		}
		if optimum.Squarest > 0 {
			sentence += fmt.Sprintf("; %v takes %s longer", kernels.SquarestGrid(r.P),
				table.Percent(optimum.Squarest).Text)
		}
		sentences = append(sentences, sentence+".")
	}
	return sentences
}

func crossoverSentences(crossovers []predict.Crossover) (sentences []string) {
	for _, c := range crossovers {
		fixed := wordsFor(c.Where)
		if c.P > 0 {
			fixed = slices.Insert(fixed, 0, "p = "+table.Count(c.P).Text)
		} else if c.N > 0 {
			fixed = slices.Insert(fixed, 0, "n = "+table.Count(c.N).Text)
		}
		opening := cmp.Or(c.Kernel, "Formulas")
		if len(fixed) > 0 {
			opening += " at " + strings.Join(fixed, ", ")
		}
		sentences = append(sentences, fmt.Sprintf("%s, %s against %s: %s.", opening, c.Variants[0], c.Variants[1],
			verdict(c)))
	}
	return sentences
}

func verdict(c predict.Crossover) string {
	limit := fmt.Sprintf("at any %s tried, up to %s", c.In, shortCount(c.UpTo).Text)
	switch len(c.Leads) {
	case 0:
		return "they take the same time " + limit
	case 1:
		return c.Leads[0].Faster + " is never slower " + limit
	}
	const shown = 4
	var leads []string
	for _, lead := range c.Leads[1:min(len(c.Leads), shown)] {
		leads = append(leads, fmt.Sprintf("%s from %s = %s", lead.Faster, c.In, table.Count(lead.From).Text))
	}
	if more := len(c.Leads) - shown; more > 0 {
		leads = append(leads, fmt.Sprintf("and %d more changes", more))
	}
	return c.Leads[0].Faster + " is faster at first, then " + strings.Join(leads, ", ")
}

func (p *predictor) tabulateIsoefficiencies() {
	answers := p.grid.Isoefficiencies
	if len(answers) == 0 || len(p.rows)+len(p.columns) > 0 && len(p.grid.Points) > 0 {
		return
	}
	axes := slices.DeleteFunc(slices.Clone(p.grid.Axes), func(axis string) bool {
		return axis == "subject" || axis == "p"
	})
	t := table.Table{Title: "The smallest n that gives an efficiency of " + table.Percent(p.isoefficiency).Text,
		Columns: slices.Concat(table.Left("subject"), table.Left(axes...), table.Right("p", "n", "n/p"))}
	for _, answer := range answers {
		cells := []table.Cell{table.Text(answer.Subject)}
		for _, axis := range axes {
			cells = append(cells, coordinateCell(answer.Where.At(axis)))
		}
		n, each := table.Unknown(), table.Unknown()
		if answer.N != nil {
			n, each = shortCount(*answer.N), shortFigure(float64(*answer.N)/float64(answer.P))
		} else {
			t.Notes = appendNew(t.Notes, fmt.Sprintf("A dash for %s means that no n up to %s reaches it.",
				answer.Subject, shortCount(answer.UpTo).Text))
		}
		t.Add(append(cells, shortCount(answer.P), n, each)...)
	}
	p.tables = append(p.tables, t)
}

// tabulateSensitivities has a row for each parameter of each point, and one for each latency that it tolerates.
func (p *predictor) tabulateSensitivities() {
	var points []predict.Point
	for _, s := range p.grid.Sensitivities {
		points = append(points, p.grid.Points[s.Point])
	}
	if len(points) == 0 {
		return
	}
	shared, labels, _ := p.labelColumns(points)
	if points[0].Message != nil {
		shared, labels = "one message", append(labels, axisColumn("words"))
	}
	named, csv := pointTable("", points, labels, true), p.format.name == "csv"
	ranking := table.Table{Title: strings.TrimSuffix("Sensitivity of "+shared, " of "),
		Columns: slices.Concat(named.Columns, table.Left("parameter"), table.Right("elasticity", "gain if halved")),
		Notes:   []string{"The elasticity is the percentage by which the time grows when the parameter costs 1% more."}}
	latency := p.grid.Sensitivities[0].Latency.Name
	tolerated := table.Table{Title: fmt.Sprintf("The value of --%s at which the time has grown", latency)}
	tolerated.Columns = slices.Concat(named.Columns, table.Right("now"))
	for _, tolerance := range p.grid.Sensitivities[0].Tolerances {
		tolerated.Columns = append(tolerated.Columns, table.Right("by "+shareCell(tolerance.Slowdown).Text)...)
	}
	for i, s := range p.grid.Sensitivities {
		show := map[bool]func(float64) table.Cell{false: shortFigure, true: shortSeconds}[s.Latency.Unit == "s"]
		latencies := []table.Cell{show(s.Latency.Value)}
		for _, tolerance := range s.Tolerances {
			latencies = append(latencies, table.Optional(tolerance.Latency, show))
			if tolerance.Latency == nil {
				tolerated.Notes = []string{"A dash means that the time does not depend on the latency."}
			}
		}
		tolerated.Add(slices.Concat(named.Rows[i], latencies)...)
		for _, influence := range s.Parameters {
			elasticity := table.Number(influence.Elasticity, fmt.Sprintf("%.2f", influence.Elasticity))
			row := slices.Concat(named.Rows[i],
				[]table.Cell{table.Text(influence.Name), elasticity, table.Real(influence.Gain)})
			if csv {
				row = append(row, latencies...)
			}
			ranking.Add(row...)
		}
	}
	if csv {
		ranking.Columns = append(ranking.Columns, table.Grouped(latency, tolerated.Columns[len(named.Columns):])...)
	}
	p.tables = append(p.tables, ranking, tolerated)
}
