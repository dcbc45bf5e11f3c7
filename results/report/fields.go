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

// margin shows how far the median's interval reaches on each side.
func margin(r results.Result) table.Cell {
	if !r.Verified {
		return table.Unknown()
	}
	return reach(r.Median, r.CI)
}

func forecastBand(r results.Result) table.Cell { return reach(r.Predicted.Forecast, r.Interval) }

// reach shows both ends of an interval as shares of its middle: -4..+9%, or ±5% if they are alike. It sorts by the
// farther end.
func reach(middle *float64, ends *[2]float64) table.Cell {
	if ends == nil || *middle == 0 {
		return table.Unknown()
	}
	below, above := 1 - ends[0] / *middle, ends[1] / *middle - 1
	low, high := table.Count(100*below).Text, table.Count(100*above).Text
	if low == high {
		return table.Number(max(below, above), "±"+high+"%")
	}
	return table.Number(max(below, above), "-"+low+"..+"+high+"%")
}

// endFields shows an interval's ends as times.
func endFields(group string, of func(results.Result) *[2]float64) (fields []field) {
	for i, name := range []string{"low", "high"} {
		fields = append(fields, numberField(group, name, func(r results.Result) table.Cell {
			if ends := of(r); ends != nil {
				return r.Time(&ends[i])
			}
			return table.Unknown()
		}))
	}
	return fields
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

func utilisation(r results.Result) table.Cell { return ifVerified(r, r.Utilisation, table.Percent) }

func simulated(r results.Result) bool   { return r.Simulated() }
func realTime(r results.Result) bool    { return !r.Simulated() }
func hasForecast(r results.Result) bool { return r.Predicted.Forecast != nil }

// origin says how the cells' times were found: "measured", "simulated", or either.
func origin(cells []results.Result) string {
	switch {
	case !slices.ContainsFunc(cells, simulated):
		return "measured"
	case !slices.ContainsFunc(cells, realTime):
		return "simulated"
	}
	return "measured or simulated"
}

func timeField(cells []results.Result) field {
	if slices.ContainsFunc(cells, simulated) {
		return numberField(origin(cells), "time", measured)
	}
	return numberField("measured", "median", measured)
}

func measuredFields(cells []results.Result) []field {
	return []field{timeField(cells), numberField(origin(cells), "95%", margin)}
}

func speedUpFields() []field {
	return []field{numberField("speed-up", "factor", speedUp), numberField("speed-up", "over", sequential)}
}

func timeOf(prediction string) field {
	return numberField(prediction, "time",
		func(r results.Result) table.Cell { return r.Time(r.Predicted.Named(prediction)) })
}

func errorOf(prediction string) field {
	return numberField(prediction, "error", func(r results.Result) table.Cell { return predictionError(r, prediction) })
}

func forecastFields() []field {
	return []field{timeOf("forecast"), numberField("forecast", "band", forecastBand), errorOf("forecast")}
}

// interleaved has the predictions whose probes run between the samples.
var interleaved = without(results.Predictions(), "forecast")

// interleavedFields shows each one's error, and the time too of those named.
func interleavedFields(timed ...string) (fields []field) {
	for _, name := range interleaved {
		if slices.Contains(timed, name) {
			fields = append(fields, timeOf(name))
		}
		fields = append(fields, errorOf(name))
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
	for _, name := range slices.Concat([]string{"forecast"}, interleaved) {
		if has(func(r results.Result) bool { return r.Predicted.Named(name) != nil }) {
			predictions = append(predictions, name+": "+predictionMeanings[name]+".")
		}
	}
	if predictions != nil {
		formula := "Error is predicted/" + strings.Fields(origin(cells))[0] + " − 1."
		sentences = slices.Concat(sentences, []string{formula}, predictions)
	}
	return paragraph(append(sentences, marks(cells)...))
}

var predictionMeanings = map[string]string{
	"forecast": "made beforehand from a saved machine, with a 90% band",
	"classic":  "W + Hg + Sl with bspbench's r, g and l",
	"bsp":      "the BSP formula with r and g probed for this kernel",
	"link":     "the link-delay formula",
	"replay":   "the program run in virtual time, probed between the samples; its error is the floor",
}

func marks(cells []results.Result) (sentences []string) {
	if pick.Where(cells, func(r results.Result) bool { return r.Oversubscribed }) != nil {
		sentences = append(sentences, sharedMark+" More ranks than cores: this measures time-sharing.")
	}
	switch {
	case pick.Where(cells, func(r results.Result) bool { return r.Abstract }) != nil:
		sentences = append(sentences, "Times on sim are simulated, in abstract units.")
	case slices.ContainsFunc(cells, simulated):
		sentences = append(sentences, "Times on sim are simulated.")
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
