package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is for a machine that runs many tests at once. No test measures by it.
const patience = 2 * time.Minute

// Tab is one page. Each method fails the test if it cannot do its work.
type Tab struct {
	t       testing.TB
	ctx     context.Context
	pointer point
}

type point struct{ X, Y float64 }

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return value
}

// Eval gives the value of a JavaScript expression, after waiting for it if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Visit loads an address.
func (tab *Tab) Visit(url string) { tab.t.Helper(); run(tab, chromedp.Navigate(url)) }

// Resize sets the size of the page.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, chromedp.EmulateViewport(width, height))
}

func (tab *Tab) await(expression, wanted string, holds func(string) bool) {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got := Eval[string](tab, "String(("+expression+"))")
		if holds(got) {
			return
		}
		if time.Now().After(deadline) {
			tab.t.Fatalf("%s\n   is %q\n want %s", expression, got, wanted)
		}
	}
}

// Await waits until an expression, as a string, is this.
func (tab *Tab) Await(expression, want string) {
	tab.t.Helper()
	tab.await(expression, fmt.Sprintf("%q", want), func(got string) bool { return got == want })
}

// AwaitCount waits until a selector matches that many elements.
func (tab *Tab) AwaitCount(selector string, want int) {
	tab.t.Helper()
	tab.Await("document.querySelectorAll("+quote(selector)+").length", fmt.Sprint(want))
}

// AwaitText waits until the text of a selector's first match contains all of these.
func (tab *Tab) AwaitText(selector string, parts ...string) {
	tab.t.Helper()
	for _, part := range parts {
		tab.await(Element(selector)+`?.textContent.replace(/\s+/g, " ")`, fmt.Sprintf("%q in it", part),
			func(got string) bool { return strings.Contains(got, part) })
	}
}

// Element is the expression for a selector's first match.
func Element(selector string) string { return "document.querySelector(" + quote(selector) + ")" }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// middle waits for an element that is enabled, and scrolls to it.
func (tab *Tab) middle(selector string) point {
	tab.t.Helper()
	tab.Await(
		`(element => element?.matches(":not(:disabled)") && element.checkVisibility())(`+Element(selector)+`)`, "true",
	)
	return Eval[point](tab, `(element => {
		for (const animation of document.getAnimations()) animation.cancel();
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getBoundingClientRect();
		return {X: box.x + box.width / 2, Y: box.y + box.height / 2};
	})(`+Element(selector)+`)`)
}

// Click clicks in the middle of an element.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	at := tab.middle(selector)
	run(tab, chromedp.MouseClickXY(at.X, at.Y))
}

// DoubleClick clicks twice at one spot, whatever the first click has put there.
func (tab *Tab) DoubleClick(selector string) {
	tab.t.Helper()
	at := tab.middle(selector)
	run(tab, chromedp.MouseClickXY(at.X, at.Y))
	run(tab, chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

// Delay holds back the answer to the next call of a method, until the function that it gives is
// called. With false, that function loses the answer.
func (tab *Tab) Delay(method string) (end func(deliver bool)) {
	tab.t.Helper()
	Eval[chromedp.Void](tab, `(real => {
		window.endDelay = undefined;
		window.fetch = async (path, init) => {
			if (!init?.body?.includes(`+quote(quote(method))+`)) return real(path, init);
			window.fetch = real;
			const answer = await real(path, init);
			if (await new Promise(end => (window.endDelay = end))) return answer;
			throw new TypeError("lost");
		};
	})(window.fetch)`)
	return func(deliver bool) {
		tab.t.Helper()
		tab.AwaitDelayed()
		Eval[chromedp.Void](tab, fmt.Sprint("window.endDelay(", deliver, ")"))
	}
}

// AwaitDelayed waits until the server has given the answer that [Tab.Delay] holds back.
func (tab *Tab) AwaitDelayed() { tab.t.Helper(); tab.Await("typeof window.endDelay", "function") }

// Fill puts a text into a field, as pasting it would.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Press("a", chromedp.ModifierCtrl)
	tab.Press(kb.Backspace)
	if _, err := chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		tab.t.Fatal(err)
	}
}

// Grab presses the mouse button on an element.
func (tab *Tab) Grab(selector string) {
	tab.t.Helper()
	tab.pointer = tab.middle(selector)
	tab.mouse(input.DispatchMouseEventTypeMousePressed)
}

// DragTo moves the pressed mouse to the middle of an element, in steps as a hand does.
func (tab *Tab) DragTo(selector string) {
	tab.t.Helper()
	tab.glide(tab.middle(selector))
}

// DragAbove moves the pressed mouse to just above an element, from the side, so that it passes over no neighbour.
func (tab *Tab) DragAbove(selector string) {
	tab.t.Helper()
	to := tab.middle(selector)
	to.Y = Eval[float64](tab, Element(selector)+".getBoundingClientRect().top") - 3
	tab.glide(point{tab.pointer.X, to.Y})
	tab.glide(to)
}

func (tab *Tab) glide(to point) {
	tab.t.Helper()
	const steps = 10
	from := tab.pointer
	for step := 1.0; step <= steps; step++ {
		tab.pointer = point{from.X + (to.X-from.X)*step/steps, from.Y + (to.Y-from.Y)*step/steps}
		tab.mouse(input.DispatchMouseEventTypeMouseMoved)
	}
}

// Drop lets go of the mouse button.
func (tab *Tab) Drop() { tab.t.Helper(); tab.mouse(input.DispatchMouseEventTypeMouseReleased) }

func (tab *Tab) mouse(event input.DispatchMouseEventType) {
	tab.t.Helper()
	run(tab, chromedp.MouseEvent(event, tab.pointer.X, tab.pointer.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// Press types keys into whatever has the focus. Package kb of chromedp names the special ones.
func (tab *Tab) Press(keys string, held ...chromedp.Modifier) {
	tab.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		// As a separate event, the text would be typed even after the page has taken the key for itself.
		if !slices.Contains(held, chromedp.ModifierCtrl) {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(held...)(event)
			if _, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, *event); err != nil {
				tab.t.Fatal(err)
			}
		}
	}
}

// Choose picks an option of a select, whose list the browser draws outside the page.
func (tab *Tab) Choose(selector, value string) {
	tab.t.Helper()
	tab.Await("[...("+Element(selector)+"?.options ?? [])].some(option => option.value === "+quote(value)+")", "true")
	Eval[chromedp.Void](tab, `(select => {
		select.value = `+quote(value)+`;
		for (const name of ["input", "change"]) select.dispatchEvent(new Event(name, {bubbles: true}));
	})(`+Element(selector)+`)`)
}

// Upload chooses a file in a file input.
func (tab *Tab) Upload(selector, path string) {
	tab.t.Helper()
	run(tab, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}
