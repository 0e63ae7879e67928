//go:build slow && unix

package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv/browser"
)

const calls = `performance.getEntriesByType("resource").filter(entry => entry.name.endsWith("/api/rpc")).length`

func TestLiveUpdatesInABrowser(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"another process": followsAnotherProcess, "a drag": waitsForADrag, "typing": waitsForTyping,
		"a restart":  followsARestart,
		"a schedule": followsTheClock,
	})
}

func followsAnotherProcess(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.AwaitCount(tile(guideCard), 1)
	tab.AwaitText("#gateway", "No Gateway")
	idle := browser.Eval[int](tab, calls)
	time.Sleep(time.Second)
	tab.Await(calls, fmt.Sprint(idle))
	tab.Click("#refresh")
	tab.Await(fmt.Sprint(calls, " > ", idle), "true")

	const burst = 100
	before := browser.Eval[int](tab, calls)
	cmd := s.command("rpc")
	cmd.Stdin = strings.NewReader(strings.Repeat(
		request(t, "workboard.cards.create", object{"title": "One of many", "status": "review"})+"\n", burst,
	))
	must(t, cmd.Run())
	tab.AwaitText(column("review")+".number", fmt.Sprint(burst+1))
	if reads := browser.Eval[int](tab, calls) - before; reads > burst/2 {
		t.Errorf("%d changes were read in %d calls", burst, reads)
	}
}

func waitsForADrag(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Grab(tile(guideCard))
	tab.DragTo(column("todo"))
	tab.AwaitCount(column("todo")+".source", 1)
	next := s.events()
	next()
	before, card := browser.Eval[int](tab, calls), s.elsewhere("workboard.cards.create", object{"title": "Meanwhile"})
	next()
	tab.Await(`import("/static/live.js").then(live => (window.live = live)), window.live?.status.waiting`, "true")
	tab.Await(calls, fmt.Sprint(before))
	tab.Drop()
	s.awaitMoved(tab, guideCard, "todo")
	tab.AwaitCount(tile(card.ID), 1)
}

func waitsForTyping(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Click("#new")
	tab.Press("Half a tit")
	card := s.elsewhere("workboard.cards.create", object{"title": "Meanwhile"})
	tab.AwaitText("#link", "Changes waiting")
	tab.AwaitCount(tile(card.ID), 0)
	tab.Press("le\r")
	tab.AwaitText(column("todo"), "Meanwhile", "Half a title")
}

func followsARestart(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	s.stop()
	tab.AwaitText(".banner", "does not answer")
	card := s.elsewhere("workboard.cards.create", object{"title": "While it was away"})
	s.serve("serve", "--port", s.origin[strings.LastIndex(s.origin, ":")+1:])
	tab.AwaitText(".banner", "open the address that it printed")
	// Opening the new address in any tab gives this one the new cookie.
	browser.Eval[bool](tab, `fetch("`+s.at("/")+`").then(response => response.ok)`)
	tab.Click("#refresh")
	tab.AwaitText("#link", "Live")
	tab.AwaitCount(tile(card.ID), 1)
}

func followsTheClock(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	card := s.elsewhere("workboard.cards.create", object{
		"title": "Soon", "scheduledAt": time.Now().Add(2 * time.Second).UnixMilli(),
	})
	tab.AwaitCount(tile(card.ID)+":not(:has(.hold))", 1)
}
