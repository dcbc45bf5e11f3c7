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
		return fmt.Sprintf("%s: Gong %s on %v, %s", name, s.Environment.Gong, s.Environment, s.Sources[0].Started.UTC().Format("2006-01-02 15:04"))
	}
	tables := []table.Table{{Notes: []string{side("old", c.Old), side("new", c.New)}}}
	return slices.Concat(tables, differenceTables(c.Cells, "kernel", "n", "variant"), []table.Table{{Notes: c.conclusions()}})
}

// Flat returns one table with every setting, for other programs.
func (c Comparison) Flat() table.Table { return differenceTable(c.Cells, results.Settings()) }

func differenceTables(differences []results.Difference, splitBy ...string) (tables []table.Table) {
	if len(differences) == 0 {
		return nil
	}
	varying, constant := pick.Settings(cellsOf(differences))
	t := differenceTable(differences, varying)
	if t.Title = differences[0].Describe(constant...); t.Fits() || len(splitBy) == 0 {
		return []table.Table{t}
	}
	for _, group := range results.GroupBy(differences, func(d results.Difference) results.Cell { return d.Only(splitBy[0]) }) {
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

func differenceTable(differences []results.Difference, settings []string) table.Table {
	cells := cellsOf(differences)
	t := tabulateAll("", cells, settingFields(cells, settings))
	t.Columns = slices.Concat(t.Columns, table.Right("old", "new", "change", "p-value"), table.Left("verdict"))
	for i, d := range differences {
		verdict := string(d.Verdict)
		if d.Regression {
			verdict = strings.ToUpper(verdict)
		}
		t.Rows[i] = append(t.Rows[i], cells[i].Time(d.Old), cells[i].Time(d.New), table.Optional(d.Change, table.SignedPercent),
			table.Optional(d.PValue, probability), table.Text(verdict))
	}
	return t
}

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
	return []string{
		"Cells by verdict: " + strings.Join(counts, "; ") + ".",
		fmt.Sprintf("Each cell has a Mann-Whitney U test of its own at the level %g, so noise alone passes it in about %.3g%% of cells. "+
			"A verdict in capitals is a regression: significantly slower by more than %.4g%%, or a new failure.", c.Alpha, 100*c.Alpha, 100*c.Threshold),
	}
}
