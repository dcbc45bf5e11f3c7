package report_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/internal/synthetic"
	"github.com/gongbench/gong/results/report"
	"github.com/gongbench/gong/results/table"
)

// program returns the path of the first of the programs that is installed, or skips the test.
func program(t *testing.T, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("%s is slow to start", names[0])
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

func TestLaTeXCompiles(t *testing.T) {
	s := hostileSuite()
	symbols := table.Table{Title: "±×·−–—≤≥≈√→…∞²³₂⌈⌉®’†µ éßŁıőŽ ^~`\"[*]<>", Columns: table.Left("[a]", "*b"), Rows: [][]table.Cell{{table.Text("[c]")}, {table.Text("*d")}}}
	long := report.Pivot{Rows: []string{"kernel"}, Columns: []string{"runner"}}.Table(s)
	wide := report.Pivot{Rows: []string{"kernel"}, Columns: []string{"transport", "runner", "p"}}.Table(s)
	comparison := report.Comparison{Old: s, New: s, Cells: results.Compare(s, s, results.Alpha, 0)[:30]}
	body := render(t, table.LaTeX, slices.Concat(report.Digest(s), []table.Table{symbols, long, wide}, comparison.Tables())...)
	matches(t, body, `\\begin\{longtable\}`, `\\begin\{tabular\}`, `\\cmidrule`, `\\resizebox`)
	typeset(t, body)
}

func typeset(t *testing.T, body string) {
	t.Helper()
	pdflatex := program(t, "pdflatex")
	if exec.Command("kpsewhich", "booktabs.sty").Run() != nil {
		t.Skip("LaTeX's booktabs package is not installed")
	}
	command := exec.CommandContext(t.Context(), pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex")
	command.Dir = t.TempDir()
	paper := "\\documentclass{article}\\usepackage{booktabs,longtable,graphicx,lscape}\\begin{document}\n" + body + "\\end{document}\n"
	check(t, os.WriteFile(filepath.Join(command.Dir, "paper.tex"), []byte(paper), 0o644))
	if log, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
}

func TestGoBenchHasEverySampleOfEachVerifiedCell(t *testing.T) {
	s := hostileSuite()
	var out strings.Builder
	check(t, report.WriteGoBench(&out, s))
	matches(t, out.String(), `^BenchmarkLU/variant=two-phase/runner=bsp/transport=tcp/grid=2x2/block=32/p=4/n=192 1 `)
	reader := benchfmt.NewReader(strings.NewReader(out.String()), "export")
	names := map[string]bool{}
	cells := slices.DeleteFunc(s.Cells, func(r results.Result) bool { return !r.Verified })
	for _, r := range cells {
		for _, want := range r.Samples {
			if !reader.Scan() {
				t.Fatalf("the export ends before %v", r.Cell)
			}
			line, ok := reader.Result().(*benchfmt.Result)
			if !ok {
				t.Fatalf("%v: %v", r.Cell, reader.Result())
			}
			if got, _ := line.Value("sec/op"); math.Abs(got/want-1) > 1e-5 {
				t.Fatalf("%s is %g s, want %g", line.Name, got, want)
			}
			names[line.Name.String()] = true
		}
	}
	if len(names) != len(cells) || reader.Scan() {
		t.Errorf("%d cells have %d names, or lines are left over", len(cells), len(names))
	}
}

func TestBenchstatAgrees(t *testing.T) {
	goTool := program(t, "go")
	run := &results.Run{Header: synthetic.Header()}
	synthetic.Add(run, synthetic.Cell("bsp", 2), results.Predicted{}, synthetic.Around(2e-3)...)
	synthetic.Add(run, synthetic.Cell("ng", 2), results.Predicted{}, synthetic.Around(3e-3)...)
	var export strings.Builder
	check(t, report.WriteGoBench(&export, results.Summarise(run)...))
	command := exec.CommandContext(t.Context(), goTool, "run", "golang.org/x/perf/cmd/benchstat", "-col", "/runner", "-")
	command.Stdin = strings.NewReader(export.String())
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	matches(t, string(out), `^Dot/.*p=2/n=1000 +2.000m ± 1% +3.000m ± 1% +\+50.00% \(p=0.000 n=12\)`)
}
