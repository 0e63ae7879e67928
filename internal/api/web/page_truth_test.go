//go:build slow && unix

package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/testenv/auditcase"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
)

func TestThePageSaysWhatIsSo(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"two containers": showsBothContainers, "claims": takesACardBack, "deleting": deletesAParent,
		"history":        goesBackThroughFilters,
		"a denied claim": claimsOnlyAnAllowedCard, "flows": marksDamagedFlows, "decisions": findsADay,
		"held":           searchesHeldRecords,
		"a late failure": namesTheCardOfAFailure, "a time to come": saysWhereANewCardIs, "a second path": answersTheLastPath,
		"holders": namesTheHoldersOfAPath, "the kernel": showsWhatTheKernelHolds,
	})
}

func showsBothContainers(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	must(t, os.WriteFile(filepath.Join(s.state, "openclaw.json"),
		[]byte(`{agents: {defaults: {sandbox: {mode: "all", scope: "session"}}}}`), 0o600))
	tab := chromium.Open(t, s.at("/?card="+s.elsewhere("workboard.cards.create", object{"title": "Anyone's"}).ID))
	tab.AwaitText("#container", "agent:main:subagent:workboard-")
	tab.AwaitText("#dispatch-container", "session subagent:workboard-")
	tab.Visit(
		s.origin + "/?card=" + s.elsewhere("workboard.cards.create", object{"title": "Main's", "agentId": "main"}).ID,
	)
	tab.AwaitCount("#container, #dispatch-container", 1)
}

func showsWhatTheKernelHolds(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", "operator.admin")
	must(t, os.WriteFile(filepath.Join(s.state, "openclaw.json"), []byte(`{agents: {ownership: "explicit", entries: {
		held: {sandbox: {mode: "all", backend: "remit", workspaceAccess: "rw"}}, free: {}}}}`), 0o600))
	must(t, os.MkdirAll(filepath.Join(s.state, "remit"), 0o700))
	must(t, os.WriteFile(filepath.Join(s.state, "remit", "grants.json5"),
		[]byte(`{agents: {held: {read: "~/manuals"}}}`), 0o600))
	create := func(agent string) string {
		return payload[struct{ Card struct{ ID string } }](s, "workboard.cards.create",
			object{"title": "Of " + agent, "agentId": agent}).Card.ID
	}
	held, free := create("held"), create("free")
	tab := chromium.Open(t, s.at("/?card="+held))
	tab.AwaitText("#hold", filepath.Join(s.root, "manuals"))
	tab.AwaitText("#authority dd", "held by the kernel")
	tab.AwaitCount("#container, #authority .badge", 0)
	tab.AwaitCount(".verdict.allowed, .verdict.warned", 2)
	tab.AwaitCount(".verdict .badge", 1)
	tab.AwaitText(".verdict .badge", "Held by the kernel")
	tab.Visit(s.origin + "/?card=" + free)
	tab.AwaitText("#authority dd", "the whole host")
	tab.AwaitCount("#hold", 0)
}

func takesACardBack(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	s.elsewhere("workboard.cards.update", object{"id": guideCard, "agentId": "desk"})
	s.elsewhere("workboard.cards.claim", object{"id": guideCard, "ownerId": "somebody"})
	if refused := s.call("remit.card.takeBack",
		object{"id": guideCard, "agentId": "dcos"}); refused.OK || s.stored(guideCard).Metadata.Claim == nil {
		t.Errorf("a mistyped agent gave %+v", refused)
	}
	tab.AwaitCount("#delete:disabled", 1)
	tab.Click("#edit")
	tab.Choose(field("agentId"), "docs")
	tab.Click(saveButton)
	tab.AwaitText("dialog.editor footer", "Take it back")
	tab.Choose(field("agentId"), "desk")
	tab.Click("dialog.editor footer button")
	tab.Click("#take-back")
	tab.AwaitText("#toasts", "the card is free, in Ready")
	tab.AwaitCount("#delete:enabled", 1)
	if card := s.stored(guideCard); card.Metadata.Claim != nil {
		t.Errorf("stored %+v", card)
	}
}

