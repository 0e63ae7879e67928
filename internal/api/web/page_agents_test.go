//go:build slow && unix

package web_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/gatewaymock"
	"github.com/remit/remit/policy"
)

const shownDecisions = `[...document.querySelectorAll("[data-decision]")].map(row => row.dataset.decision).join(" ")`

func TestAgentsAndTheirRefusalsInABrowser(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"agents": showsTheAgents, "refusals": showsRefusals, "days": keepsToADay, "a busy Gateway": sparesThePlugin,
	})
}

// paste runs a command of the page in a shell.
func (s *site) paste(tab *browser.Tab, selector, more string) {
	s.t.Helper()
	line := browser.Eval[string](tab, browser.Element(selector+" pre")+".textContent")
	cmd := exec.Command("/bin/sh", "-c", strings.Replace(line, "remit ", `"$0" `, 1)+" "+more, testenv.Binary(s.t))
	cmd.Env, cmd.Dir = s.environ, s.root
	if result := testenv.Run(s.t, cmd); result.Exit != 0 {
		s.t.Fatalf("%s: %+v", line, result)
	}
}

func showsTheAgents(t *testing.T, chromium browser.Browser) {
	const main, web = `[data-agent="main"] `, `[data-agent="web"] `
	s := emptySite(t)
	s.writeState("openclaw.json", `{agents: {entries: {main: {}}}}`)
	tab := chromium.Open(t, s.at("/"))
	tab.AwaitText(main, "not bound, held by nothing", "write")
	tab.Await(`location.pathname + location.search + " " + document.querySelector("nav a").textContent`, "/agents Agents")
	if runtime.GOOS == "linux" {
		tab.AwaitText(main+".command", "remit confine main")
	}
	tab.AwaitText("#grants-file", "no agent is bound")
	tab.Click(`nav a[href="/"]`)
	tab.AwaitText(".empty", "No cards yet")
	tab.Visit(s.origin + "/")
	tab.AwaitText(".empty", "No cards yet")

	tab.Click(`nav a[href="/agents"]`)
	tab.AwaitCount("[data-agent]", 1)
	s.writeState("openclaw.json", `{agents: {entries: {main: {default: true}, web: {}}}}`)
	tab.AwaitCount("[data-agent]", 2)
	s.writeState("remit/grants.json5", `{version: 1, never: ["~/prod"], agents: {web: {
		read: ["~"], write: [{path: "~/<b>notes", until: "2099-02-15T12:00:00Z"}], network: true, mayAsk: ["main"],
	}}}`)
	tab.AwaitText(web, "<b>notes until", "2099", "except "+filepath.Join(s.root, "prod"), "protected path", "may ask main",
		"network for its commands")
	tab.AwaitText("#grants-file", "never", filepath.Join(s.root, "prod"))
	tab.AwaitText(".notice.warn", "not enforced", "the plugin is not installed", "remit plugin install")
	printed := strings.ReplaceAll(testenv.Run(t, s.command("grants")).Stdout, "`", "")
	for _, part := range browser.Eval[[]string](tab, `[...document.querySelectorAll(
		".agent .badge, .agent .hint, .step p, .step pre, .notice p, .reason > p:not(.fix)")].map(e => e.textContent)`) {
		if !strings.Contains(printed, part) {
			t.Errorf("the page says %q, and remit grants says:\n%s", part, printed)
		}
	}
	tab.AwaitText(web+".reason", "grants.media")
	tab.Resize(360, 740)
	tab.Await(`[...document.querySelectorAll("html, nav, .page")].some(e => e.scrollWidth > e.clientWidth)`, "false")
	tab.Fill("[name=q]", "<b>notes")
	tab.AwaitCount("[data-agent]", 1)

	s.writeState("remit/grants.json5", "{version: 1, agents: {web: {\nraed: []}}}")
	tab.Fill("[name=q]", "@web")
	tab.AwaitText(".notice.bad", "grants.invalid", "raed")
	tab.AwaitText(web, "leaves its grants in doubt")
	tab.Await(browser.Element(web+"a")+`.getAttribute("href")`, "/runs?agent=web")
	tab.Click(web + `a[href^="/decisions"]`)
	tab.Await("location.search", "?verdict=denied&agent=web")

	s.elsewhere("workboard.cards.create", object{"title": "The first card"})
	tab.Visit(s.at("/"))
	tab.AwaitText(".tile", "The first card")
}

