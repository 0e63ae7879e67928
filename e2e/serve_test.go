//go:build e2e && unix

package e2e

import (
	"os/exec"
	"testing"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/livegateway"
)

func TestPageBesideTheRealGateway(t *testing.T) {
	t.Parallel()
	chromium := browser.Launch(t)
	g := livegateway.New(t, livegateway.Options{})
	g.AddAgent(t, "loose")
	g.Set(t, "agents.entries.loose.sandbox.mode", "off")
	g.Start(t)
	cmd := exec.Command(testenv.Binary(t), "serve", "--as", gateway.Write)
	cmd.Env, cmd.Dir = g.Environ(t), g.Home
	address, _ := testenv.Serve(t, cmd)
	panel := func(t *testing.T, id string) *browser.Tab { return chromium.Open(t, address+"&card="+id) }
	todo := livegateway.Object{"status": "todo"}

	t.Run("the Gateway's own writes arrive, and a dispatch does what its preview said", func(t *testing.T) {
		tab := chromium.Open(t, address)
		tab.AwaitText(".empty", "No cards yet")
		allowed, refused := g.CreateCard(t, gateway.Write, livegateway.Worker, nil), g.CreateCard(t, gateway.Write, "loose", nil)
		tab.AwaitText(`[data-card="`+refused+`"] .verdict`, "Denied", "sandbox.off")
		tab.Click("#dispatch")
		tab.AwaitText("dialog.dispatch", "1 would start, 1 refused")
		tab.Click("dialog.dispatch .primary")
		tab.AwaitText("dialog.dispatch", "1 started, 1 refused")
		tab.AwaitCount(`[data-status=done] [data-card="`+allowed+`"], [data-status=ready] [data-card="`+refused+`"]`, 2)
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

	t.Run("a refused run says why", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		tab := panel(t, id)
		tab.Choose("[name=engine]", "claude")
		tab.Click("#run")
		tab.AwaitText("#worker .reason", "dispatch.model")
		if card := g.Card(t, id); card.Status != "todo" || g.Model.Requests(id) > 0 {
			t.Errorf("the card became %+v", card)
		}
	})

	t.Run("open links a session and starts nothing", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, todo)
		tab := panel(t, id)
		tab.Click("#open-session")
		tab.AwaitText("#session-state", "Idle")
		if card := g.Card(t, id); card.Status != "todo" || card.SessionKey == "" || g.Model.Requests(id) > 0 {
			t.Errorf("the card became %+v", card)
		}

		g.Stop(t)
		tab.Visit(address + "&card=" + id)
		tab.AwaitText("#why-off", "Workers need the Gateway")
	})
}
