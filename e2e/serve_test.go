//go:build e2e && unix

package e2e

import (
	"os/exec"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// servePage gives the address of a page for the Gateway's installation.
func servePage(t *testing.T, g *livegateway.Gateway, environ ...string) string {
	cmd := exec.Command(testenv.Binary(t), "serve", "--as", gateway.Write)
	cmd.Env, cmd.Dir = append(g.Environ(t), environ...), g.Home
	address, _ := testenv.Serve(t, cmd)
	return address
}

// testPage wants an empty board, and kills the Gateway.
func testPage(t *testing.T, g *livegateway.Gateway) {
	chromium, address := browser.Launch(t), servePage(t, g)
	panel := func(t *testing.T, id string) *browser.Tab { return chromium.Open(t, address+"&card="+id) }
	todo := livegateway.Object{"status": "todo"}

	t.Run("the Gateway's own writes arrive, and a dispatch does what its preview said", func(t *testing.T) {
		tab := chromium.Open(t, address)
		tab.AwaitText(".empty", "No cards yet")
		allowed := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		refused := g.CreateCard(t, gateway.Write, "loose", nil)
		tab.AwaitText(`[data-card="`+refused+`"] .verdict`, "Denied", "sandbox.off")
		tab.Click("#dispatch")
		tab.AwaitText("dialog.dispatch", "1 would start, 1 refused")
		unlisted := g.CreateCard(t, gateway.Write, livegateway.Worker, livegateway.Object{"priority": "urgent"})
		tab.DoubleClick("dialog.dispatch .primary")
		tab.AwaitText("dialog.dispatch", "1 started, 1 refused, 1 waiting")
		if card := g.Card(t, unlisted); card.Status != "ready" {
			t.Errorf("a card that the preview did not list became %+v", card)
		}
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": unlisted}, nil)
		tab.AwaitCount(`[data-status=done] [data-card="`+allowed+`"], [data-status=ready] [data-card="`+refused+`"]`, 2)
	})

	t.Run("a dispatch leaves the cards that changed after its preview", func(t *testing.T) {
		edited := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		reordered := g.CreateCard(t, gateway.Write, "second", nil)
		tab := chromium.Open(t, address)
		tab.Click("#dispatch")
		tab.AwaitText("dialog.dispatch", "2 would start, 1 refused")
		update := func(id string, patch livegateway.Object) {
			g.Call(t, gateway.Write, "workboard.cards.update", livegateway.Object{"id": id, "patch": patch}, nil)
		}
		update(edited, livegateway.Object{"notes": "Unseen"})
		update(reordered, livegateway.Object{"position": 1})
		tab.Click("dialog.dispatch .primary")
		tab.AwaitText("dialog.dispatch", "1 started, 1 refused, 0 waiting, 1 changed", "after it was shown: notes")
		if card := g.Card(t, edited); card.Status != "ready" || g.Model.Requests(edited) > 0 {
			t.Errorf("the card became %+v", card)
		}
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": edited}, nil)
		tab.AwaitCount(`[data-status=done] [data-card="`+reordered+`"]`, 1)
	})

	t.Run("run, and stop", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		defer g.Model.Hang(id)()
		tab := panel(t, id)
		tab.Click("#run")
		livegateway.Await(t, "the worker's request", func() bool { return g.Model.Requests(id) > 0 })
		tab.AwaitText("#session-state", "Running")
		tab.Click("#stop")
		livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(id) > 0 })
		tab.Await(browser.Element("dialog.panel [name=status]")+".value", "blocked")
		tab.AwaitText("#session-state", "Killed")
	})

	// running gives a card whose model hangs until the end of the test.
	running := func(t *testing.T, agent string) (string, *browser.Tab) {
		id := g.CreateCard(t, gateway.Write, agent, todo)
		t.Cleanup(g.Model.Hang(id))
		tab := panel(t, id)
		tab.Click("#run")
		livegateway.Await(t, "the worker's request", func() bool { return g.Model.Requests(id) > 0 })
		tab.AwaitText("#session-state", "Running")
		return id, tab
	}

	t.Run("an edit survives the Gateway's writes, and taking the card back ends its run", func(t *testing.T) {
		id, tab := running(t, livegateway.Worker)
		tab.Click("#edit")
		tab.Fill("dialog.editor [name=notes]", "From the page")
		g.Call(t, gateway.Write, "workboard.cards.update",
			livegateway.Object{"id": id, "patch": livegateway.Object{"title": "From the Gateway"}}, nil)
		tab.Click("dialog.editor .primary")
		tab.AwaitText("dialog.panel", "From the Gateway", "From the page")
		tab.Click("#take-back")
		tab.AwaitText("#toasts", "the run is stopped, and the card is free")
		livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(id) > 0 })
		if card := g.Card(t, id); card.Metadata.Claim != nil || card.Status == "running" {
			t.Errorf("the card became %+v", card)
		}
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": id}, nil)
	})

	t.Run("a running card goes only to an agent that can start it", func(t *testing.T) {
		id, tab := running(t, livegateway.Worker)
		g.Call(t, gateway.Write, "workboard.cards.update", livegateway.Object{
			"id": id, "patch": livegateway.Object{"metadata": livegateway.Object{"failureCount": 2}},
		}, nil)
		tab.Choose("#diagnostics [name=agentId]", "loose")
		tab.Click("#diagnostics form button")
		tab.AwaitText("#diagnostics", "Agent loose could not start this card", "sandbox.off")
		if card := g.Card(t, id); card.Status != "running" || g.Model.Aborted(id) > 0 {
			t.Errorf("the card became %+v", card)
		}
		tab.Choose("#diagnostics [name=agentId]", "second")
		tab.Click("#diagnostics form:not([aria-busy]) button") // a form takes one request at a time
		tab.AwaitText("#toasts", "the run is stopped, and the card is with second, in Ready")
		livegateway.Await(t, "the aborted request", func() bool { return g.Model.Aborted(id) > 0 })
		tab.AwaitText("#verdict", "Allowed")
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": id}, nil)
	})

	t.Run("a finished card stays done when its run is stopped", func(t *testing.T) {
		id, tab := running(t, livegateway.Worker)
		g.Call(t, gateway.Write, "workboard.cards.complete", livegateway.Object{"id": id, "summary": "Done early"}, nil)
		tab.Await(browser.Element("dialog.panel [name=status]")+".value", "done")
		tab.Click("#stop")
		tab.AwaitText("#toasts", "the card stays Done")
	})

	t.Run("a refused run says why", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		tab := panel(t, id)
		tab.Choose("[name=engine]", "claude")
		tab.Click("#run")
		tab.AwaitText("#worker .reason", "dispatch.model")
		if card := g.Card(t, id); card.Status != "todo" || g.Model.Requests(id) > 0 {
			t.Errorf("the card became %+v", card)
		}
		other := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		tab.Press(kb.Escape)
		tab.Click(`[data-card="` + other + `"]`)
		tab.AwaitText("dialog.panel", other)
		tab.Await(`document.querySelectorAll("#worker .reason").length + document.querySelector("[name=engine]").value`, "0")
	})

	t.Run("a run that OpenClaw fails shows its error", func(t *testing.T) {
		id := failRun(t, g)
		panel(t, id).AwaitText("#attempts", cwdError)
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": id}, nil) // it keeps its claim
	})

	t.Run("open links a session and starts nothing", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		tab := panel(t, id)
		tab.Click("#open-session")
		tab.AwaitText("#session-state", "Idle")
		if card := g.Card(t, id); card.Status != "todo" || card.SessionKey == "" || g.Model.Requests(id) > 0 {
			t.Errorf("the card became %+v", card)
		}
	})

	t.Run("the Gateway is killed during a run, and after a preview", func(t *testing.T) {
		id, tab := running(t, "second")
		g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		tab.Visit(address)
		tab.Click("#dispatch")
		tab.AwaitText("dialog.dispatch", "1 would start, 1 refused")
		tab.AwaitCount("dialog.dispatch .primary:enabled", 1)
		g.Kill(t)
		tab.Click("dialog.dispatch .primary")
		tab.AwaitText("dialog.dispatch", "0 started, 1 refused, 1 waiting")
		tab.AwaitText("#gateway", "No Gateway")
		tab.Visit(address + "&card=" + id)
		tab.AwaitText("#why-off", "Workers need the Gateway")
		tab.AwaitCount("#session-state .running", 0)
		tab.Click("#take-back")
		tab.AwaitText("#toasts .bad", "is free, in Ready", "the worker may still be running")
	})
}
