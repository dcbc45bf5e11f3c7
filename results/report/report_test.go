package report_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// hostile is text that means something in each of the output formats.
const hostile = `=<script>alert(1)</script>|%_&#{\x}$ 日`

// interval matches one in a table.
const interval = `(?:±|-\d+\.\.\+)\d+%`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func render(t testing.TB, format table.Format, tables ...table.Table) string {
	t.Helper()
	var out strings.Builder
	check(t, table.Write(&out, format, tables...))
	return out.String()
}

func matches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("no match for %q in:\n%s", pattern, text)
		}
	}
}

// hostileSuite has the text wherever users can put their own.
func hostileSuite() results.Summary {
	run := synthetic.Forecast(synthetic.Suite(1), 0.1)
	run.Header.Label, run.Header.Environment.Host, run.Header.Command = hostile, hostile, []string{hostile}
	for i, cell := range run.Header.Plan {
		if cell.Kernel == "sort" {
			run.Header.Plan[i].Kernel, run.Header.Plan[i].Variant = hostile, hostile
		}
	}
	run.Records = append(run.Records, results.Record{Failure: &results.Failure{Cell: 3, Error: hostile}})
	return results.Summarise(run)[0]
}

func TestDigestIsShortAndCoversTheSuite(t *testing.T) {
	s := results.Summarise(synthetic.Suite(1))[0]
	digest := render(t, table.Plain, report.Digest(s)...)
	if lines := strings.Count(digest, "\n"); lines > 86 {
		t.Errorf("the digest has %d lines", lines)
	}
	for _, kernel := range []string{"sieve", "sort", "aggregate", "multibroadcast", "broadcast", "dot", "lu"} {
		row := regexp.MustCompile(`(?m)^` + kernel + ` +[\d,]+ +[\d.]+ .s +` + interval + ` +[\d.]+ +[\d.]+ .s( +[\d.]+ .s +[-+]?[\d,]+%){2} +[-+]?\d+%$`)
		if rows := len(row.FindAllString(digest, -1)); rows != 2 {
			t.Errorf("%s has %d full rows, want one for each transport:\n%s", kernel, rows, digest)
		}
	}
	matches(t, digest, `^lu +2,000 `, `^kernel( +bsp +mpascal +pfortran +ng){2}$`, `On ng, lu is\s+one-phase`, `^hypercube `, `^tcp +4 +8.00 Gflop/s`, `^p > cores +all +replay`)
	for line := range strings.Lines(digest + render(t, table.Plain, report.Full(s)...)) {
		if utf8.RuneCountInString(line) > 101 {
			t.Errorf("wider than 100 columns: %s", line)
		}
	}
}

func TestFullAndFlatLoseNoCell(t *testing.T) {
	s := results.Summarise(synthetic.Suite(1))[0]
	const baselines = 7
	if rows := len(regexp.MustCompile(interval).FindAllString(render(t, table.Plain, report.Full(s)...), -1)); rows != len(s.Cells)-baselines {
		t.Errorf("the tables have %d rows for %d cells", rows, len(s.Cells))
	}
	rows, err := csv.NewReader(strings.NewReader(render(t, table.CSV, report.Flat(s, hostileSuite())))).ReadAll()
	check(t, err)
	if len(rows) != 1+2*len(s.Cells) || rows[len(rows)-1][slices.Index(rows[0], "machine")] != "'"+hostile {
		t.Errorf("the CSV has %d rows, ending in %q", len(rows), rows[len(rows)-1])
	}
}

func TestAWinnerNeedsEvidenceAndAFailureIsShown(t *testing.T) {
	run := &results.Run{Header: synthetic.Header()}
	for kernel, times := range map[string][]float64{"clear": {2, 1, 3}, "close": {1, 1.004, 3}, "broken": {1, 2, 0.5}} {
		for i, runner := range []string{"bsp", "mpascal", "ng"} {
			cell := synthetic.Cell(runner, 2)
			cell.Kernel = kernel
			synthetic.Add(run, cell, results.Predicted{}, synthetic.Around(times[i])...)
		}
		if kernel == "broken" {
			run.Records = append(run.Records, results.Record{Failure: &results.Failure{Cell: len(run.Header.Plan) - 1, Error: "wrong answer"}})
		}
	}
	s := results.Summarise(run)[0]
	var page strings.Builder
	check(t, report.WriteHTML(&page, s))
	matches(t, page.String(), `mpascal in 1.00 s, ahead of bsp in 2.00 s`, `too close to call: bsp, mpascal<`, `bsp in 1.00 s, ahead of mpascal in 2.00 s`)
	matches(t, render(t, table.Plain, report.Digest(s)...), `^broken +ng +failed +-$`, `^broken, butterfly, ng, .*: wrong answer$`, `8 of 9 cells`)
}

