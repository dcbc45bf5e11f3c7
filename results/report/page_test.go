package report_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/gongbench/gong/internal/browsertest"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/report"
)

func pageOf(t testing.TB, s results.Summary) string {
	t.Helper()
	var page strings.Builder
	check(t, report.WriteHTML(&page, s))
	return page.String()
}

// A reader has a run's page open.
type reader struct {
	*browsertest.Browser
	results.Summary
}

func TestPageInChromium(t *testing.T) {
	r := reader{browsertest.Start(t), hostileSuite()}
	r.Keep("--kernel dot,lu,other", func(c results.Result) bool { return slices.Contains([]string{"dot", "lu", hostile}, c.Kernel) })
	r.Open(t, pageOf(t, r.Summary))
	for _, step := range []struct {
		name string
		take func(*testing.T)
	}{
		{"text", r.findsUsersTextIntact}, {"first screen", r.readsTheFirstScreen}, {"sort", r.sorts}, {"search", r.searches},
		{"back", r.goesBack}, {"export", r.exports}, {"dark", r.turnsTheLightOff}, {"phone", r.scrollsOnAPhone},
		{"print", r.prints},
	} {
		t.Run(step.name, step.take)
	}
}

func (r reader) text(t *testing.T, expression string) string {
	t.Helper()
	return browsertest.Evaluate[string](t, r.Browser, expression)
}

func (r reader) expect(t *testing.T, expression string) {
	t.Helper()
	if _, err := chromedp.Run(r.Context, chromedp.Poll[bool](expression, chromedp.WithPollingTimeout(20*time.Second))); err != nil {
		t.Errorf("%s: %v", expression, err)
	}
}

func (r reader) cells(test func(results.Result) bool) []results.Result {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(c results.Result) bool { return !test(c) })
}

// expectRows checks both the rows that are drawn and the count above them.
func (r reader) expectRows(t *testing.T, test func(results.Result) bool) {
	t.Helper()
	r.expect(t, fmt.Sprintf(`document.querySelector("output").value === "%d of %d cells" &&
		all(".cells tbody tr").filter(row => row.offsetParent).length === %[1]d`, len(r.cells(test)), len(r.Cells)))
}

func (r reader) findsUsersTextIntact(t *testing.T) {
	r.expect(t, `all("script").length === 1`)
	for _, selector := range []string{"h1", "td", "option", "svg text", "code"} {
		if !strings.Contains(r.text(t, fmt.Sprintf(`all(%q).map(e => e.textContent).join()`, selector)), hostile) {
			t.Errorf("no %s has the user's text intact", selector)
		}
	}
}

func (r reader) worst() results.Result {
	judged := r.cells(func(c results.Result) bool { return c.Verified && c.Judged() && !c.Oversubscribed })
	return slices.MaxFunc(judged, func(a, b results.Result) int {
		return cmp.Compare(math.Abs(*a.Errors.Forecast), math.Abs(*b.Errors.Forecast))
	})
}

func (r reader) readsTheFirstScreen(t *testing.T) {
	for _, size := range [][2]int64{{375, 667}, {1366, 700}} {
		r.Do(t, chromedp.EmulateViewport(size[0], size[1]))
		seen := r.text(t, `all("p").filter(p => p.getBoundingClientRect().bottom < innerHeight).map(p => p.innerText).join("\n")`)
		matches(t, seen, `^The forecasts can be trusted here`, `median error is [\d.]+%`, `The floor`, `repeatability`,
			`^The worst forecast is for `, `filtered by --kernel dot,lu,other`)
	}
	if got := r.text(t, `document.querySelector(".verdict a").textContent`); got != r.worst().String() {
		t.Errorf("the worst is said to be %s, want %v", got, r.worst().Cell)
	}
	matches(t, r.text(t, `all("#terms + dl dt").map(e => e.innerText).join("\n")`), `^classic$`, `^replay$`, `^h$`, `^oversubscribed$`)
}

func (r reader) sorts(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		r.Click(t, `.cells th[data-heading="measured median"] button`)
		got := browsertest.Evaluate[[]float64](t, r.Browser, `all(".cells tbody td:nth-child(8)").map(td => Number(td.dataset.v))`)
		for i := range got {
			got[i] *= sign
		}
		if len(got) != len(r.Cells) || !slices.IsSorted(got) {
			t.Errorf("sorted in direction %v: %v", sign, got)
		}
	}
}

func (r reader) searches(t *testing.T) {
	for words, test := range map[string]func(results.Result) bool{
		"p=2":          func(c results.Result) bool { return c.P == 2 },
		"P = 4":        func(c results.Result) bool { return c.P == 4 },
		"65536":        func(c results.Result) bool { return c.N == 65536 },
		"n=65,536 tcp": func(c results.Result) bool { return c.N == 65536 && c.Transport == "tcp" },
		"n=2e3":        func(c results.Result) bool { return c.N == 2000 },
		"2x2 NG":       func(c results.Result) bool { return c.Grid.String() == "2x2" && c.Runner == "ng" },
	} {
		r.Type(t, "input[name=search]", words)
		r.expectRows(t, test)
	}
	r.Type(t, "input[name=search]", "")
}

