//go:build slow && unix

package web_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

func TestThePageStartsAndStopsWhatItShows(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"dispatch": dispatchesItsPreview, "run": runsTheCardOnShow, "taking back": takesBackTruthfully,
		"own changes": runsAfterItsOwnChanges, "observing": saysWhatItOnlyObserves, "fixes": namesTheCardInItsFixes,
	})
}

const (
	startMethod = "workboard.cards.start"
	abortMethod = "chat.abort"
)

// workshop is an admin's page beside a stand-in Gateway. No agent has a sandbox, so the gate allows the page's own
// cards, and denies those that are made elsewhere.
type workshop struct {
	*site
	mu      sync.Mutex
	calls   []string // each method, with the card that it names
	refusal error
}

func newWorkshop(t *testing.T) *workshop {
	w := &workshop{site: newSite(t)}
	w.writeState("openclaw.json", `{
		gateway: {auth: {mode: "token", token: "stand-in"}},
		agents: {ownership: "explicit", entries: {a: {}, b: {}, c: {}, d: {}}}}`)
	w.serveBeside(gatewaymock.Answer(t, []string{startMethod}, w.answer))
	return w
}

func (w *workshop) serveBeside(gatewayPort int) {
	w.environ = append(w.environ, fmt.Sprint("OPENCLAW_GATEWAY_PORT=", gatewayPort)) // the last one counts
	w.serve("serve", "--as", "operator.admin")
}

func (w *workshop) answer(method string, params object) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if method != startMethod && method != abortMethod {
		return `{"session": {"key": "s", "status": "running"}}`, nil
	}
	id, _ := params["id"].(string)
	w.calls = append(w.calls, method+id)
	return `{"sessionKey": "s", "runId": "r", "aborted": true}`, w.refusal
}

func (w *workshop) refuse(refusal error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.refusal = refusal
}

// wantCalls checks the starts and aborts since the last check.
func (w *workshop) wantCalls(want ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.calls, want) {
		w.t.Errorf("the Gateway got %q, want %q", w.calls, want)
	}
	w.calls = nil
}

func (w *workshop) change(method string, params object) string {
	w.t.Helper()
	return payload[struct{ Card board.Card }](w.site, "workboard.cards."+method, params).Card.ID
}

func (w *workshop) ready(title, agent string) string {
	return w.change("create", object{"title": title, "agentId": agent, "status": "ready"})
}

func dispatchesItsPreview(t *testing.T, chromium browser.Browser) {
	w := newWorkshop(t)
	edited, reordered, deleted := w.ready("Edited", "a"), w.ready("Reordered", "b"), w.ready("Deleted", "c")
	moved := w.ready("Moved", "d")
	w.elsewhere("workboard.cards.create", object{"title": "Denied", "agentId": "a", "status": "ready"})
	tab := chromium.Open(t, w.at("/"))
	tab.Click("#dispatch")
	tab.AwaitText("dialog.dispatch", "3 would start, 1 refused, 1 waiting", "RefusedDenied", "sandbox.off")
	tab.AwaitText("dialog.dispatch li .facts", "Agent", filepath.Join(w.state, "workspace-a"), "the whole host")

	w.change("update", object{"id": edited, "notes": "And delete the rest"})
	w.change("update", object{"id": reordered, "position": 1})
	w.change("delete", object{"id": deleted})
	w.change("move", object{"id": moved, "status": "backlog"})
	tab.Click("dialog.dispatch .primary")
	tab.AwaitText("dialog.dispatch", "1 started, 1 refused, 0 waiting, 3 changed", "it changed after it was shown: notes",
		"ChangedDeleted", "it has been deleted", "its status is now backlog")
	w.wantCalls(startMethod + reordered)

	w.change("delete", object{"id": reordered})
	tab.Click("#preview-again")
	tab.AwaitText("dialog.dispatch", "1 would start")
	tab.Click("dialog.dispatch .primary")
	tab.AwaitText("dialog.dispatch", "1 started")
	w.wantCalls(startMethod + edited)
}

