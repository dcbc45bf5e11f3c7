package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// A Pivot is the shape of a table with one figure for each cell.
type Pivot struct {
	// Rows and Columns name settings. Any other setting that tells two cells apart joins the rows: nothing is averaged.
	Rows, Columns []string
	// Metric is one of Metrics; empty means time.
	Metric string
	// Prediction is the one that the metrics predicted and error show; empty means the forecast, or replay if no
	// cell has a forecast.
	Prediction string
}

// Metrics returns the figures that a Pivot can show.
func Metrics() []string {
	return []string{"time", "rate", "speed-up", "efficiency", "predicted", "error", "utilisation"}
}

// Check refuses a pivot that names something unknown, or a setting twice.
func (p Pivot) Check() error {
	settings := slices.Concat(p.Rows, p.Columns)
	for i, setting := range settings {
		if !slices.Contains(results.Settings(), setting) {
			return usage.Errorf("cells have no setting %q: choose from %s", setting, strings.Join(results.Settings(), ", "))
		}
		if slices.Contains(settings[:i], setting) {
			return usage.Errorf("%s is named twice in --rows and --columns", setting)
		}
	}
	switch {
	case p.Metric != "" && !slices.Contains(Metrics(), p.Metric):
		return usage.Errorf("unknown metric %q: choose from %s", p.Metric, strings.Join(Metrics(), ", "))
	case p.Prediction == "":
	case !slices.Contains(results.Predictions(), p.Prediction):
		return usage.Errorf("unknown prediction %q: choose from %s", p.Prediction, strings.Join(results.Predictions(), ", "))
	case p.Metric != "predicted" && p.Metric != "error":
		return usage.Errorf("--prediction applies only to --metric predicted and --metric error")
	}
	return nil
}

// Table shapes the summary's cells. The pivot must have passed Check.
func (p Pivot) Table(s results.Summary) table.Table {
	cells := pick.Parallel(s.Cells)
	if len(cells) == 0 {
		return heading(s)
	}
	speedUps := p.Metric == "speed-up" || p.Metric == "efficiency"
	if based := pick.Where(cells, func(r results.Result) bool { return r.Sequential != nil }); speedUps && based != nil {
		cells = based
	}
	name, show := p.metric(cells)
	rows, following := p.labels(cells)
	_, constant := pick.Settings(cells)
	title := titled(name+" on "+s.Name, describe(cells[0], without(constant, slices.Concat(rows, p.Columns)...)))
	t := crossTable(title, cells, rows, p.Columns, show)
	if len(p.Columns) == 0 {
		t.Columns[len(t.Columns)-1].Name = cmp.Or(p.Metric, "time")
	}
	sentences := marks(cells)
	if following != nil {
		sentences = append(sentences, "Within a row, these follow from the column: "+strings.Join(following, ", ")+".")
	}
	if speedUps {
		sentences = append(sentences, baselines(cells)...)
	}
	t.Notes = paragraph(append(sentences, shortfalls(s)...))
	return t
}

// labels returns the settings that head the rows, and the sizes that vary along a row but tell no two cells apart, as
// LU's grid follows p.
func (p Pivot) labels(cells []results.Result) (rows, following []string) {
	rows = slices.Clone(p.Rows)
	groups := func(settings ...[]string) int { return len(pick.By(cells, slices.Concat(settings...)...)) }
	varying, _ := pick.Settings(cells)
	for _, setting := range without(varying, slices.Concat(p.Rows, p.Columns)...) {
		more := []string{setting}
		size := slices.Contains([]string{"n", "grid", "block", "batch"}, setting)
		if !size || groups(rows, p.Columns, more) > groups(rows, p.Columns) || groups(rows, more) == groups(rows) {
			rows = append(rows, setting)
		} else {
			following = append(following, setting)
		}
	}
	return rows, following
}

