//go:build slow && unix

package web_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
)

func saysWhatItOnlyObserves(t *testing.T, chromium browser.Browser) {
	const config = `{agents: {entries: {main: {}}}, plugins: {entries: {remit: {enabled: true, config: {mode: %q}}}}}`
	s := emptySite(t)
	s.writeState("openclaw.json", fmt.Sprintf(config, "observe"))
	id := s.elsewhere("workboard.cards.create", object{"title": "Goes on", "status": "running"}).ID
	tab := chromium.Open(t, s.at("/?q=would+deny&card="+id))
	tab.AwaitText(tile(id)+" .verdict.warned", "Would deny", "sandbox.off")
	tab.AwaitText("#verdict.warn", "Would deny for", "reasons if", "The plugin only observes")
	tab.AwaitText("#tally", "0 allowed and 1 that remit would deny")

	s.writeState("openclaw.json", fmt.Sprintf(config, "enforce"))
	tab.AwaitText("#verdict.bad", "Denied for", "reasons if")
	tab.AwaitCount("#observing, .tile", 0)
	tab.Visit(s.origin + "/")
	tab.AwaitText(tile(id)+" .verdict.denied", "Denied")
	tab.AwaitText("#tally", "0 allowed and 1 denied")
	// The page's styles are one sheet, in which another view's class would put a box around the agent's name.
	tab.Await("getComputedStyle("+browser.Element(".tile .meta span")+").borderTopWidth", "0px")
}

func namesTheCardInItsFixes(t *testing.T, chromium browser.Browser) {
	w := newWorkshop(t)
	id := w.ready("From before authorities", "a")
	damage.ExecSQL(t, filepath.Join(w.state, statedir.BoardDB), fmt.Sprintf(
		`UPDATE workboard_cards SET automation_json = '{"workspace": {"kind": "dir", "path": %q}}'`, w.root))
	reset := "remit workboard update " + id + " --reset-authority"
	tab := chromium.Open(t, w.at("/?card="+id))
	tab.AwaitText("#verdict .fix", reset)
	tab.Click("#run")
	tab.AwaitText("#worker .refusal .fix", reset)
	tab.Visit(w.origin + "/")
	tab.Click("#dispatch")
	tab.AwaitText("dialog.dispatch .fix", reset)
	tab.Visit(w.origin + "/decisions")
	tab.AwaitText(".decision .fix", reset)
	tab.Visit(w.origin + "/access?q=warning+authority.unknown+--reset-authority")
	tab.AwaitText("#findings .fix", reset)
}

// A change that the user has made on the page is one that the user has seen.
func runsAfterItsOwnChanges(t *testing.T, chromium browser.Browser) {
	w := newWorkshop(t)
	id := w.ready("Mine", "a")
	tab := chromium.Open(t, w.at("/?card="+id))
	run := func() {
		t.Helper()
		tab.Click("#run")
		tab.AwaitText("#toasts", "the worker has started")
		w.wantCalls(startMethod + id)
	}
	tab.Choose(".panel [name=status]", "todo")
	tab.AwaitText("#toasts", "to Todo")
	run()

	tab.Click("#edit")
	tab.Fill(".editor [name=notes]", "Other notes")
	reread := tab.Delay("remit.card")
	tab.Click(".editor .primary")
	tab.AwaitDelayed()
	tab.AwaitCount("#run:disabled", 1)
	reread(true)
	run()
}
