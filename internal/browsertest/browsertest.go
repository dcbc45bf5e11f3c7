// Package browsertest opens a page in Chromium for a test. The browser can reach nothing but the test's own server.
package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A Browser is one tab. The test fails if a page in it loads anything else, or writes to the console.
type Browser struct {
	Context context.Context
	server  *httptest.Server
	pages   sync.Map
	served  int
}

// Start starts Chromium, or skips the test.
func Start(t *testing.T) *Browser {
	t.Helper()
	path := find(t)
	b := &Browser{}
	b.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, _ := b.pages.Load(r.URL.Path)
		fmt.Fprint(w, page)
	}))
	t.Cleanup(b.server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 1000),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// As with a page from a file, Back loads it anew.
		chromedp.Flag("disable-back-forward-cache", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	t.Cleanup(cancel)
	b.Context, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			// The browser asks for an icon of its own accord, now and then.
			asked := strings.TrimPrefix(e.Request.URL, b.server.URL)
			if _, ours := b.pages.Load(asked); !ours && asked != "/favicon.ico" {
				t.Errorf("the page asks for %s", e.Request.URL)
			}
		case *log.EventEntryAdded:
			t.Errorf("the browser logs: %s", e.Entry.Text)
		case *runtime.EventExceptionThrown:
			t.Errorf("the page throws: %v", e.ExceptionDetails)
		case *runtime.EventConsoleAPICalled:
			t.Errorf("the page calls console.%s", e.Type)
		}
	}))
	t.Cleanup(cancel)
	return b
}

func find(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("chromium is slow to start")
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("chromium is not installed")
	return ""
}

// Open goes to the page, at an address of its own.
func (b *Browser) Open(t *testing.T, page string) {
	t.Helper()
	b.served++
	path := fmt.Sprintf("/%d.html", b.served)
	b.pages.Store(path, page)
	b.Do(t, chromedp.Navigate(b.server.URL+path))
}

// Do takes the steps in order.
func (b *Browser) Do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.Context, steps...); err != nil {
		t.Fatal(err)
	}
}

// Click clicks the first element that the selector finds.
func (b *Browser) Click(t *testing.T, selector string) {
	t.Helper()
	b.Do(t, chromedp.Click(chromedp.CSS(selector)))
}

// Type replaces the text of an input, key by key.
func (b *Browser) Type(t *testing.T, selector, text string) {
	t.Helper()
	b.Do(t, chromedp.Focus(chromedp.CSS(selector)))
	Evaluate[bool](t, b, `document.activeElement.select(), true`)
	b.Do(t, chromedp.KeyEvent("\b"+text))
}

// Evaluate returns the value of a JavaScript expression, or of the promise that it makes.
func Evaluate[T any](t *testing.T, b *Browser, expression string) T {
	t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}
