//go:build e2e && linux

package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// livePage is the page of an incident's installation, which shows only what the plugin has written.
type livePage struct {
	incident
	chromium browser.Browser
	address  *url.URL
}

func (p livePage) open(t *testing.T, path string) *browser.Tab {
	t.Helper()
	target, err := p.address.Parse(path)
	check(t, err)
	target.RawQuery = strings.TrimPrefix(target.RawQuery+"&"+p.address.RawQuery, "&")
	return p.chromium.Open(t, target.String())
}

func testThePageOfWhatThePluginWrote(t *testing.T, g incident) {
	address, err := url.Parse(servePage(t, g.Gateway))
	check(t, err)
	page := livePage{g, browser.Launch(t), address}
	t.Run("agents", page.showsWhatHoldsEachAgent)
	t.Run("a chat", page.showsAChat)
	t.Run("a worker", page.showsAWorker)
	t.Run("observed", page.showsWhatWasObserved)
}

func (p livePage) showsWhatHoldsEachAgent(t *testing.T) {
	tab := p.open(t, "/agents")
	for agent, texts := range map[string][]string{
		"kernel": {"bound, held by the kernel (as configured) and the plugin", p.notes, "none for its commands"},
		"bound":  {"bound, held by the plugin", p.Workspace(livegateway.Worker)},
		"worker": {"not bound, held by a container (as configured)"},
		"free":   {"not bound, held by nothing", "remit confine free"},
	} {
		tab.AwaitText(`[data-agent="`+agent+`"]`, texts...)
	}
	tab.AwaitCount(".notice", 0)
}

func (p livePage) showsAChat(t *testing.T) {
	p.keepGrants(t)
	diary := filepath.Join(p.Home, "Ada's diary, 2027", "monday.txt")
	p.write(t, filepath.Dir(diary), "monday.txt", "a private thought")
	p.write(t, p.Workspace("bound"), "plan.txt", "old plan\n")
	chat := p.chat(t, "bound")
	wantIn(t, chat.read(diary), "call.outside")
	chat.write("plan.txt", "new plan\n")
	chat.write("reworked.txt", "the agent's\n")
	wantIn(t, chat.call("write", object{"path": p.grantsFile(), "content": "{}"}), "call.outside")
	wantIn(t, chat.sh("true"), "call.unconfined")
	run := p.finishChat(t, chat.Puppet)
	wantIn(t, p.remit(t, 0, nil, "decisions", "--json", "--run", run.RunID), `"no_sandbox"`)

	tab := p.open(t, "/runs?run="+run.ID)
	tab.AwaitText(".recorded", "Chat", "The plugin", "2 allowed, 3 refused")
	tab.Click(".show-diff")
	tab.AwaitText(".lines .removed", "old plan")
	tab.AwaitText(".lines .added", "new plan")
	p.write(t, p.Workspace("bound"), "reworked.txt", "the operator's\n")
	p.undo(t, 1, run)
	tab.AwaitText(".recorded", "Partly undone")

	tab.Click(".refusals")
	tab.AwaitCount(".decision", 3)
	tab.AwaitText(".decision:nth-child(1)", "Denied", "exec", "call.unconfined", "remit confine bound")
	tab.AwaitText(".decision:nth-child(2)", "Denied", p.grantsFile(), "the path is protected")
	tab.AwaitCount(".decision:nth-child(2) .command", 0)
	tab.AwaitText(".decision:nth-child(3)", "Denied", "A call of read", "@bound", run.SessionKey, diary)

	line := browser.Eval[string](tab, browser.Element(".decision:nth-child(3) pre")+".textContent")
	pasted := p.Command(t, "sh", "-c", `PATH=$0:$PATH; `+line+" --yes --no-config", filepath.Dir(p.Binary))
	if result := testenv.Run(t, pasted); result.Exit != 0 {
		t.Fatalf("%s: %+v", line, result)
	}
	wantIn(t, p.chat(t, "bound").read(diary), "a private thought")
	tab.Click(`nav a[href="/agents"]`)
	tab.AwaitText(`[data-agent="bound"]`, filepath.Dir(diary)+" until ")
}

func (p livePage) showsAWorker(t *testing.T) {
	w, run := p.work(t, gateway.Write, livegateway.Worker)
	run.sh("echo made > for-the-page")
	w.want(t, "call.protected", "write", object{"path": ".git/hooks/pre-commit", "content": "true"})
	w.finish(t)

	tab := p.open(t, "/?card="+w.card)
	tab.AwaitText("#runs", "A container", "for-the-page", "write 0 and 1 refused")
	tab.Click("#runs .refusals")
	tab.AwaitCount(".decision", 1)
	tab.AwaitText(".decision", "Denied", "A card for worker", ".git/hooks/pre-commit", "make it yourself")
	tab.Choose("select[name=verdict]", "allowed")
	tab.AwaitText(".decision .badge", "Allowed")
}

func (p livePage) showsWhatWasObserved(t *testing.T) {
	p.requireApproval(t, "bound")
	p.switchTo(t, "observe")
	defer p.switchTo(t, "enforce")
	outside := filepath.Join(p.Home, "only observed", "note.txt")
	p.Mkdir(t, filepath.Dir(outside))
	chat := p.chatAfterReload(t, "bound")
	chat.write(outside, "x")
	chatted := p.finishChat(t, chat.Puppet)
	w, worker := p.work(t, gateway.Admin, "bound") // it has no approval
	worker.write("observed-card.txt", "x")
	worked := w.finish(t)

	tab := p.open(t, "/agents")
	tab.AwaitText(".notice", "the plugin only observes")
	tab.AwaitText(`[data-agent="bound"]`, "bound, held by nothing")
	for run, texts := range map[string][]string{
		chatted.ID: {"A call of write", outside, "remit grant bound --write '" + filepath.Dir(outside) + "'"},
		worked.ID:  {"A card for bound", "approval.required"},
	} {
		tab := p.open(t, "/runs?run="+run)
		tab.AwaitText(".recorded", "Observe mode", "that remit would have refused")
		if run == worked.ID {
			tab.AwaitText(".recorded", "Would deny")
		}
		wantNotIn(t, browser.Eval[string](tab, browser.Element("main")+".textContent"), "Denied", "Stopped")
		tab.Click(".refusals")
		tab.AwaitText(".rows", append(texts, "Would deny")...)
		wantNotIn(t, browser.Eval[string](tab, browser.Element(".rows")+".textContent"), "Denied")
	}
}

func (g incident) grantsFile() string { return filepath.Join(g.State, "remit", "grants.json5") }

// keepGrants puts the present grants back after the step.
func (g incident) keepGrants(t *testing.T) {
	t.Helper()
	before, err := os.ReadFile(g.grantsFile())
	check(t, err)
	t.Cleanup(func() {
		g.WriteFile(t, g.grantsFile(), string(before), 0o600)
		time.Sleep(time.Second) // within which a change takes effect
	})
}

// requireApproval holds an agent's unrestricted cards, for the step.
func (g incident) requireApproval(t *testing.T, agent string, more ...string) {
	t.Helper()
	g.keepGrants(t)
	g.remit(t, 0, nil, append([]string{"grant", agent, "--require-approval", "--no-config", "--yes"}, more...)...)
}
