package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// A Comparison is what gong compare prints.
type Comparison struct {
	Old       results.Summary      `json:"old"`
	New       results.Summary      `json:"new"`
	Alpha     float64              `json:"alpha"`
	Threshold float64              `json:"threshold"`
	Cells     []results.Difference `json:"cells"`
}

// Tables returns the cells in tables that fit a terminal, between the two machines and a count of the verdicts.
func (c Comparison) Tables() []table.Table {
	side := func(name string, s results.Summary) string {
		return fmt.Sprintf("%s: Gong %s on %v, %s", name, s.Environment.Gong, s.Environment,
			s.Sources[0].Started.UTC().Format("2006-01-02 15:04"))
	}
	tables := []table.Table{{Notes: []string{side("old", c.Old), side("new", c.New)}}}
	tables = append(tables, differenceTables(c.Cells, "kernel", "n", "variant")...)
	return append(tables, table.Table{Notes: c.conclusions()})
}

// Flat returns one table with every setting, for other programs.
func (c Comparison) Flat() table.Table { return differenceTable(c.Cells, results.Settings(), true) }

func differenceTables(differences []results.Difference, splitBy ...string) (tables []table.Table) {
	if len(differences) == 0 {
		return nil
	}
	varying, constant := pick.Settings(cellsOf(differences))
	t := differenceTable(differences, varying, false)
	if t.Title = differences[0].Describe(constant...); t.Fits() || len(splitBy) == 0 {
		return []table.Table{t}
	}
	key := func(d results.Difference) results.Cell { return d.Only(splitBy[0]) }
	for _, group := range results.GroupBy(differences, key) {
		tables = append(tables, differenceTables(group, splitBy[1:]...)...)
	}
	return tables
}

func cellsOf(differences []results.Difference) []results.Result {
	cells := make([]results.Result, len(differences))
	for i, d := range differences {
		cells[i] = results.Result{Cell: d.Cell, Abstract: d.Abstract}
	}
	return cells
}

func differenceTable(differences []results.Difference, settings []string, flat bool) table.Table {
	cells := cellsOf(differences)
	t := tabulateAll("", cells, settingFields(cells, settings))
	t.Columns = slices.Concat(t.Columns, table.Right("old", "new", "change", "p-value"), table.Left("verdict"))
	for i, d := range differences {
		verdict, pValue := string(d.Verdict), d.PValue
		if d.Regression {
			verdict = strings.ToUpper(verdict)
		}
		if d.Simulated() { // Nothing was tested.
			pValue = nil
		}
		t.Rows[i] = append(t.Rows[i], cells[i].Time(d.Old), cells[i].Time(d.New),
			table.Optional(d.Change, table.SignedPercent), table.Optional(pValue, probability), table.Text(verdict))
	}
	if flat || slices.ContainsFunc(differences, undecided) {
		t.Columns = append(t.Columns, table.Right("samples needed")...)
		for i, d := range differences {
			if t.Rows[i] = append(t.Rows[i], table.Text("")); undecided(d) {
				t.Rows[i][len(t.Columns)-1] = table.Count(d.SamplesNeeded)
			}
		}
	}
	return t
}

func undecided(d results.Difference) bool { return d.SamplesNeeded > 0 }

func probability(p float64) table.Cell {
	if p < 0.001 {
		return table.Number(p, "<0.001")
	}
	return table.Number(p, strconv.FormatFloat(p, 'f', 3, 64))
}

func (c Comparison) conclusions() []string {
	var counts []string
	for _, group := range results.GroupBy(c.Cells, func(d results.Difference) results.Verdict { return d.Verdict }) {
		counts = append(counts, fmt.Sprintf("%s: %d", group[0].Verdict, len(group)))
	}
	slices.Sort(counts)
	var sentences []string
	cells := cellsOf(c.Cells)
	if slices.ContainsFunc(cells, realTime) {
		sentences = append(sentences, fmt.Sprintf("Each cell has a Mann-Whitney U test of its own at the level %g, so "+
			"noise alone passes it in about %.3g%% of cells.", c.Alpha, 100*c.Alpha))
	}
	if slices.ContainsFunc(cells, simulated) {
		sentences = append(sentences, "Times on sim are simulated and have no noise, so any change counts.")
	}
	sentences = append(sentences,
		fmt.Sprintf("A verdict in capitals is a regression: significantly slower by more than "+
			"%.4g%%, or a new failure.", 100*c.Threshold))
	if slices.ContainsFunc(c.Cells, undecided) {
		sentences = append(sentences,
			"Samples needed is how many each run would need to decide the cell four times in five.")
	}
	return append([]string{"Cells by verdict: " + strings.Join(counts, "; ") + "."}, paragraph(sentences)...)
}
