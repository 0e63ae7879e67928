package audit_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

func (in *installation) write(name string, text []byte) string {
	path := in.Path(name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o700)); err != nil {
		in.t.Fatal(err)
	}
	return path
}

// accept gives the ways in which today's findings can be accepted. Each gives the codes that are still open later.
func (in *installation) accept() map[string]func(audit.Result) []string {
	result := in.audit("")
	result.Triage(audit.Suppressions{}, nil)
	return in.acceptAll(result)
}

func (in *installation) acceptAll(result audit.Result) map[string]func(audit.Result) []string {
	report, _ := json.Marshal(result)
	var entries []audit.Suppression
	for i, f := range result.Findings {
		entries = append(entries, audit.Suppression{
			Code: f.Code, Fingerprint: f.Fingerprint, Reason: "r", Expires: "2999-01-01",
		})
		result.Findings[i].Facts, result.Findings[i].Fingerprint = nil, f.Fingerprint[:32]
	}
	older, _ := json.Marshal(result)
	file, _ := json.Marshal(map[string]any{"version": 1, "suppressions": entries})
	in.write("state/remit/suppressions.json5", file)
	suppressions, err := audit.DefaultSuppressions(in.Path("state"))
	baseline, err2 := audit.ReadBaseline(in.write("baseline.json", report))
	old, err3 := audit.ReadBaseline(in.write("old.json", older))
	if err := cmp.Or(err, err2, err3); err != nil {
		in.t.Fatal(err)
	}
	open := func(suppressions audit.Suppressions, baseline *audit.Baseline) func(audit.Result) []string {
		return func(later audit.Result) (codes []string) {
			later.Findings = slices.Clone(later.Findings)
			later.Triage(suppressions, baseline)
			for _, f := range later.Findings {
				if f.Open() {
					codes = append(codes, f.Code)
				}
			}
			return codes
		}
	}
	return map[string]func(audit.Result) []string{
		"baseline": open(audit.Suppressions{}, baseline), "old baseline": open(audit.Suppressions{}, old),
		"suppression": open(suppressions, nil),
	}
}

func TestNoAcceptedFindingCoversAWorseOne(t *testing.T) {
	const entry = "remit: {enabled: true"
	for _, c := range []struct{ agent, from, to, code, unknownTo string }{
		{"", entry, "remit: {enabled: false", "plugin.disabled", ""},
		{"", "plugins: {", "plugins: {enabled: false,", "plugin.disabled", ""},
		{"", "plugins: {", `plugins: {deny: ["remit"],`, "plugin.disabled", ""},
		{"", "allowConversationAccess: true", "", "plugin.disabled", ""},
		{"", "remit/plugin", "other", "plugin.disabled", ""},
		{"", `"enforce"`, `"observe"`, "plugin.observing", ""},
		{"", `"enforce"}}`, `"enforce"}}, Remit: {enabled: false}`, "plugin.disabled", ""},
		{"", `"enforce"}}`, `"enforce"}}, Remit: {config: {mode: "observe"}}`, "plugin.observing", ""},
		{"", entry, "other: {enabled: true", "plugin.absent", ""},
		{"", `mode: "enforce"`, `binary: "/bin/true"`, "plugin.not_in_force", "old baseline"},
		{`sandbox: {mode: "non-main"}`, "non-main", "off", "sandbox.off", ""},
		{`sandbox: {scope: "agent"}`, `"agent"`, `"shared"`, "sandbox.shared", ""},
		{`sandbox: {docker: {network: "inner"}}`, `network: "inner"`, `network: "bridge"`, "sandbox.network", ""},
		{`sandbox: {docker: {binds: ["$ROOT/d:/d:ro"]}}`, ":/d:ro", ":/d:rw", "sandbox.unsafe_bind", ""},
		{`sandbox: {docker: {capDrop: ["NET_RAW"]}}`, `"NET_RAW"`, `"KILL"`, "sandbox.capabilities", "old baseline"},
		{`tools: {sandbox: {tools: {allow: ["nodes"]}}}`, `"nodes"`, `"nodes", "terminal"`, "tools.host", ""},
	} {
		t.Run(c.code, func(t *testing.T) {
			t.Parallel()
			in := install(t, fmt.Sprintf(`x: {workspace: "$ROOT/ws/x", %s}`, c.agent))
			ways, same := in.accept(), in.audit("")
			in.reconfigure(c.from, c.to)
			worse := in.audit("")
			for way, open := range ways {
				if got := open(same); got != nil {
					t.Errorf("%s leaves %v open", way, got)
				}
				if got := open(worse); !slices.Contains(got, c.code) && way != c.unknownTo {
					t.Errorf("after %s, %s leaves only %v open", c.to, way, got)
				}
			}
		})
	}
}

func TestABaselineCoversFewerFacts(t *testing.T) {
	in := install(t, "")
	in.write("ws/a/.git/hooks/update", nil)
	removed := in.write("ws/a/.git/hooks/pre-push", nil)
	open := in.accept()["baseline"]
	if err := os.Remove(removed); err != nil || open(in.audit("")) != nil {
		t.Errorf("%v, %v", err, open(in.audit("")))
	}
	in.write("ws/a/.openclaw/worktree-setup.sh", nil)
	if got := fmt.Sprint(open(in.audit(""))); got != "[git.host_program]" {
		t.Error(got)
	}
}