func (r reader) goesBack(t *testing.T) {
	other := map[string]string{"goroutine": "tcp", "tcp": "goroutine"}[r.worst().Transport]
	r.Do(t, chromedp.SendKeys(chromedp.CSS("select[name=transport]"), other))
	r.Type(t, "input[name=search]", "lu p=2")
	expectFiltered := func() {
		r.expect(t, fmt.Sprintf(`document.querySelector("select[name=transport]").value === %q &&
			document.querySelector("input[name=search]").value === "lu p=2"`, other))
		r.expectRows(t, func(c results.Result) bool { return c.Kernel == "lu" && c.P == 2 && c.Transport == other })
	}
	// The link to the worst cell must get past the filters that hide it.
	r.Click(t, ".verdict a")
	r.expectRows(t, func(results.Result) bool { return true })
	r.expect(t, fmt.Sprintf(`(row => row.cells[7].dataset.v === %q && row.getBoundingClientRect().top > 0 &&
		row.getBoundingClientRect().bottom < innerHeight)(document.querySelector("tr:target"))`,
		strconv.FormatFloat(*r.worst().Median, 'g', 15, 64)))
	r.text(t, `history.back(), ""`)
	expectFiltered()

	r.Open(t, `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>Another page`)
	r.Do(t, chromedp.NavigateBack())
	expectFiltered()
}

func (r reader) exports(t *testing.T) {
	folder := t.TempDir()
	_, err := chromedp.CallBrowser(r.Context, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
	check(t, err)
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err = chromedp.CallBrowser(r.Context, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted})
		check(t, err)
	}
	r.expect(t, `all("table").every(table => all(".tools button", table.closest(".table")).length === 4)`)
	r.Do(t, chromedp.SendKeys(chromedp.CSS("select[name=transport]"), "all"))
	r.Type(t, "input[name=search]", "alert runner=ng p=2 n=2048")
	want := r.cells(func(c results.Result) bool { return c.Kernel == hostile && c.Runner == "ng" && c.P == 2 && c.N == 2048 })
	export := func(format string) string {
		r.Click(t, ".cells [data-download="+format+"]")
		saved, err := os.ReadFile(filepath.Join(folder, "every-cell."+format))
		for deadline := time.Now().Add(20 * time.Second); len(saved) == 0 && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
			saved, err = os.ReadFile(filepath.Join(folder, "every-cell."+format))
		}
		check(t, err)
		r.Click(t, ".cells [data-copy="+format+"]")
		if copied := r.text(t, `navigator.clipboard.readText()`); copied != string(saved) {
			t.Errorf("copied %q, but downloaded %q", copied, saved)
		}
		return string(saved)
	}
	rows, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
	check(t, err)
	if len(rows) != 1+len(want) || len(want) != 2 {
		t.Fatalf("the CSV is %q, want %d cells", rows, len(want))
	}
	for _, c := range want {
		row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[3] == c.Transport })]
		for heading, value := range map[string]float64{"n": 2048, "measured high": c.CI[1], "forecast low": c.Interval[0]} {
			if got, _ := strconv.ParseFloat(row[slices.Index(rows[0], heading)], 64); math.Abs(got/value-1) > 1e-14 {
				t.Errorf("%s is %g, want %g", heading, got, value)
			}
		}
		if row[0] != "'"+hostile {
			t.Errorf("a spreadsheet would run %q", row[0])
		}
	}
	filtered := export("tex")
	if rows := strings.Count(filtered, " & ng & "); rows != len(want) {
		t.Errorf("the LaTeX has %d rows:\n%s", rows, filtered)
	}
	r.Type(t, "input[name=search]", "")
	typeset(t, filtered+r.text(t, `all("table").map(toLaTeX).join("\n")`))
}

func (r reader) turnsTheLightOff(t *testing.T) {
	const dark = `(style => parseInt(style.backgroundColor.slice(4)) < 50 && parseInt(style.color.slice(4)) > 200)(getComputedStyle(document.body))`
	r.expect(t, "!"+dark)
	_, err := chromedp.Call(r.Context, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	check(t, err)
	r.expect(t, dark+` && getComputedStyle(document.querySelector("svg")).filter.includes("invert")`)
	r.Click(t, "#theme")
	r.expect(t, "!"+dark)
}

func (r reader) scrollsOnAPhone(t *testing.T) {
	r.Do(t, chromedp.EmulateViewport(375, 667))
	r.expect(t, `document.documentElement.scrollWidth <= innerWidth`)
	// At the far right of each table, the labels and the last figure both show.
	r.expect(t, `all(".scroll").every(box => {
		box.scrollLeft = 1e6;
		const cells = all("tbody tr:first-child td", box).filter(td => td.offsetParent);
		const labels = cells.filter(td => td.matches(".label")).map(td => td.getBoundingClientRect());
		return labels[0].left >= box.getBoundingClientRect().left - 1 && labels.at(-1).right < 0.65 * innerWidth &&
			cells.at(-1).getBoundingClientRect().right <= innerWidth;
	})`)
	matches(t, r.text(t, `getComputedStyle(document.querySelector(".cells tbody td"), "::after").content`),
		`(goroutine|tcp), p.=.†?\d, n.=.\d`)
}

func (r reader) prints(t *testing.T) {
	pdftotext := program(t, "pdftotext")
	r.Type(t, "input[name=search]", "kernel=lu runner=bsp p=2 n=192 tcp two-phase")
	row := r.text(t, `all(".cells tbody tr:not([hidden]) td").slice(-8).map(td => td.textContent).join("")`)
	pdf, err := chromedp.Run(r.Context, chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize(), chromedp.PDFPageRanges("1-7")))
	check(t, err)
	command := exec.CommandContext(t.Context(), pdftotext, "-layout", "-", "-")
	command.Stdin = bytes.NewReader(pdf)
	printed, err := command.Output()
	check(t, err)
	if !strings.Contains(strings.ReplaceAll(string(printed), " ", ""), strings.ReplaceAll(row, " ", "")) || len(row) < 20 {
		t.Errorf("the print lacks the last columns of the widest table, %q:\n%s", row, printed)
	}
}
