package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// patience is how long a step may take on a busy machine. It measures nothing.
const patience = time.Minute

var closeBrowser = func() {}

// browser starts the one headless Chromium that the tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	err := exec.ErrNotFound
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, missing := exec.LookPath(name); missing == nil && err != nil {
			options, err = append(options, chromedp.ExecPath(path)), nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("chromium: %w", err)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, quit := chromedp.NewContext(allocator)
	closeBrowser = func() {
		quit()
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// tab is a page in the browser. Anything on its console fails the test: an
// exception, a failed request or a breach of the content policy.
type tab struct {
	ctx context.Context
	t   testing.TB
}

func newTab(t testing.TB) tab {
	t.Helper()
	shared, err := browser()
	if shared == nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("console: %s", message)
		}
	})
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	page := tab{ctx, t}
	page.do(chromedp.EmulateViewport(1280, 900))
	return page
}

func open(t testing.TB, url string) tab {
	t.Helper()
	page := newTab(t)
	page.do(chromedp.Navigate(url))
	return page
}

func run[T any](p tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("%v; the page says:\n%s", err, text)
	}
	return value
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// until waits for an expression to be true.
func (p tab) until(expression string) {
	p.t.Helper()
	run(p, chromedp.Evaluate[bool](`new Promise(function check(resolve) {
		if (`+expression+`) resolve(true); else setTimeout(check, 20, resolve);
	})`, chromedp.EvalAwaitPromise))
}

// sees waits for an element that matches the selector and holds the text.
func (p tab) sees(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))", selector, text))
}

func (p tab) lacks(selector string) {
	p.t.Helper()
	p.until("!document.querySelector(" + strconv.Quote(selector) + ")?.checkVisibility()")
}

// centre waits for an element, scrolls to it and returns where it is. The page
// redraws at will, so tests hold places and not nodes.
func (p tab) centre(selector string) (x, y float64) {
	p.t.Helper()
	p.sees(selector, "")
	at := run(p, chromedp.Evaluate[[2]float64](`{
		const element = document.querySelector(`+strconv.Quote(selector)+`);
		element.scrollIntoView({block: 'nearest'});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`))
	return at[0], at[1]
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.centre(selector)))
}

func (p tab) drag(from, to string) {
	p.t.Helper()
	toX, toY := p.centre(to)
	fromX, fromY := p.centre(from)
	p.do(chromedp.DragAndDropXY(fromX, fromY, toX, toY))
}

func (p tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// shortcut presses a key that moves the focus to a field. press would type it
// there, as it sends the character even when the page has cancelled the key.
func (p tab) shortcut(key string) {
	p.t.Helper()
	if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key}); err != nil {
		p.t.Fatal(err)
	}
}

// choose picks an option of a menu.
func (p tab) choose(selector, value string) {
	p.t.Helper()
	p.sees(selector, "")
	run(p, chromedp.Evaluate[bool](fmt.Sprintf("Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event('change'))", selector, value)))
}

// settled waits for the report, after which the page holds still.
func (p tab) settled() {
	p.t.Helper()
	p.sees(".panel", "Machine review")
}
