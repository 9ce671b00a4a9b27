// Package browser drives a real, headless Chromium for tests. Every method
// fails the test when the browser does.
package browser

import (
	"context"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// A Browser is one Chromium with one tab. It ends with its test.
type Browser struct {
	tb  testing.TB
	tab context.Context

	mu       sync.Mutex
	problems []string
}

// Start launches Chromium with a new profile.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(tb, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.WSURLReadTimeout(testenv.Patience),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it refuses to start as root otherwise
	}
	process, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(process)
	var listener sync.WaitGroup
	tb.Cleanup(func() {
		closeTab()
		stop()
		listener.Wait()
	})
	if err := chromedp.Do(tab); err != nil {
		tb.Fatalf("starting Chromium: %v", err)
	}

	b := &Browser{tb: tb, tab: tab}
	messages := chromedp.Console(tab)
	listener.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Type == "error" || m.Type == "warning" || m.Type == chromedp.ConsoleException {
				b.mu.Lock()
				b.problems = append(b.problems, m.Text)
				b.mu.Unlock()
			}
		}
	})
	return b
}

// Run performs any chromedp action in the tab.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tab, testenv.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.tb.Fatalf("Chromium: %v", err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, awaited if it is a
// promise. It works even while the page's own scripts are off.
func Eval[T any](b *Browser, expression string) T {
	b.tb.Helper()
	return Run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Open loads a page and returns its HTTP status.
func (b *Browser) Open(url string) int {
	b.tb.Helper()
	return int(Run(b, chromedp.NavigateResponse(url)).Status)
}

// Follow clicks a link or a submit button and waits for the page it leads to.
func (b *Browser) Follow(selector string) int {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tab, testenv.Patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
	if err != nil {
		b.tb.Fatalf("Chromium: following %s: %v", selector, err)
	}
	return int(response.Status)
}

// Back presses the browser's button of that name, and waits until the address has changed.
func (b *Browser) Back() {
	b.tb.Helper()
	from := Eval[string](b, "setTimeout(() => history.back()), location.href")
	testenv.Eventually(b.tb, "the page before", func() bool {
		at, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("location.href")) // It fails between the two pages.
		return err == nil && at != from
	})
}

// Type types text into a field.
func (b *Browser) Type(selector, text string) {
	b.tb.Helper()
	Run(b, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Texts returns the text of each visible element that selector matches.
func (b *Browser) Texts(selector string) []string {
	b.tb.Helper()
	return Eval[[]string](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)]
		.filter(e => e.checkVisibility()).map(e => e.textContent.trim())`)
}

// Expand opens whatever the page keeps folded, once its fonts have loaded.
func (b *Browser) Expand() {
	b.tb.Helper()
	Eval[bool](b, `for (const d of document.querySelectorAll("details")) d.open = true; document.fonts.ready.then(() => true)`)
}

// Resize sets the size of the window, in CSS pixels.
func (b *Browser) Resize(width, height int) {
	b.tb.Helper()
	Run(b, chromedp.EmulateViewport(int64(width), int64(height)))
}

// Prefer sets the system's colour scheme: "dark" or "light".
func (b *Browser) Prefer(scheme string) {
	b.tb.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.tb.Fatalf("Chromium: %v", err)
	}
}

// AllowScripts turns JavaScript on or off for the pages opened from now on.
func (b *Browser) AllowScripts(allow bool) {
	b.tb.Helper()
	params := emulation.SetScriptExecutionDisabledParams{Value: !allow}
	if _, err := chromedp.Call(b.tab, emulation.SetScriptExecutionDisabled, params); err != nil {
		b.tb.Fatalf("Chromium: %v", err)
	}
}

// Problems returns the errors and warnings on the console since the last call.
func (b *Browser) Problems() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	problems := b.problems
	b.problems = nil
	return problems
}
