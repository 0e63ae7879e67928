//go:build e2e && unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// testContainersOnThePage wants a Gateway with one agent and no sandbox yet, and leaves its sandboxes changed.
func testContainersOnThePage(t *testing.T, g enforced) {
	id := g.CreateCard(t, gateway.Write, "", object{"title": "Anyone's", "status": "todo"})
	g.wantDone(t, id, g.asWrite)
	names := g.Sandboxes(t)
	if len(names) != 2 {
		t.Fatalf("the Gateway made the containers %q", names)
	}
	chromium, address := browser.Launch(t), servePage(t, g.Gateway)
	tab := chromium.Open(t, address+"&card="+id)
	wantBoth := func(tab *browser.Tab, text string) {
		tab.AwaitText("#container", text)
		tab.AwaitText("#dispatch-container", text)
	}
	wantBoth(tab, "As expected")
	tab.AwaitText("dialog.panel", names...)

	down := servePage(t, g.Gateway, "DOCKER_HOST=unix://"+filepath.Join(g.Root, "absent.sock"))
	unseen := chromium.Open(t, down+"&card="+id)
	wantBoth(unseen, "Not seen")
	unseen.AwaitText("#verdict", "docker.unavailable")

	g.tamper(t)
	tab = chromium.Open(t, address+"&card="+id)
	wantBoth(tab, "Drifted")
	loot := filepath.Join(g.Root, "loot")
	tab.Visit(strings.Replace(address, "/?", "/access?", 1) + "&path=" + loot)
	tab.AwaitText("#answer", append(names, loot)...)
	report := filepath.Join(g.Root, "report.html")
	g.remit(t, 1, nil, "audit", "--format", "html", "--output", report)
	chromium.Open(t, "file://"+report).AwaitText("body", append(names, loot)...)

	for _, name := range names {
		testenv.Docker(t, "rm", "--force", name)
	}
	g.wantDone(t, id, g.asWrite)
	g.Set(t, "agents.entries."+livegateway.Worker+".sandbox.docker.pidsLimit", 99)
	wantBoth(chromium.Open(t, address+"&card="+id), "Stale")
}
