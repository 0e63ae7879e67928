//go:build slow && unix

package web_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
)

// The agents are named so that the direct writers would come last by their names.
const accessConfig = `{
	tools: {codeMode: false, fs: {workspaceOnly: true}},
	agents: {ownership: "explicit", defaults: {model: "x/m"}, entries: {
		asker: {workspace: "~/asker", tools: {allow: ["read", "sessions_spawn"]}, subagents: {allowAgents: ["warden"]}},
		front: {workspace: "~/front", tools: {allow: ["read", "write", "sessions_send"]}},
		held: {workspace: "~/held", tools: {allow: ["read", "exec"]},
			sandbox: {mode: "all", backend: "remit", workspaceAccess: "rw"}},
		warden: {workspace: "~/vault", tools: {allow: ["read", "write"]}},
		%s
	}},
}`

func TestTheAccessPageSaysWhatTheCommandDoes(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"holders": sortsTheHolders, "many agents": countsNoMoreThanItKnows, "findings": wordsTheFindings,
	})
}

// accessSite serves an installation with these files in its state directory.
func accessSite(t *testing.T, state string, files map[string]string) *site {
	s := newSite(t)
	s.state = filepath.Join(s.root, state)
	s.environ = append(s.environ, "OPENCLAW_STATE_DIR="+s.state)
	must(t, os.MkdirAll(filepath.Join(s.state, "remit"), 0o700))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(s.state, name), []byte(text), 0o600))
	}
	return s.serve("serve")
}

// audited gives the first group of each pattern in what remit audit prints.
func (s *site) audited(path string, patterns ...string) (found []string) {
	s.t.Helper()
	args := []string{"audit"}
	if path != "" {
		args = append(args, "--path", path)
	}
	result := testenv.Run(s.t, s.command(args...))
	for _, pattern := range patterns {
		match := regexp.MustCompile(pattern).FindStringSubmatch(result.Stdout)
		if match == nil {
			s.t.Fatalf("no %s in %+v", pattern, result)
		}
		found = append(found, match[1])
	}
	return found
}

const totalPattern = `(?m)^(?:Access map|Who can touch .*)\n  (.*)`

// awaitTexts waits until the matches of a selector have just these texts, but for their spacing.
func awaitTexts(t *testing.T, tab *browser.Tab, selector string, want ...string) {
	t.Helper()
	quoted, err := json.Marshal(selector)
	must(t, err)
	tab.Await(fmt.Sprintf(
		`[...document.querySelectorAll(%s)].map((e) => e.textContent.trim().replace(/\s+/g, " ")).join("|")`, quoted,
	), strings.Join(want, "|"))
}

func sortsTheHolders(t *testing.T, chromium browser.Browser) {
	s := accessSite(t, "state", map[string]string{
		"openclaw.json": fmt.Sprintf(accessConfig,
			`both: {workspace: "~/vault/inbox", tools: {allow: ["read", "sessions_send"]}},`),
		"remit/grants.json5": `{never: ["~/vault/keys"], agents: {held: {read: ["~"]}}}`,
	})
	said := s.audited("", totalPattern, `\A(Grants .*)`, `(\d+ errors?, .*)`, `agent held via (grant, .*except .*)`)
	tab := chromium.Open(t, s.at("/access"))
	awaitTexts(t, tab, "#access .total", said[0])
	awaitTexts(t, tab, "#grants", said[1])
	awaitTexts(t, tab, "#findings .number", said[2])
	tab.AwaitText("#access", said[3])

	tab.Fill("[name=path]", "~/vault")
	tab.Click("form.actions button")
	said = s.audited("~/vault", totalPattern, `agent held via (grant, .*except .*)`)
	awaitTexts(t, tab, "#answer .total", said[0])
	awaitTexts(t, tab, "#answer .total", "5 holders: 3 can write, 2 can only read.")
	awaitTexts(t, tab, "#answer :is(h3, th)",
		"Can write directly", "agent warden", "Can write through others", "agent both", "agent front",
		"Can only read, directly", "agent asker", "agent held",
		"Read-only ways of the writers above", "agent both", "agent front")
	tab.AwaitText("#answer .readers", "sessions_spawn →", said[1])
	tab.Await(`[...document.querySelectorAll("#answer .writers")].some((e) => /spawn|inbox/.test(e.textContent))`, "false")

	tab.Fill("[name=q]", "front")
	awaitTexts(t, tab, "#answer th", "agent front", "agent front")
	awaitTexts(t, tab, "#answer .total", said[0])
	tab.Click("#answer a.push")
	tab.AwaitText("#access", "/front")
}

func countsNoMoreThanItKnows(t *testing.T, chromium browser.Browser) {
	var crowd strings.Builder
	for i := range 40 {
		fmt.Fprintf(&crowd, `team%d: {workspace: "~/team%[1]d", tools: {allow: ["read", "write", "sessions_send"]}},`, i)
	}
	s := accessSite(t, "state", map[string]string{"openclaw.json": fmt.Sprintf(accessConfig, &crowd)})
	tab := chromium.Open(t, s.at("/access"))
	awaitTexts(t, tab, "#access .total", s.audited("", totalPattern)...)
	tab.AwaitText("#access .total", "At least 44 holders")
	tab.Await(`[...document.querySelectorAll("#access > ul > li")].every((e) => /^At least \d/.test(
		e.querySelector(".least").textContent))`, "true")
	tab.Await(`/\d/.test(document.querySelector("#routes h2").textContent)`, "false")

	tab.Visit(s.origin + "/access?path=" + url.QueryEscape("~/vault"))
	awaitTexts(t, tab, "#answer .total", s.audited("~/vault", totalPattern)...)
	tab.AwaitText("#answer .total", "43 holders: 42 can write")
	awaitTexts(t, tab, "#answer li:first-child th", "agent warden")
}

func wordsTheFindings(t *testing.T, chromium browser.Browser) {
	s := accessSite(t, "st`ate", map[string]string{
		"openclaw.json": `{agents: {ownership: "explicit", entries: {
			main: {workspace: "~/.ssh/a ` + "`b`" + ` c"}, ops: {workspace: "~/ops"}}}}`,
		"remit/suppressions.json5": `{version: 1, suppressions: [
			{code: "sandbox.off", subject: "main", reason: "Until ` + "`Q3`" + `", expires: "2020-09-30"},
			{code: "sandbox.off", subject: "ops", reason: "Runs the backups", expires: "2999-01-01"},
			{code: "card.outside_workspaces", reason: "Long gone", expires: "2020-01-01"}]}`,
	})
	tab := chromium.Open(t, s.at("/access"))
	awaitTexts(t, tab, "#findings .expired", s.audited("", `(Its suppression expired .*)`)...)
	tab.AwaitText("#findings .expired", "2020-09-30", "Until `Q3`")
	tab.AwaitText("#findings", "Suppressed until 2999-01-01: Runs the backups", "/.ssh/a `b` c")
	tab.AwaitText("#expired", "Long gone", "2020-01-01")
	tab.AwaitCount("#findings .message code", 0)
	awaitTexts(t, tab, "#findings li:has(.expired) .fix code:first-of-type",
		"OPENCLAW_STATE_DIR='"+s.state+"' remit confine main")
	tab.AwaitText("#findings li:has(.expired) .fix code:nth-of-type(2)", "tools.deny")
}
