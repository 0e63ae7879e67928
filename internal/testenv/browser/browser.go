// Package browser drives Chromium for tests, with a real mouse and keyboard. Start with [Launch].
package browser

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/remit/remit/internal/testenv"
)

// Browser is one Chromium, which can reach nothing but 127.0.0.1.
type Browser struct{ ctx context.Context }

// Launch starts the chromium on PATH until the end of the test.
func Launch(t testing.TB) Browser {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.Env("HOME="+testenv.Root(t)),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it does not start otherwise
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start chromium: %v", err)
	}
	return Browser{ctx}
}

// Open shows an address in a new window with cookies of its own, until the end of the test. The
// test fails if a script throws or the content security policy has to refuse something.
func (b Browser) Open(t testing.TB, url string) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext(), chromedp.WithNewWindow(true))
	tab := &Tab{t: t, ctx: ctx}
	console, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range console {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleException ||
				message.Type == chromedp.ConsoleError && message.Source != "network" {
				t.Errorf("the browser's console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-done
	})
	tab.Resize(1920, 1080)
	tab.Visit(url)
	return tab
}

// AnswerQuestions gives this answer to every confirm() from now on.
func (tab *Tab) AnswerQuestions(yes bool) {
	questions := chromedp.Events(tab.ctx, page.JavascriptDialogOpening)
	go func() {
		for _, err := range questions {
			if err != nil {
				return
			}
			_, _ = chromedp.Call(tab.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: yes})
		}
	}()
}
