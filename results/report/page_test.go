package report_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gongbench/gong/results/report"
)

func evaluate[T any](ctx context.Context, t *testing.T, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	check(t, err)
	return value
}

// browse opens the page in Chromium. The function that it returns lists the page's requests and console messages so far.
func browse(t *testing.T, page string) (context.Context, func() []string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.WindowSize(1400, 1000), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	var mutex sync.Mutex
	var events []string
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			events = append(events, "request "+strings.TrimPrefix(e.Request.URL, server.URL))
		case *log.EventEntryAdded:
			events = append(events, "log "+e.Entry.Text)
		case *runtime.EventExceptionThrown:
			events = append(events, "exception "+e.ExceptionDetails.Text)
		case *runtime.EventConsoleAPICalled:
			events = append(events, fmt.Sprint("console ", e.Type))
		}
	}))
	t.Cleanup(cancel)
	check(t, chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	return ctx, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(events)
	}
}

func TestPageInChromium(t *testing.T) {
	s := hostileSuite()
	var page strings.Builder
	check(t, report.WriteHTML(&page, s))
	ctx, events := browse(t, page.String())

	if scripts := evaluate[int](ctx, t, `document.querySelectorAll("script").length`); scripts != 1 {
		t.Errorf("the page has %d scripts", scripts)
	}
	for _, selector := range []string{"h1", "td", "option", "svg text", "code"} {
		if texts := evaluate[[]string](ctx, t, fmt.Sprintf(`Array.from(document.querySelectorAll(%q), e => e.textContent)`, selector)); !strings.Contains(strings.Join(texts, ""), hostile) {
			t.Errorf("no %s has the user's text intact", selector)
		}
	}

	// The median is the eighth column. The one failed cell has none, and stays last.
	const medians = `Array.from(document.querySelectorAll(".cells tbody tr:not([hidden]) td:nth-child(8)"), td => Number(td.dataset.v ?? -1))`
	for _, sign := range []float64{1, -1} {
		check(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS(".cells thead tr:last-child th:nth-child(8) button"))))
		got := evaluate[[]float64](ctx, t, medians)
		for i := range got {
			got[i] *= sign
		}
		if len(got) != len(s.Cells) || !slices.IsSorted(got[:len(got)-1]) || got[len(got)-1] != -sign {
			t.Errorf("sorted in direction %v: %v", sign, got)
		}
	}

	const kernels = `Array.from(document.querySelectorAll(".cells tbody tr")).filter(row => row.offsetParent).map(row => row.cells[0].textContent)`
	check(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS("select[name=kernel]"), "lu"), chromedp.SendKeys(chromedp.CSS("input[name=search]"), "2x2 NG")))
	if got := evaluate[[]string](ctx, t, kernels); !slices.Equal(got, []string{"lu", "lu"}) {
		t.Errorf("filtered to %q, want lu on ng at 2x2, on two transports", got)
	}
	if got, want := evaluate[string](ctx, t, `document.querySelector("output").value`), fmt.Sprintf("2 of %d cells", len(s.Cells)); got != want {
		t.Errorf("the count reads %q, want %q", got, want)
	}
	if got := events(); !slices.Equal(got, []string{"request /"}) {
		t.Errorf("want the page's own request and nothing else, got %q", got)
	}
}
