package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/pick"
	"github.com/gongbench/gong/results/table"
)

func accuracyTables(s results.Summary) []table.Table {
	rows := s.Accuracy()
	if len(rows) == 0 {
		return nil
	}
	yardstick, meaning := "noise",
		"Noise is how far the two halves of a cell's own samples disagree: an error near it "+
			"is as small as this run can show."
	if slices.ContainsFunc(rows, func(a results.Accuracy) bool { return a.Repeatability.Median != nil }) {
		yardstick, meaning = "repeatability",
			"Repeatability is the error of taking one launch's time as the prediction "+
				"of the next."
	}
	spread := table.Right("median", "90th pct")
	t := table.Table{
		Title: "Accuracy of the predictions",
		Columns: slices.Concat(table.Left("ranks", "runners", "prediction"), table.Right("cells"),
			table.Grouped("error", spread), table.Grouped(yardstick, spread)),
		Notes: []string{"Error is the size of predicted/measured − 1, over the cells with p > 1. " + meaning},
	}
	for _, a := range rows {
		name, cells, noise := a.Prediction, table.Count(a.Predicted), a.Noise
		if name == "replay" {
			name += " (floor)"
		}
		if a.Predicted < a.Cells {
			cells.Text += " of " + table.Count(a.Cells).Text
		}
		if yardstick == "repeatability" {
			noise = a.Repeatability
		}
		t.Add(table.Text(ranksOf(a)), table.Text(a.Runners), table.Text(name), cells,
			share(a.Error.Median), share(a.Error.P90), share(noise.Median), share(noise.P90))
	}
	return []table.Table{t}
}

func share(fraction *float64) table.Cell { return table.Optional(fraction, table.Percent) }

func ranksOf(a results.Accuracy) string {
	if a.Oversubscribed {
		return "p > cores"
	}
	return "p ≤ cores"
}

// headlinePrediction is the one by which a run is judged.
func headlinePrediction(cells []results.Result) string {
	if slices.ContainsFunc(cells, hasForecast) {
		return "forecast"
	}
	return "replay"
}

// A judgement says whether a run's predictions can be trusted.
type judgement struct {
	// Grade is "good", "fair", "poor", or "unknown" where the run cannot show.
	Grade, Verdict string
	// Evidence has the error of the main prediction, and Context what that should be set against.
	Evidence, Context []string
	Worst             []miss
	// Cautions are about the saved machine.
	Cautions []string
}

// A miss is a cell's prediction, in the words that go before and after its name.
type miss struct {
	Before, After string
	Cell          results.Cell
}

// The largest median and 90th percentile of the errors that earn each grade, and the fewest cells that earn any.
const (
	goodMedian, goodP90 = 0.10, 0.25
	fairMedian, fairP90 = 0.25, 0.60
	fewestJudged        = 5
)

func judge(s results.Summary) judgement {
	rows := s.Accuracy()
	j := judgement{Grade: "unknown", Cautions: savedMachineCautions(s)}
	if len(rows) == 0 {
		j.Verdict = "This run cannot show whether the predictions can be trusted: " +
			"it has none for a real run on several ranks."
		return j
	}
	main := rows[0]
	if i := slices.IndexFunc(rows, func(a results.Accuracy) bool { return a.Prediction == "forecast" }); i >= 0 {
		main = rows[i]
	}
	j.Grade, j.Verdict = grade(main)
	for _, a := range rows {
		switch {
		case a.Prediction == main.Prediction:
			j.Evidence, j.Worst = append(j.Evidence, evidence(a)), append(j.Worst, worstOf(s, a)...)
		case a.Prediction == "replay" && a.Oversubscribed == main.Oversubscribed:
			j.Context = append(j.Context, "The floor, with probes between the samples, is "+spreadText(a.Error)+".")
		}
	}
	if main.Prediction != "forecast" {
		j.Context = append(j.Context,
			"That is only the floor under the error of a forecast, which gong bench --probe makes.")
	}
	if main.Repeatability.Median != nil {
		j.Context = append(j.Context, "The machine's own repeatability is "+spreadText(main.Repeatability)+".")
	}
	if drift := s.Drift(); drift != nil && !drift.Large() {
		j.Context = append(j.Context, fmt.Sprintf("It has drifted little since the probe: %v.", drift))
	}
	return j
}