// runUnaware clicks Run, and has a change made before the server hears of that.
func runUnaware(tab *browser.Tab, change func()) {
	browser.Eval[chromedp.Void](tab, `(real => {
		window.sendRun = undefined;
		window.fetch = async (path, init) => {
			if (init?.body?.includes('"remit.card.run"')) {
				window.fetch = real;
				await new Promise(send => (window.sendRun = send));
			}
			return real(path, init);
		};
	})(window.fetch)`)
	tab.Click("#run")
	tab.Await("typeof window.sendRun", "function")
	change()
	browser.Eval[chromedp.Void](tab, "window.sendRun()")
}

func runsTheCardOnShow(t *testing.T, chromium browser.Browser) {
	w := newWorkshop(t)
	id := w.ready("Shown", "a")
	tab := chromium.Open(t, w.at("/?card="+id))
	runUnaware(tab, func() { w.change("update", object{"id": id, "agentId": "b"}) })
	tab.AwaitText("#worker .refusal", "it changed after it was shown: agent")
	w.wantCalls()
	runUnaware(tab, func() { w.change("update", object{"id": id, "position": 1}) })
	tab.AwaitText("#toasts", "the worker has started")
	w.wantCalls(startMethod + id)

	// The cause is on another card, so neither this one nor its verdict changes when it goes.
	busy := w.change("create", object{"title": "In the way", "agentId": "b", "status": "running"})
	tab.Click("#run")
	tab.AwaitText("#worker .refusal", "is busy with", "In the way")
	w.change("update", object{"id": busy, "title": "Still there"})
	tab.AwaitText("#worker .refusal", "Still there")
	w.change("move", object{"id": busy, "status": "done"})
	tab.AwaitCount("#worker .refusal", 0)
	w.wantCalls()

	w.refuse(errors.New("no image"))
	tab.Click("#run")
	tab.AwaitText("#worker .refusal", "The last try", "no image")
	w.change("update", object{"id": id, "agentId": "c"})
	tab.AwaitCount("#worker .refusal", 0)
}

func takesBackTruthfully(t *testing.T, chromium browser.Browser) {
	w := newWorkshop(t)
	running := object{"title": "Failing", "agentId": "a", "status": "running", "sessionKey": "s", "runId": "r"}
	restricted := w.elsewhere("workboard.cards.create", running).ID
	w.elsewhere("workboard.cards.update",
		object{"id": restricted, "workspace": object{"kind": "dir", "path": filepath.Join(w.state, "workspace-a")}})
	free, cutOff := w.change("create", running), w.change("create", running)
	damage.ExecSQL(t, filepath.Join(w.state, statedir.BoardDB), "UPDATE workboard_cards SET failure_count = 2")

	tab := chromium.Open(t, w.at("/?card="+restricted))
	tab.Click("#diagnostics form button")
	tab.AwaitText("#toasts .bad", "nothing was stopped or changed")
	tab.AwaitText("#diagnostics", "Agent b could not start this card", "is not the workspace of agent b")
	w.wantCalls()
	if card := w.stored(restricted); card.AgentID != "a" || card.Status != "running" {
		t.Errorf("stored %+v", card)
	}

	tab.Visit(w.origin + "/?card=" + free)
	tab.Click("#diagnostics form button")
	tab.AwaitText("#toasts", "the run is stopped, and the card is with b, in Ready", "workspace-b")
	w.wantCalls(abortMethod)

	tab.Visit(w.origin + "/?card=" + cutOff)
	w.refuse(errors.New("not now"))
	tab.Click("#stop")
	tab.AwaitText("#toasts .bad", "may still be running", "not now")
	w.serveBeside(testenv.FreePort(t))
	tab = chromium.Open(t, w.at("/?card="+cutOff))
	tab.Click("#take-back")
	tab.AwaitText("#toasts .bad", "is free, in Ready, but the Gateway was not reached", "may still be running")

	w.change("claim", object{"id": cutOff, "ownerId": "somebody"})
	damage.ExecSQL(t, filepath.Join(w.state, statedir.BoardDB),
		"UPDATE workboard_cards SET status = 'blocked', updated_at = 1")
	tab.Click("[data-action=unblock]")
	tab.AwaitText("#toasts", "The card is in Todo. It is still claimed")
}
