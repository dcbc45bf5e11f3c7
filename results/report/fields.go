// Package report turns summaries of benchmark runs into tables, an HTML page, JSON and Go's benchmark format.
package report

import (
	"slices"
	"strings"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

// A field is a column, with the way to fill it.
type field struct {
	table.Column
	show func(results.Result) table.Cell
}

func numberField(group, name string, show func(results.Result) table.Cell) field {
	return field{table.Column{Group: group, Name: name, Right: true}, show}
}

// tabulate makes a row of each cell. It leaves out the fields that no cell has.
func tabulate(title string, cells []results.Result, fields []field) table.Table {
	return tabulateAll(title, cells, known(fields, cells))
}

func known(fields []field, cells []results.Result) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return !slices.ContainsFunc(cells, func(r results.Result) bool { return !isBlank(f.show(r)) })
	})
}

func tabulateAll(title string, cells []results.Result, fields []field) table.Table {
	t := table.Table{Title: title}
	for _, f := range fields {
		t.Columns = append(t.Columns, f.Column)
	}
	for _, r := range cells {
		row := make([]table.Cell, len(fields))
		for i, f := range fields {
			row[i] = f.show(r)
		}
		t.Add(row...)
	}
	return t
}

func isBlank(c table.Cell) bool { return c.Text == "" || c.Text == table.Unknown().Text }

// settingFields shows the settings, aligned as those of the cells need.
func settingFields(cells []results.Result, settings []string) []field {
	var fields []field
	for _, setting := range settings {
		numeric := slices.ContainsFunc(cells, func(r results.Result) bool { return r.Show(setting).Numeric })
		fields = append(fields, field{table.Column{Name: setting, Right: numeric}, func(r results.Result) table.Cell {
			cell := r.Show(setting)
			if setting == "p" && r.Oversubscribed {
				cell.Text = sharedMark + cell.Text
			}
			return cell
		}})
	}
	return fields
}

const sharedMark = "†"

// describe lists the settings of a cell for a title.
func describe(r results.Result, settings []string) string {
	text := r.Describe(settings...)
	if r.Oversubscribed {
		text = strings.Replace(text, "p = ", "p = "+sharedMark, 1)
	}
	return text
}

// measured shows the median, or why there is none. A failed cell's time does not stand beside verified ones.
func measured(r results.Result) table.Cell {
	cell := r.Time(r.Median)
	if len(r.Failures) > 0 {
		cell = table.Unknown()
		cell.Text = "failed"
	}
	return cell
}

// margin shows the farther end of the interval, as a fraction of the median.
func margin(r results.Result) table.Cell {
	if r.CI == nil || !r.Verified || *r.Median == 0 {
		return table.Unknown()
	}
	cell := table.SignedPercent(max(r.CI[1] / *r.Median - 1, 1 - r.CI[0] / *r.Median))
	cell.Text = "±" + strings.TrimPrefix(cell.Text, "+")
	return cell
}

// ifVerified shows a figure that follows from the median.
func ifVerified(r results.Result, value *float64, show func(float64) table.Cell) table.Cell {
	if !r.Verified {
		return table.Unknown()
	}
	return table.Optional(value, show)
}

func speedUp(r results.Result) table.Cell    { return ifVerified(r, r.SpeedUp, table.Real) }
func sequential(r results.Result) table.Cell { return r.Time(r.Sequential) }

func predictionError(r results.Result, name string) table.Cell {
	return ifVerified(r, r.Errors.Named(name), table.SignedPercent)
}

func measuredFields() []field {
	return []field{numberField("measured", "median", measured), numberField("measured", "95%", margin)}
}

func speedUpFields() []field {
	return []field{numberField("speed-up", "factor", speedUp), numberField("speed-up", "over", sequential)}
}

// predictionFields shows each prediction's error, and the time too of those named.
func predictionFields(timed ...string) []field {
	var fields []field
	for _, name := range results.Predictions() {
		if slices.Contains(timed, name) {
			fields = append(fields, numberField(name, "time", func(r results.Result) table.Cell { return r.Time(r.Predicted.Named(name)) }))
		}
		fields = append(fields, numberField(name, "error", func(r results.Result) table.Cell { return predictionError(r, name) }))
	}
	return fields
}

// legend explains the columns and marks that the cells' tables have.
func legend(cells []results.Result) []string {
	has := func(test func(results.Result) bool) bool { return slices.ContainsFunc(cells, test) }
	var sentences []string
	if has(func(r results.Result) bool { return r.CI != nil }) {
		sentences = append(sentences, "95%: the median's confidence interval.")
	}
	if has(func(r results.Result) bool { return r.SpeedUp != nil }) {
		sentences = append(sentences, "Speed-up is over the plain sequential program's time.")
	}
	var predictions []string
	for _, name := range results.Predictions() {
		if has(func(r results.Result) bool { return r.Predicted.Named(name) != nil }) {
			predictions = append(predictions, name+": "+predictionMeanings[name]+".")
		}
	}
	if predictions != nil {
		sentences = slices.Concat(sentences, []string{"Error is predicted/measured − 1."}, predictions)
	}
	return paragraph(append(sentences, marks(cells)...))
}

var predictionMeanings = map[string]string{
	"classic": "W + Hg + Sl with bspbench's r, g and l",
	"bsp":     "the BSP formula with r and g probed for this kernel",
	"link":    "the link-delay formula",
	"replay":  "the program itself, run in virtual time",
}

func marks(cells []results.Result) (sentences []string) {
	if pick.Where(cells, func(r results.Result) bool { return r.Oversubscribed }) != nil {
		sentences = append(sentences, sharedMark+" More ranks than cores: this measures time-sharing.")
	}
	if pick.Where(cells, func(r results.Result) bool { return r.Abstract }) != nil {
		sentences = append(sentences, "Times on sim are in abstract units.")
	}
	return sentences
}

// paragraph joins sentences into one note, or none.
func paragraph(sentences []string) []string {
	if len(sentences) == 0 {
		return nil
	}
	return []string{strings.Join(sentences, " ")}
}

func without(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}

// titled joins a heading and the settings that all of a table's cells share.
func titled(heading, settings string) string {
	if heading == "" || settings == "" {
		return heading + settings
	}
	return heading + ": " + settings
}
