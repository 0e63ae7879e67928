//go:build slow && unix

package web_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
)

func TestFlowsAndHeldRecords(t *testing.T) {
	inABrowser(t, map[string]scenario{"flows": followsFlows, "held": givesHeldRecordsAFace})
}

// openClawsFlows have none of remit's marks, so only a Gateway can stop their tasks while one runs.
const openClawsFlows = `
	INSERT INTO flow_runs (flow_id, goal, status, blocked_task_id, updated_at,
		sync_mode, controller_id, owner_key, notify_policy, created_at)
	SELECT *, 'managed', 'a-plugin', 'agent:main:main', 'silent', 1 FROM (VALUES
		('f-busy', 'Crawl the site', 'running', NULL, unixepoch() * 1000),
		('f-stuck', 'Await the invoice', 'blocked', 'gone', unixepoch() * 1000),
		('f-silent', 'Mind the backup', 'running', NULL, unixepoch() * 1000));
	INSERT INTO task_runs (task_id, parent_flow_id, label, status, terminal_outcome, error, created_at,
		runtime, owner_key, scope_kind, task, delivery_status, notify_policy, cleanup_after)
	SELECT *, 'subagent', 'agent:main:main', 'session', 'Go', 'pending', 'silent', 1e13 FROM (VALUES
		('t-first', 'f-busy', 'Fetch pages', 'running', NULL, NULL, unixepoch() * 1000),
		('t-second', 'f-busy', 'Fetch images', 'running', NULL, NULL, unixepoch() * 1000),
		('t-barred', 'f-busy', 'Log in', 'succeeded', 'blocked', 'No password', unixepoch() * 1000),
		('t-silent', 'f-silent', 'Copy files', 'running', NULL, NULL, 1),
		('t-stray', NULL, 'Rotate logs', 'queued', NULL, NULL, 1))`

func flowRow(id string) string { return `[data-flow="` + id + `"]` }

// each is the expression for a property of every element that a selector matches, joined by commas.
func each(selector, property string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.%s).join()", selector, property)
}

func followsFlows(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	own := payload[struct{ Flow struct{ FlowID string } }](s, "tasks.flow.create", object{
		"goal": "Sound", "ownerKey": "agent:main:main", "controllerId": "c",
	}).Flow.FlowID
	damage.ExecSQL(t, filepath.Join(s.state, statedir.SharedDB), openClawsFlows)
	tab := chromium.Open(t, s.at("/flows"))
	s.attentionIsTheAudit(tab)
	searchesFlows(tab)
	s.cancelsBesideASilentGateway(tab, own)
}

func (s *site) attentionIsTheAudit(tab *browser.Tab) {
	var audit struct{ Findings []struct{ Token string } }
	must(s.t, json.Unmarshal([]byte(testenv.Run(s.t, s.command("tasks", "audit", "--json")).Stdout), &audit))
	var tokens []string
	for _, finding := range audit.Findings {
		tokens = append(tokens, finding.Token)
	}
	tab.Await(each("#attention .line code", "textContent"), strings.Join(tokens, ","))
	tab.AwaitCount("#attention li", 3)
	tab.AwaitText("#attention", "Await the invoice", "Blocked task missing", "Copy files", "Rotate logs")
	tab.Click(`#attention a[href$="t-silent"]`)
	tab.Await(each("[data-flow]:has(details[open])", "dataset.flow"), "f-silent")
}

func searchesFlows(tab *browser.Tab) {
	for _, c := range []struct{ search, flows, findings string }{
		{"t-second", "f-busy", ""},
		{"t-silent", "f-silent", "t-silent"},
		{"t-stray", "", "t-stray"},
		{"Blocked task missing", "f-stuck", "f-stuck"},
		{"3 tasks, 2 active", "f-busy", ""},
		{"Rotate logs", "", "t-stray"},
		{"Blocked Log in No password", "f-busy", ""},
		{"t-nowhere", "", ""},
	} {
		tab.Fill("input[name=q]", c.search)
		tab.Await(each("[data-flow]", "dataset.flow"), c.flows)
		tab.Await(each("#attention .line code", "textContent"), c.findings)
	}
}

