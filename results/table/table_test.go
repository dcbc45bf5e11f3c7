package table_test

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gongbench/gong/results/table"
)

func TestNumbersAreShownForPeople(t *testing.T) {
	for want, cell := range map[string]table.Cell{
		"812 ns": table.Seconds(8.12e-7), "1.00 ms": table.Seconds(999.7e-6), "35.2 s": table.Seconds(35.21), "0 s": table.Seconds(0),
		"12,346 s": table.Seconds(12345.6), "10.0 µs": table.Seconds(1e-5), "-2.50 ms": table.Seconds(-0.0025),
		"4,032": table.Count(4032), "-123,456": table.Count(-123456), "999": table.Count(999), "6.55e+09": table.Count(6.55e9),
		"0.0123": table.Real(0.01234), "10.0": table.Real(9.999), "0.100": table.Real(0.1), "1.20e-05": table.Real(1.2e-5),
		"47.0 Mflop/s": table.Rate(4.7e7, "flop/s"), "1.00 GB/s": table.Rate(999.9e6, "B/s"),
		"4.2%": table.Percent(0.042), "10%": table.Percent(0.0999), "+4%": table.SignedPercent(0.04),
		"-84%": table.SignedPercent(-0.84), "0%": table.SignedPercent(-0.001), "+1,200%": table.SignedPercent(12),
	} {
		if cell.Text != want {
			t.Errorf("%g is shown as %q, want %q", cell.Value, cell.Text, want)
		}
	}
	for _, show := range []func(float64) table.Cell{table.Seconds, table.Real, table.Percent, table.SignedPercent, table.Count[float64]} {
		for _, cell := range []table.Cell{show(math.NaN()), show(math.Inf(1)), table.Optional(nil, show)} {
			if cell.Text != "-" {
				t.Errorf("an unknown value is shown as %q", cell.Text)
			}
		}
	}
}

func render(t *testing.T, format table.Format, tables ...table.Table) string {
	t.Helper()
	var out strings.Builder
	if err := table.Write(&out, format, tables...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	example := table.Table{Title: "Times", Notes: []string{"A note."},
		Columns: slices.Concat(table.Left("kernel"), table.Grouped("tcp", table.Right("time", "error")))}
	example.Add(table.Text("lu"), table.Seconds(1.25e-5), table.SignedPercent(-0.5))
	example.Add(table.Text("日本"), table.Unknown())
	for format, want := range map[table.Format]string{
		table.Plain: `Times
        ---- tcp -----
kernel     time  error
------  -------  -----
lu      12.5 µs   -50%
日本          -
A note.
`,
		table.CSV: "kernel,tcp time,tcp error\nlu,1.25e-05,-0.5\n日本,,\n",
		table.Markdown: `**Times**

| kernel | tcp time | tcp error |
|:-------|---------:|----------:|
| lu     |  12.5 µs |      -50% |
| 日本   |        - |           |

A note.
`,
	} {
		if diff := cmp.Diff(want, render(t, format, example)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
	if got := render(t, table.LaTeX, example); !strings.Contains(got, "\\midrule\nlu & 12.5 $\\mu$s & $-$50\\% \\\\\n") {
		t.Errorf("LaTeX lacks the first row:\n%s", got)
	}
}

func TestHeadingsAndEmptyCellsKeepTheirPlace(t *testing.T) {
	odd := table.Table{Columns: slices.Concat(table.Left("", "t_µs"), table.Grouped("a long group", table.Right("x")))}
	odd.Add()
	odd.Add(table.Text(""), table.Text("  b"), table.Count(1))
	const want = "         a long group\n   t_µs             x\n-  ----  ------------\n\n     b              1\n"
	if got := render(t, table.Plain, odd); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct {
		format     table.Format
		text, want string
	}{
		{table.Plain, "a\nb\x1b[31m", "a b [31m"},
		{table.Markdown, "<script>|_x_ [a](b) `c`", "&lt;script&gt;\\|\\_x\\_ \\[a\\](b) \\`c\\`"},
		{table.LaTeX, `50%_a&b\input{x}--p`, `50\%\_a\&b\textbackslash{}input\{x\}-{}-p`},
		{table.LaTeX, "[1]日é", "{[}1{]}{[}U+65E5{]}é"},
	} {
		one := table.Table{Title: c.text, Columns: table.Left(c.text), Rows: [][]table.Cell{{table.Text(c.text)}}, Notes: []string{c.text}}
		if got := render(t, c.format, one); strings.Count(got, c.want) != 4 {
			t.Errorf("%s should have %q as title, heading, cell and note:\n%s", c.format, c.want, got)
		}
	}
	for text, want := range map[string]string{"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", `a,"b"`: `a,"b"`} {
		one := table.Table{Columns: table.Left(text), Rows: [][]table.Cell{{table.Text(text)}}}
		got, err := csv.NewReader(strings.NewReader(render(t, table.CSV, one))).ReadAll()
		if err != nil || !cmp.Equal(got, [][]string{{want}, {want}}) {
			t.Errorf("%q reads back from CSV as %q, %v", text, got, err)
		}
	}
}

func TestNotesWrapAndWideTablesAreKnown(t *testing.T) {
	for line := range strings.Lines(render(t, table.Plain, table.Table{Notes: []string{strings.Repeat("word ", 100)}})) {
		if len(line) > 101 {
			t.Errorf("a line has %d characters", len(line)-1)
		}
	}
	for width, want := range map[int]bool{97: true, 98: false} {
		if wide := (table.Table{Columns: table.Left("µ", strings.Repeat("x", width))}); wide.Fits() != want {
			t.Errorf("Fits is %v at %d columns", !want, width+3)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, format := range []table.Format{table.Plain, table.CSV, table.Markdown, table.LaTeX} {
		if table.Write(fullDisk{}, format, table.Table{Columns: table.Left("a")}) == nil {
			t.Errorf("%s hides the error", format)
		}
	}
}

func BenchmarkTenThousandRows(b *testing.B) {
	long := table.Table{Columns: slices.Concat(table.Left("formula"), table.Right("p", "n", "cost", "time"))}
	for i := range 10_000 {
		x := float64(i)
		long.Add(table.Text("dot"), table.Count(i%100), table.Count(i), table.Real(7*x), table.Seconds(1e-6*x))
	}
	for _, format := range []table.Format{table.Plain, table.Markdown, table.CSV} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := table.Write(io.Discard, format, long); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