func (p Pivot) metric(cells []results.Result) (string, func(results.Result) table.Cell) {
	prediction := cmp.Or(p.Prediction, headlinePrediction(cells))
	subject := "the " + prediction + " prediction"
	if prediction == "forecast" {
		subject = "the forecast"
	}
	switch p.Metric {
	case "rate":
		return "Rate (operations, or payload bytes where a kernel only communicates)", rate
	case "speed-up":
		return "Speed-up", speedUp
	case "efficiency":
		return "Efficiency", func(r results.Result) table.Cell { return ifVerified(r, r.Efficiency, table.Percent) }
	case "utilisation":
		return "Utilisation (the share of the ranks' time spent computing, known on sim)", utilisation
	case "error":
		return "Error of " + subject, errorOf(prediction).show
	case "predicted":
		if prediction == "forecast" {
			return "The forecast and its 90% band", followedBy(timeOf(prediction).show, forecastBand)
		}
		return "Time by " + subject, timeOf(prediction).show
	}
	title := "Median time"
	if slices.ContainsFunc(cells, func(r results.Result) bool { return r.CI != nil }) {
		title += " and its 95% interval"
	}
	switch {
	case !slices.ContainsFunc(cells, realTime):
		title = "Simulated time"
	case slices.ContainsFunc(cells, simulated):
		title += ", or simulated time,"
	}
	return title, followedBy(measured, margin)
}

// followedBy shows a figure with its interval, if it has one.
func followedBy(figure, interval func(results.Result) table.Cell) func(results.Result) table.Cell {
	return func(r results.Result) table.Cell {
		cell := figure(r)
		if spread := interval(r); !isBlank(spread) {
			cell.Text += " " + spread.Text
		}
		return cell
	}
}

func rate(r results.Result) table.Cell {
	value, unit := r.Rate, "op/s"
	if value == nil {
		value, unit = r.Bandwidth, "B/s"
	}
	return ifVerified(r, value, func(v float64) table.Cell { return table.Rate(v, unit) })
}

// baselines gives the absolute times on which the cells' speed-ups rest.
func baselines(cells []results.Result) []string {
	var times []string
	based := pick.Where(cells, func(r results.Result) bool { return r.Sequential != nil })
	for _, group := range results.GroupBy(based, func(r results.Result) float64 { return *r.Sequential }) {
		times = append(times, fmt.Sprintf("%s (%s)", sequential(group[0]).Text, group[0].Describe("kernel", "n")))
	}
	if times == nil {
		return []string{"These cells have no sequential baseline."}
	}
	return []string{"Sequential times: " + strings.Join(times, ", ") + "."}
}

// crossTable puts each cell in the row and the column of its settings, which together must tell the cells apart.
// The last of the columns' settings names a column, and the others its group.
func crossTable(title string, cells []results.Result, rows, columns []string,
	show func(results.Result) table.Cell) table.Table {
	rowGroups := nested(cells, rows)
	t := tabulateAll(title, pick.Firsts(rowGroups), settingFields(cells, rows))
	position := map[results.Cell]int{}
	for _, r := range pick.Firsts(nested(cells, columns)) {
		last := max(0, len(columns)-1)
		position[r.Only(columns...)] = len(t.Columns)
		t.Columns = append(t.Columns,
			table.Column{Group: describe(r, columns[:last]), Name: columnName(r, columns[last:]),
				Right: true})
	}
	for i, group := range rowGroups {
		t.Rows[i] = append(t.Rows[i], slices.Repeat([]table.Cell{table.Unknown()}, len(position))...)
		for _, r := range group {
			t.Rows[i][position[r.Only(columns...)]] = show(r)
		}
	}
	return t
}

// columnName also names the values that a description leaves out.
func columnName(r results.Result, setting []string) string {
	switch name := describe(r, setting); {
	case name != "" || len(setting) == 0:
		return name
	case setting[0] == "seed":
		return "seed 1"
	}
	return "no " + setting[0]
}

// nested groups the cells by the first setting, each group by the second, and so on. Numbers go in rising order.
func nested(cells []results.Result, settings []string) (groups [][]results.Result) {
	if len(settings) == 0 {
		return [][]results.Result{cells}
	}
	outer := pick.By(cells, settings[0])
	slices.SortStableFunc(outer, func(a, b []results.Result) int {
		return cmp.Compare(a[0].Show(settings[0]).Value, b[0].Show(settings[0]).Value)
	})
	for _, group := range outer {
		groups = append(groups, nested(group, settings[1:])...)
	}
	return groups
}