func (in *installation) record(id string, age time.Duration, tool string, findings ...record.Planted) {
	at := time.Now().Add(-age)
	err := record.SaveRun(statedir.State{Dir: in.Path("state")}, record.RunFile{Run: record.Run{
		CardID: "sound", RunID: id, Agent: "a", Workspace: in.Path("ws/a"), StartedAt: at, EndedAt: at,
		Findings: findings,
		Calls:    record.Calls{Count: record.Count{Allowed: 1}, ByTool: map[string]record.Count{tool: {Allowed: 1}}},
	}})
	if err != nil {
		in.t.Fatal(err)
	}
}

func TestAnAcceptedHookDoesNotCoverALaterRunsHook(t *testing.T) {
	in := install(t, "")
	hook := record.Planted{Code: runs.CodePlanted, Severity: "error", Path: ".git/hooks/update", What: "a hook"}
	in.write("ws/a/"+hook.Path, nil)
	in.record("first", time.Hour, "exec", hook)
	ways := in.accept()
	in.record("second", 0, "exec", hook)
	for way, open := range ways {
		if got := fmt.Sprint(open(in.audit(""))); !strings.Contains(got, runs.CodePlanted) {
			t.Errorf("%s: %s", way, got)
		}
	}
	listing, err := audit.Runs(t.Context(), statedir.State{Dir: in.Path("state")}, runs.Filter{})
	if err != nil || listing.Open() != 1 {
		t.Errorf("%+v, %v", listing, err)
	}
}

func TestWhatATurnLeftIsItsAgents(t *testing.T) {
	in := install(t, "")
	state := statedir.State{Dir: in.Path("state")}
	hook := record.Planted{Code: runs.CodePlanted, Severity: "error", Path: ".git/hooks/update", What: "a hook"}
	in.write("ws/a/"+hook.Path, nil)
	err := record.SaveRun(state, record.RunFile{Run: record.Run{
		Agent: "a", Workspace: in.Path("ws/a"), StartedAt: time.Now(), EndedAt: time.Now(),
		Findings: []record.Planted{hook},
	}})
	if err != nil {
		t.Fatal(err)
	}
	result := in.audit("")
	result.Triage(audit.Suppressions{}, nil)
	findings := result.Findings
	at := slices.IndexFunc(findings, func(f audit.Finding) bool { return f.Code == runs.CodePlanted })
	if at < 0 || findings[at].Subject.Kind != "agent" || findings[at].Subject.ID != "a" {
		t.Fatalf("%+v", findings)
	}
	for subject, open := range map[string]int{"agent:a": 0, "agent:b": 1} {
		in.write("state/remit/suppressions.json5", fmt.Appendf(nil, `{version: 1, suppressions: [
			{code: "git.planted", subject: %q, fingerprint: %q, reason: "Read", expires: "2999-01-01"}]}`,
			subject, findings[at].Fingerprint))
		listing, err := audit.Runs(t.Context(), state, runs.Filter{})
		if err != nil || listing.Open() != open {
			t.Errorf("%s: %+v, %v", subject, listing, err)
		}
	}
}

func TestUnusedClaimsWhatWasSeenAndSparesWhatTheGateRequires(t *testing.T) {
	in := install(t, "")
	in.record("too old", 40*24*time.Hour, "edit")
	in.record("first", 14*time.Minute, "Exec")
	in.record("second", 0, "apply_patch")
	files, _, _ := record.Runs(statedir.State{Dir: in.Path("state")})
	minute := func(i int) string { return files[i].Run.StartedAt.UTC().Format("2006-01-02 15:04 UTC") }
	want := fmt.Sprintf("the workers of agent a have edit, read, view_image, and used none of these "+
		"in the 2 recorded runs, which began from %s to %s and made 2 calls", minute(1), minute(0))
	unused := func() (messages []string) {
		for _, f := range in.audit("").Findings {
			if f.Code == "access.unused" {
				messages = append(messages, f.Message)
			}
		}
		return messages
	}
	if got := unused(); !slices.Equal(got, []string{want}) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	// A chat is no worker's run, but a tool that it calls is needed.
	chat := record.Run{RunID: "chat", Agent: "a", StartedAt: time.Now(), EndedAt: time.Now(), Calls: record.Calls{
		Count: record.Count{Allowed: 1}, ByTool: map[string]record.Count{"read": {Allowed: 1}},
	}}
	if err := record.SaveRun(statedir.State{Dir: in.Path("state")}, record.RunFile{Run: chat}); err != nil {
		t.Fatal(err)
	}
	if got := unused(); !slices.Equal(got, []string{strings.Replace(want, "read, ", "", 1)}) {
		t.Errorf("after a chat: %s", got)
	}
	in.reconfigure("a: {", `a: {tools: {deny: ["edit", "view_image"]}, `)
	if got := unused(); got != nil {
		t.Errorf("after following the advice: %s", got)
	}
}

func TestTheUsersGitSettingsAreSensitive(t *testing.T) {
	in := install(t, "")
	for text, want := range map[string]bool{"ws/a/more": true, "elsewhere/more": false} {
		in.write("home/.config/git/config", fmt.Appendf(nil, "[include]\npath = %s\n", in.Path(text)))
		report, _ := json.Marshal(in.audit("").Findings)
		if bytes.Contains(report, []byte("the user's Git settings")) != want {
			t.Errorf("%s: %s", text, report)
		}
	}
}