// The Gateway has no Workboard, as most have not.
func sparesThePlugin(t *testing.T, chromium browser.Browser) {
	const config = `{gateway: {auth: {mode: "token", token: "stand-in"}}, plugins: {entries: {remit: {enabled: true}}},
		agents: {ownership: "explicit", entries: {a%d: {}}}}`
	s := newSite(t)
	s.writeState("openclaw.json", fmt.Sprintf(config, 0))
	s.environ = append(s.environ,
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", gatewaymock.Serve(t, gatewaymock.Plugin{Mode: record.ModeEnforce})))
	tab := chromium.Open(t, s.serve("serve").at("/agents"))
	tab.AwaitCount("#gateway.good, [data-agent=a0]", 2)
	const now = "performance.now()"
	before := browser.Eval[float64](tab, now)
	tab.Click("#refresh")
	tab.AwaitCount("#refresh.busy", 0)
	s.writeState("openclaw.json", fmt.Sprintf(config, 1))
	tab.AwaitCount("[data-agent=a1]", 1)
	if rest := browser.Eval[float64](tab, now) - before; rest < 5000 {
		t.Errorf("the plugin was asked again after %.0f ms", rest)
	}
}

func (s *site) decide(decision record.Record) {
	s.t.Helper()
	_, err := record.Append(s.t.Context(), s.installation(), decision)
	must(s.t, err)
}

func showsRefusals(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	s.writeState("openclaw.json", `{agents: {entries: {main: {default: true}, web: {}}}}`)
	folder := filepath.Join(s.root, "it's $HOME, `or` not")
	must(t, os.Mkdir(folder, 0o755))
	run := s.record(record.Run{Agent: "web", Mode: record.ModeObserve}, files{"a.txt": "a\n"})
	run.Run.Calls.Add(record.Calls{Count: record.Count{Refused: 1}})
	must(t, record.SaveRun(s.installation(), run))
	refused := func(id, agent, tool, code string) record.Record {
		return record.Record{
			ID: id, Agent: agent, SessionKey: "agent:" + agent + ":main", Source: record.SourceCall, Tool: tool,
			Mode: record.ModeEnforce, Reasons: []record.Reason{{Code: code, Message: "it was refused"}},
		}
	}
	observed := refused("observed", "web", "read", "call.outside")
	observed.Mode, observed.RunID, observed.Paths = record.ModeObserve, run.Run.RunID, []string{folder + "/a.txt"}
	observed.Wanted = []policy.Wanted{{Option: "read", Value: folder}}
	protected := refused("protected", "web", "write", "call.outside")
	protected.Paths, protected.Caller = []string{filepath.Join(s.state, "openclaw.json")}, "unknown"
	command := refused("command", "main", "exec", "call.unconfined")
	command.Exits, command.Wanted = []string{"no_sandbox"}, []policy.Wanted{{Option: "host"}}
	for _, decision := range []record.Record{command, protected, observed} {
		s.decide(decision)
	}

	tab := chromium.Open(t, s.at("/decisions"))
	tab.AwaitText("[data-decision=observed]", "Would deny", "A call of read", "@web", "agent:web:main", folder+"/a.txt")
	tab.AwaitText("[data-decision=protected]", "Denied", "@web · call", "No grant allows that")
	tab.AwaitCount("[data-decision=protected] .command", 0)
	tab.AwaitText("[data-decision=command] .step", "To let it run commands within its grants")
	printed := testenv.Run(t, s.command("decisions")).Stdout
	steps := `[...document.querySelectorAll(".step p, .step pre, .decision p.hint code")].map(e => e.textContent)`
	for _, part := range browser.Eval[[]string](tab, steps) {
		if !strings.Contains(printed, part) {
			t.Errorf("the page says %q, and remit decisions says:\n%s", part, printed)
		}
	}
	s.paste(tab, "[data-decision=observed]", "--yes")
	if granted := testenv.Run(t, s.command("grants", "web")).Stdout; !strings.Contains(granted, folder+" until") {
		t.Errorf("the pasted line gave:\n%s", granted)
	}

	searches := map[string]string{"would deny": "observed", "@main": "command", "Denied @web": "protected", "@nobody": ""}
	for _, id := range []string{"observed", "protected", "command"} {
		shown := browser.Eval[string](tab, browser.Element("[data-decision="+id+"]")+".innerText")
		searches[strings.Join(strings.Fields(strings.ReplaceAll(shown, "Copy", "")), " ")] = id
	}
	for search, want := range searches {
		tab.Fill("[name=q]", search)
		tab.Await(shownDecisions, want)
	}
	tab.Fill("[name=q]", "call")
	for agent, want := range map[string]string{"main": "command", "web": "observed protected"} {
		tab.Choose("select[name=agent]", agent)
		tab.Await(shownDecisions, want)
	}

	tab.Click(`nav a[href="/runs"]`)
	tab.AwaitText(runOf(run), "1 that remit would have refused")
	tab.Click(runOf(run) + ".refusals")
	tab.Await(shownDecisions, "observed")
	tab.Click(".notice a")
	tab.Await(shownDecisions, "observed protected")
}

// In Santiago, one of these days has no midnight, and another has its last hour twice.
func keepsToADay(t *testing.T, chromium browser.Browser) {
	const zone = "America/Santiago"
	s := emptySite(t)
	days := map[string][2]string{
		"2026-01-10": {"2026-01-10T03:00:00Z", "2026-01-11T03:00:00Z"},
		"2026-04-04": {"2026-04-04T03:00:00Z", "2026-04-05T04:00:00Z"},
		"2026-09-06": {"2026-09-06T04:00:00Z", "2026-09-07T03:00:00Z"},
	}
	for day, ends := range days {
		for i, end := range ends {
			at, err := time.Parse(time.RFC3339, end)
			must(t, err)
			s.decide(record.Record{ID: fmt.Sprint(day, "-before-", i), Time: at.Add(-time.Millisecond), Allow: true})
			s.decide(record.Record{ID: fmt.Sprint(day, "-at-", i), Time: at, Allow: true})
		}
	}
	tab := chromium.Open(t, s.at("/decisions?day=2026-02-30"))
	tab.AwaitText("[role=alert]", "There is no day 2026-02-30")
	tab.SetZone(zone)
	for day := range days {
		tab.Visit(s.origin + "/decisions?day=" + day)
		tab.Await(shownDecisions, day+"-before-1 "+day+"-at-0")
	}
}
