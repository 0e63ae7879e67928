package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Hold presses a key, and lets it repeat once each expression is true. It then lets go.
func (tab *Tab) Hold(key string, repeatWhen ...string) {
	tab.t.Helper()
	events := kb.Encode([]rune(key)[0])
	down, up := *events[0], *events[len(events)-1]
	down.Text = events[1].Text
	send := func(event input.DispatchKeyEventParams) {
		tab.t.Helper()
		if _, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, event); err != nil {
			tab.t.Fatal(err)
		}
	}
	send(down)
	down.AutoRepeat = new(true)
	for _, expression := range repeatWhen {
		tab.Await(expression, "true")
		send(down)
	}
	send(up)
}

// SecondClick is the second half of a double click, on an element.
func (tab *Tab) SecondClick(selector string) {
	tab.t.Helper()
	at := tab.middle(selector)
	run(tab, chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}