func (s *site) cancelsBesideASilentGateway(tab *browser.Tab, own string) {
	// This process passes for a Gateway, and nothing listens on the site's port.
	lock := filepath.Join(s.state, "tmp", "openclaw", "gateway.state.lock")
	must(s.t, os.MkdirAll(filepath.Dir(lock), 0o700))
	must(s.t, os.WriteFile(lock, fmt.Appendf(nil, `{"pid":%d}`, os.Getpid()), 0o600))
	tab.AnswerQuestions(true)
	cancel := func(id string) {
		tab.Fill("input[name=q]", id)
		tab.Click(flowRow(id) + " .danger")
	}

	cancel("f-busy")
	tab.AwaitText("#toasts .bad", "and 1 more have not stopped", "Gateway")
	var refused struct{ Message string }
	printed := testenv.Run(s.t, s.command("tasks", "flow", "cancel", "f-busy", "--json")).Stdout
	must(s.t, json.Unmarshal([]byte(printed), &refused))
	tab.AwaitText("#toasts .bad", refused.Message[1:]) // the page begins with a capital
	tab.AwaitText(flowRow("f-busy"), "Cancelling", "2 active", "t-first")

	cancel(own)
	tab.AwaitText("#toasts .info", "The flow is cancelled")

	must(s.t, os.Remove(lock))
	cancel("f-busy")
	tab.Await(each(flowRow("f-busy")+" summary .badge", "textContent"), "Cancelled")
	tab.AwaitCount("#toasts .bad, [data-flow] .danger", 0)
}

func givesHeldRecordsAFace(t *testing.T, chromium browser.Browser) {
	const twin = `{"version":1,"card":{"id":"%s","title":"Paint <b>it</b> red"`
	s := emptySite(t)
	legacy := filepath.Join(s.state, "plugin-state", "state.sqlite")
	must(t, os.MkdirAll(filepath.Dir(legacy), 0o700))
	damage.ExecSQL(t, legacy, fmt.Sprintf(`
		CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json, created_at, expires_at);
		INSERT INTO plugin_state_entries VALUES
			('workboard', 'workboard.cards', 'a', '`+twin+`', 1, NULL),
			('workboard', 'workboard.cards', 'b', '`+twin+`', 1, NULL),
			('workboard', 'workboard.attachments', 'c', '{"version":1,"attachment":{"fileName":"plan.pdf"}}', 1, NULL)`,
		"a", "b"))
	if fixed := testenv.Run(t, s.command("doctor", "--fix")); fixed.Exit != 0 {
		t.Fatalf("%+v", fixed)
	}
	tab := chromium.Open(t, s.at("/held?q=PLAN.pdf"))
	tab.Await(each("main li strong", "textContent"), "plan.pdf")
	tab.Fill("input[name=q]", "paint red")
	tab.Await(each("main li strong", "textContent"), "Paint <b>it</b> red,Paint <b>it</b> red")

	listed := testenv.Run(t, s.command("doctor", "held")).Stdout
	for i, line := range strings.Split(browser.Eval[string](tab, each("main li pre", "textContent")), ",") {
		key := string(rune('a' + i))
		if !strings.Contains(listed, line) || !strings.Contains(listed, "/"+key+"  Paint <b>it</b> red\n") {
			t.Errorf("the page advises %s, and the command line prints\n%s", line, listed)
		}
		pasted := exec.Command("sh", "-c", `remit() { "$0" "$@"; }; `+line, testenv.Binary(t))
		pasted.Env, pasted.Dir = s.environ, s.root
		result := testenv.Run(t, pasted)
		exported, err := os.ReadFile(filepath.Join(s.root, line[strings.LastIndex(line, " ")+1:]))
		if result.Exit != 0 || string(exported) != fmt.Sprintf(twin, key) {
			t.Errorf("%s: %+v, and the file has %q, %v", line, result, exported, err)
		}
	}
}