func claimsOnlyAnAllowedCard(t *testing.T, chromium browser.Browser) {
	s := example(t)
	damage.ExecSQL(t, filepath.Join(s.state, statedir.BoardDB), "UPDATE workboard_cards SET updated_at = 1")
	tab := chromium.Open(t, s.at("/?card="+payrollCard))
	tab.AwaitText("#diagnostics", "The gate denies this card")
	tab.AwaitCount("[data-action=claim]", 0)
	tab.Visit(s.origin + "/?card=" + guideCard)
	tab.Click("[data-action=claim]")
	tab.AwaitText("#toasts", "The card is claimed for you")
}

func deletesAParent(t *testing.T, chromium browser.Browser) {
	s := example(t)
	child := s.elsewhere("workboard.cards.create", object{"title": "The child", "parents": []string{guideCard}})
	s.elsewhere("workboard.cards.archive", object{"id": guideCard, "archived": true})
	tab := chromium.Open(t, s.at("/?card="+child.ID))
	tab.AwaitText("#verdict", "Update the install guide, which is archived and not done")
	tab.Click("#verdict a")
	tab.AwaitText("dialog.panel h2", "Update the install guide")
	browser.Eval[bool](
		tab, "Boolean(window.confirm = question => question.includes('will no longer wait for it: The child'))",
	)
	tab.Click("#delete")
	tab.AwaitText("#toasts", "Deleted")
	tab.AwaitCount("dialog, "+tile(child.ID)+" .hold", 0)
}

func goesBackThroughFilters(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/")
	tab.Choose("select[name=agent]", "docs")
	tab.Press("/" + guideCard[9:13])
	tab.AwaitText(".empty", "No card matches")
	tab.Fill("input[name=q]", guideCard[:4])
	tab.Await(titles(""), "Update the install guide")
	for _, want := range []string{"?agent=docs", ""} {
		browser.Eval[chromedp.Void](tab, "history.back()")
		tab.Await("location.search", want)
	}
	tab.Await(browser.Element("select[name=agent]")+".value + "+browser.Element("input[name=q]")+".value", "")
	tab.AwaitText(".on-board", "Website")
	tab.Click("#dispatch")
	tab.AwaitText("dialog.dispatch", "Dry run")
	tab.Click("dialog.dispatch footer button")
	tab.Await("document.activeElement.id", "dispatch")
}

func marksDamagedFlows(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	create := func(goal string) string {
		return payload[struct{ Flow struct{ FlowID string } }](s, "tasks.flow.create", object{
			"goal": goal, "ownerKey": "agent:main:main", "controllerId": "c",
		}).Flow.FlowID
	}
	sound, harmed := create("Sound"), create("Harmed")
	damage.ExecSQL(t, filepath.Join(s.state, "state", "openclaw.sqlite"),
		"UPDATE flow_runs SET status = 'odd' WHERE flow_id = '"+harmed+"'")
	tab := chromium.Open(t, s.at("/flows"))
	tab.AwaitText("main", "Restore failed", "remit doctor")
	tab.Click(`[data-flow="` + sound + `"] summary`)
	// Somebody else cancels it while the question is open.
	browser.Eval[bool](tab, `Boolean(window.confirm = () => {
		const request = new XMLHttpRequest();
		request.open("POST", "/api/rpc", false);
		request.setRequestHeader("Content-Type", "application/json");
		request.send(JSON.stringify(`+request(t, "tasks.flow.cancel", object{"flowId": sound})+`));
		return true;
	})`)
	tab.Click(`[data-flow="` + sound + `"] .danger`)
	tab.AwaitText("#toasts .info", "The flow is cancelled")
}

