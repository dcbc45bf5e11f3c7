package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/figure"
	"github.com/gongbench/gong/results/internal/synthetic"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// twoCells has a forecast of 1.1 s for each of two measured times near 1 s.
func twoCells(samples ...float64) *results.Run {
	run := &results.Run{Header: synthetic.Header()}
	for i, runner := range []string{"bsp", "ng"} {
		synthetic.Add(run, synthetic.Cell(runner, 2), results.Predicted{Replay: new(1.02)}, samples...)
		run.Records = append(run.Records, results.Record{Forecast: &results.Forecast{Cell: i, Seconds: 1.1, Interval: &[2]float64{0.88, 1.65}}})
	}
	return run
}

func TestEveryTableHasTheForecastAndItsBand(t *testing.T) {
	s := results.Summarise(twoCells(synthetic.Around(1)...))[0]
	matches(t, render(t, table.Plain, report.Full(s)...), `^ng +1.00 s +±1% +1.10 s +-20\.\.\+50% +\+10% +\+2%$`,
		`^p ≤ cores +all +forecast +2 +10% .*\np ≤ cores +all +replay \(floor\) +2 +2.0%`, `100%\s+of\s+the\s+times\s+fell\s+inside`)
	matches(t, render(t, table.CSV, report.Flat(s)), `,failure,forecast,forecast_error,forecast_low,forecast_high,`, `,1.1,0.1\d*,0.88,1.65,$`)
	matches(t, render(t, table.Plain, report.Pivot{Metric: "predicted"}.Table(s)), `^The forecast and its 90% band`, `1.10 s -20\.\.\+50%`)
	matches(t, pageOf(t, s), `>1.10 s</td><td[^>]*>880 ms</td><td[^>]*>1.65 s<`, `forecast, 90% band`)

	suite := results.Summarise(synthetic.Forecast(synthetic.Suite(1), 0.1))[0]
	digest := render(t, table.Plain, report.Digest(suite)...)
	if rows := regexp.MustCompile(`(?m)^lu +192 .* -20\.\.\+25% `).FindAllString(digest, -1); len(rows) != 2 {
		t.Errorf("the digest has %d forecasts of LU:\n%s", len(rows), digest)
	}
	for line := range strings.Lines(digest + render(t, table.Plain, report.Full(suite)...)) {
		if utf8.RuneCountInString(line) > 101 {
			t.Errorf("wider than 100 columns: %s", line)
		}
	}
}

func TestTheVerdictFollowsTheForecastsNotTheFloor(t *testing.T) {
	for spread, verdict := range map[float64]string{0.05: "can be trusted here", 0.22: "can be trusted only as a rough guide", 1: "cannot be trusted"} {
		s := results.Summarise(synthetic.Forecast(synthetic.Suite(1), spread))[0]
		matches(t, render(t, table.Plain, report.Digest(s)...), "^The forecasts "+verdict)
	}
	matches(t, render(t, table.Plain, report.Digest(results.Summarise(synthetic.Suite(1))[0])...), `none was made beforehand`)

	run := twoCells(synthetic.Around(1)...)
	run.Header.Saved = &results.SavedMachine{Warnings: []string{"it is from another CPU"}}
	run.Records[1].Calibration.Drift = &results.Drift{Compute: new(0.3)}
	matches(t, pageOf(t, results.Summarise(run)[0]), `too few to show`, `has drifted.*computation takes 30% longer`, `from another CPU`)
}

func TestALopsidedIntervalShowsBothEnds(t *testing.T) {
	s := results.Summarise(twoCells(0.9, 0.95, 1, 1, 2, 2.33))[0]
	matches(t, render(t, table.Plain, report.Full(s)...), `1.00 s +-10\.\.\+133% `)
	matches(t, pageOf(t, s), `>1.00 s</td><td[^>]*>900 ms</td><td[^>]*>2.33 s<`)
}

func TestAPartialRunSaysSo(t *testing.T) {
	run := twoCells(1, 1, 1)
	run.Header.Command = []string{"gong", "bench", "--label", "my run", "--kernel", "dot", "--weak", "--p=2"}
	run.Records = append(run.Records, results.Record{Stop: &results.Stop{Reason: "the disk is full"}})
	s := results.Summarise(run)[0]
	s.Keep("--runner ng", func(r results.Result) bool { return r.Runner == "ng" })
	for _, text := range []string{pageOf(t, s), strings.ReplaceAll(render(t, table.Plain, report.Full(s)...), "\n", " ")} {
		matches(t, text, `incomplete \(the disk is full\): it has 6 of its 24 samples`, `chosen by --kernel dot --weak --p=2\.`,
			`filtered by --runner ng: it shows 1 of 2 cells`)
	}
	matches(t, pageOf(t, s), `--label &#39;my run&#39;`)
	if whole := pageOf(t, results.Summarise(twoCells(synthetic.Around(1)...))[0]); strings.Contains(whole, `class="caution"`) {
		t.Error("a whole run has a caution")
	}
}

func TestSimulatedTimesAreNeverCalledMeasured(t *testing.T) {
	s := results.Summarise(synthetic.Simulated())[0]
	tables := slices.Concat(report.Digest(s), report.Full(s), report.Comparison{Old: s, New: s, Cells: results.Compare(s, s, 0.05, 0)}.Tables())
	for _, metric := range report.Metrics() {
		tables = append(tables, report.Pivot{Metric: metric, Columns: []string{"delay"}}.Table(s))
	}
	var all strings.Builder
	page, _, _ := strings.Cut(pageOf(t, s), `id="terms"`)
	all.WriteString(regexp.MustCompile(`(?s)<style>.*</style>|title="[^"]*"`).ReplaceAllString(page, ""))
	all.WriteString(render(t, table.LaTeX, tables...))
	for _, f := range figure.All(s) {
		all.WriteString(f.Caption)
	}
	if found := regexp.MustCompile(`(?i).{0,40}(measured|median|interval|significantly faster|Whitney).{0,40}`).FindAllString(all.String(), 5); found != nil {
		t.Errorf("simulated times are described as %q", found)
	}
	// dot takes 2,000 alone, and 2000/8 + 8·11 + 21 = 359 on the hypercube.
	matches(t, render(t, table.Plain, tables...), `^bsp +8 +hypercube +10 +359 +5.57 +70% `, `^bsp +8 +hypercube +90% +70% +57%$`)
}

func TestControlCharactersReachNoPage(t *testing.T) {
	const label = "a\x00b\x1b[2J\x07\x7f\u0085\u202e\xff\r"
	run := twoCells(1)
	run.Header.Label, run.Header.Command, run.Header.Environment.CPU = label, []string{label}, label
	run.Header.Plan[0].Kernel, run.Header.Plan[1].Kernel = label, label
	run.Records = append(run.Records, results.Record{Failure: &results.Failure{Error: label}})
	page := pageOf(t, results.Summarise(run)[0])
	if i := strings.IndexFunc(page, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); i >= 0 || !utf8.ValidString(page) {
		t.Errorf("the page has %q, or is not UTF-8", page[max(0, i):][:20])
	}
}