func TestJSONHasTheAgreedFields(t *testing.T) {
	run := &results.Run{Header: synthetic.Header()}
	synthetic.Add(run, synthetic.Cell("bsp", 4), results.Predicted{BSP: new(3.0)}, 1, 2, 3)
	data, err := json.Marshal(report.NewDocument(results.Summarise(run)...))
	check(t, err)
	var document struct{ Cells []map[string]json.RawMessage }
	check(t, json.Unmarshal(data, &document))
	for field, want := range map[string]string{
		"kernel": `"dot"`, "variant": `"butterfly"`, "runner": `"bsp"`, "transport": `"goroutine"`, "p": "4", "n": "1000", "seed": "1",
		"verified": "true", "oversubscribed": "true", "samples": "[1,2,3]", "median": "2", "ci": "null",
		"predicted": `{"classic":null,"bsp":3,"link":null,"replay":null,"forecast":null}`,
	} {
		if got := string(document.Cells[0][field]); got != want {
			t.Errorf("%s is %s, want %s", field, got, want)
		}
	}
}

func TestStreamedJSONIsTheDocument(t *testing.T) {
	for _, summaries := range [][]results.Summary{{hostileSuite(), results.Summarise(twoCells(1))[0]}, {{}}} {
		var got, want strings.Builder
		check(t, report.WriteJSON(&got, summaries...))
		encoder := json.NewEncoder(&want)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		check(t, encoder.Encode(report.NewDocument(summaries...)))
		if got.String() != want.String() {
			t.Errorf("got %.300s, want %.300s", got.String(), want.String())
		}
	}
}

func TestAnyPivotHasEachCellOnce(t *testing.T) {
	s := results.Summarise(synthetic.Suite(1))[0]
	s.Cells = slices.DeleteFunc(s.Cells, func(r results.Result) bool { return r.Runner == "sequential" || r.Kernel != "lu" && r.Kernel != "dot" })
	var want []float64
	for _, r := range s.Cells {
		want = append(want, *r.Median)
	}
	slices.Sort(want)
	for seed := range 30 {
		settings := rapid.Permutation(results.Settings()).Example(seed)
		pivot := report.Pivot{Rows: settings[:seed%3], Columns: settings[3 : 3+seed%4]}
		check(t, pivot.Check())
		var got []float64
		for _, cell := range slices.Concat(pivot.Table(s).Rows...) {
			if strings.HasSuffix(cell.Text, "%") {
				got = append(got, cell.Value)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%+v shows %d times for %d cells", pivot, len(got), len(want))
		}
	}
}

// everything makes each kind of output from a result file.
func everything(t testing.TB, path string) error {
	run, err := results.Read(path)
	if err != nil {
		return err
	}
	s := results.Summarise(run)[0]
	comparison := report.Comparison{Old: s, New: s, Cells: results.Compare(s, s, results.Alpha, 0)}
	pivot := report.Pivot{Columns: []string{"runner"}, Metric: "speed-up"}
	check(t, table.Write(io.Discard, table.Plain, slices.Concat(report.Digest(s), report.Full(s), comparison.Tables())...))
	check(t, table.Write(io.Discard, table.CSV, report.Flat(s), pivot.Table(s)))
	check(t, json.NewEncoder(io.Discard).Encode(report.NewDocument(s)))
	check(t, report.WriteGoBench(io.Discard, s))
	check(t, report.WriteHTML(io.Discard, s))
	return nil
}

// Whatever the reader admits, every report can show.
func FuzzResultFile(f *testing.F) {
	clean, err := os.ReadFile("../testdata/format1.jsonl")
	check(f, err)
	seconds := regexp.MustCompile(`"(seconds|y)":[^,}]+`)
	for _, seed := range [][]byte{
		clean, clean[:len(clean)/2], []byte(`{"header":{"format":1}}`), seconds.ReplaceAll(clean, []byte(`"$1":0`)),
		seconds.ReplaceAll(clean, []byte(`"$1":1e-320`)), seconds.ReplaceAll(clean, []byte(`"$1":1e30`)),
		[]byte(strings.ReplaceAll(string(clean), "goroutine", "sim")), []byte(strings.ReplaceAll(string(clean), `"sample"`, `"other"`)),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "run.jsonl")
		check(t, os.WriteFile(path, data, 0o644))
		if err := everything(t, path); err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("the refusal does not name the file: %v", err)
		}
	})
}

// BenchmarkReport shows how the time of all reports grows with the cells: compare ns/cell.
func BenchmarkReport(b *testing.B) {
	for _, suites := range []int{1, 10} {
		b.Run(fmt.Sprintf("suites=%d", suites), func(b *testing.B) {
			run, path := synthetic.Suite(suites), filepath.Join(b.TempDir(), "run.jsonl")
			file, err := results.Create(path, run.Header)
			check(b, err)
			check(b, file.Append(run.Records...))
			check(b, file.Close())
			for b.Loop() {
				check(b, everything(b, path))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(run.Header.Plan)), "ns/cell")
		})
	}
}