func findsADay(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	var lines string
	for _, day := range []string{"03", "04"} {
		lines += `{"version":1,"id":"d` + day + `","time":"2026-10-` + day + `T12:00:00Z","cardId":"c","title":"Day ` + day +
			`","allow":true,"reasons":[],"warnings":["some.warning"]}` + "\n"
	}
	must(t, os.MkdirAll(filepath.Join(s.state, "remit"), 0o700))
	must(t, os.WriteFile(filepath.Join(s.state, "remit", "decisions.jsonl"), []byte(lines+"garbled\n"), 0o600))
	tab := chromium.Open(
		t, s.at("/decisions?day="+time.Date(2026, 10, 3, 12, 0, 0, 0, time.UTC).Local().Format(time.DateOnly)),
	)
	tab.AwaitText("main", "Day 03", "2026", "some.warning", "1 damaged line")
	tab.AwaitCount(".rows li", 1)
	browser.Eval[bool](tab, `import("/static/format.js").then(format => Boolean(window.format = format))`)
	tab.Await(`window.format.when(new Date().setHours(-24, 0, 0, 0) - 1).values[1]`, "2 days ago")
}

func searchesHeldRecords(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/held?q=plugin-state")
	tab.AwaitText("main", "card.updatedAt is not a number", "--export held-", "--set-aside")
}

func namesTheCardOfAFailure(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	first := s.elsewhere("workboard.cards.create", object{"title": "First"}).ID
	second := s.elsewhere("workboard.cards.create", object{"title": "Second"}).ID
	tab := chromium.Open(t, s.at("/?card="+first))
	tab.AwaitCount("#archive", 1)
	answer := tab.Delay("workboard.cards.archive")
	tab.Click("#archive")
	tab.Click("dialog.panel [aria-label=Close]")
	tab.Click(tile(second))
	tab.AwaitText("dialog.panel h2", "Second")
	tab.Fill("#comments textarea", "Hello")
	answer(false)
	tab.Click("#comments button")
	tab.AwaitText("#toasts", "“First”: remit did not answer", "“Second”: The comment is added")
}

func saysWhereANewCardIs(t *testing.T, chromium browser.Browser) {
	tab := chromium.Open(t, emptySite(t, "--as", api.Write).at("/"))
	tab.Click("#new")
	tab.Press("Later")
	browser.Eval[bool](
		tab,
		`(f => (f.value = "2999-01-01T00:00") && f.dispatchEvent(new Event("input", {bubbles: true})))(`+
			browser.Element(field("scheduledAt"))+")",
	)
	tab.Click(saveButton)
	tab.AwaitText("#toasts", "Created “Later”. It is in Scheduled.")
}

func answersTheLastPath(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/access?q=/srv/first")
	tab.AwaitText("main", "Who can reach /srv/first")
	tab.Fill("[name=path]", "/srv/second")
	tab.Click("form.actions button")
	tab.AwaitText("main", "Who can reach /srv/second")
}

func namesTheHoldersOfAPath(t *testing.T, chromium browser.Browser) {
	in, s := auditcase.Random(t, 0), emptySite(t)
	for _, name := range []string{"openclaw.json", statedir.BoardDB} {
		content, err := os.ReadFile(in.Path("state/" + name))
		must(t, err)
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(s.state, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(s.state, name), content, 0o600))
	}
	tab := chromium.Open(t, s.at("/access"))
	tab.Click("#access li a.push")
	tab.AwaitText("#answer", "Who can reach /")
	for _, path := range in.Paths {
		holders, writers := in.Holders(path), 0
		for _, writes := range holders {
			if writes {
				writers++
			}
		}
		tab.Visit(s.origin + "/access?path=" + url.QueryEscape(path))
		tab.AwaitText("#answer",
			path, fmt.Sprintf("%s: %d can write, %d can only read.",
				term.Count(len(holders), "holder"), writers, len(holders)-writers))
	}
}