func grade(a results.Accuracy) (grade, verdict string) {
	median, p90 := *a.Error.Median, *a.Error.P90
	grade, verdict = "poor", "cannot be trusted here"
	switch {
	case median <= goodMedian && p90 <= goodP90:
		grade, verdict = "good", "can be trusted here"
	case median <= fairMedian && p90 <= fairP90:
		grade, verdict = "fair", "can be trusted only as a rough guide here"
	}
	switch {
	case a.Predicted < fewestJudged && grade != "poor":
		return "unknown", "These cells are too few to show whether the predictions can be trusted."
	case a.Prediction == "forecast":
		return grade, "The forecasts " + verdict + "."
	case grade == "good":
		return "fair", "The predictions are close, but trust them with care: none was made beforehand."
	}
	return grade, "The predictions " + verdict + ", and none was made beforehand."
}

func spreadText(s results.Spread) string {
	return fmt.Sprintf("%s (90th percentile %s)", share(s.Median).Text, share(s.P90).Text)
}

func subjectOf(a results.Accuracy) string {
	if a.Prediction == "forecast" {
		return "forecast"
	}
	return a.Prediction + " prediction"
}

func evidence(a results.Accuracy) string {
	where := "With a core for each rank"
	if a.Oversubscribed {
		where = "With more ranks than cores"
	}
	cells := fmt.Sprintf("%d cells", a.Predicted)
	if a.Predicted == 1 {
		cells = "1 cell"
	}
	text := fmt.Sprintf("%s, the %s's median error is %s over %s.", where, subjectOf(a), spreadText(a.Error), cells)
	if a.Inside != nil {
		text += fmt.Sprintf(" %s of the times fell inside their band, which is typically ±%s.",
			share(a.Inside).Text, share(a.Band).Text)
	}
	return text
}

func worstOf(s results.Summary, a results.Accuracy) []miss {
	cells := pick.Where(s.Cells, func(r results.Result) bool {
		return r.Verified && r.Judged() && r.Oversubscribed == a.Oversubscribed && r.Errors.Named(a.Prediction) != nil
	})
	if cells == nil {
		return nil
	}
	r := slices.MaxFunc(cells, func(x, y results.Result) int {
		return cmp.Compare(math.Abs(*x.Errors.Named(a.Prediction)), math.Abs(*y.Errors.Named(a.Prediction)))
	})
	before := "The worst " + subjectOf(a)
	if a.Oversubscribed {
		before += " with more ranks than cores"
	}
	return []miss{{Before: before + " is for ", Cell: r.Cell, After: fmt.Sprintf(": %s, against %s measured (%s).",
		timeOf(a.Prediction).show(r).Text, measured(r).Text, predictionError(r, a.Prediction).Text)}}
}

func savedMachineCautions(s results.Summary) (sentences []string) {
	if drift := s.Drift(); drift != nil && drift.Large() {
		sentences = append(sentences,
			fmt.Sprintf("The machine has drifted since it was probed: %v. Probe it again.", drift))
	}
	for _, run := range s.Sources {
		for _, warning := range cmp.Or(run.Saved, &results.SavedMachine{}).Warnings {
			if sentence := "The saved machine: " + warning + "."; !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}

// tables has the judgement as paragraphs, if there is anything to judge.
func (j judgement) tables() []table.Table {
	if j.Evidence == nil {
		return nil
	}
	sentences := slices.Concat(j.Evidence[:1], j.Context)
	for _, m := range j.Worst[:min(1, len(j.Worst))] {
		sentences = append(sentences, m.Before+m.Cell.String()+m.After)
	}
	return []table.Table{{Title: j.Verdict, Notes: slices.Concat(paragraph(sentences), j.Cautions)}}
}
