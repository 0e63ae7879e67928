package audit_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func (in *installation) reconfigure(old, replacement string) {
	in.Add(in.t, gatecase.Entry{
		File: "state/openclaw.json",
		Text: strings.Replace(in.Config, old, strings.ReplaceAll(replacement, "$ROOT", in.Root), 1),
	})
}

func TestSoundInstallation(t *testing.T) {
	in := install(t, "")
	in.engine = testenv.Engine(t)
	in.serveGateway("enforce")
	in.runSandbox("worker", workerOf("sound"))
	in.runOther("unrelated", "--volume="+testenv.Root(t)+":/data")
	result := in.audit("")
	in.wantFindings(result)
	if e := result.Evidence; e.Partial || !e.EngineAnswered || e.EngineVersion == "" || e.Host == "" ||
		!strings.HasPrefix(e.ConfigDigest, "sha256:") {
		t.Errorf("evidence: %+v", e)
	}
	seen := map[string]string{}
	for _, access := range result.Access {
		seen[in.name(access.Holder)] = access.Seen
	}
	if seen["worker"] != "running" || seen["sound"] != "configured" || seen["unrelated"] != "" {
		t.Errorf("holders: %v", seen)
	}
}

func TestOneOfEachFinding(t *testing.T) {
	want := []string{
		"plugin.observing config", "plugin.out_of_step config", "workspace.overlap below", "git.nested nested",
		"git.external_metadata linked", "tools.host tools-wildcard", "access.unbounded tools-wildcard",
	}
	agents := `above: {workspace: "$ROOT/ws/above"}, below: {workspace: "$ROOT/ws/above/below"},
		nested: {workspace: "$ROOT/repo/sub"}, linked: {workspace: "$ROOT/ws/linked"},`
	for code, settings := range map[string]string{
		"sandbox.off":    `sandbox: {mode: "non-main"}`,
		"sandbox.shared": `sandbox: {scope: "agent"}`,
		"sandbox.host_browser": `sandbox: {browser: {allowHostControl: true}}, ` +
			`tools: {sandbox: {tools: {allow: ["browser"]}}}`,
		"sandbox.network":            `sandbox: {docker: {network: "bridge"}}`,
		"sandbox.writable_root":      `sandbox: {docker: {readOnlyRoot: false}}`,
		"sandbox.capabilities":       `sandbox: {docker: {capDrop: ["NET_RAW"]}}`,
		"sandbox.dangerous_override": `sandbox: {docker: {dangerouslyAllowExternalBindSources: true}}`,
		"sandbox.unsafe_bind":        `sandbox: {docker: {binds: ["$ROOT/data:/data:ro"]}}`,
		"path.sensitive":             `sandbox: {docker: {binds: ["$ROOT/home/.aws:/aws:ro"]}}`,
		"sandbox.exec_override":      `tools: {exec: {host: "gateway"}}`,
		"tools.wildcard":             `tools: {sandbox: {tools: {allow: ["*"]}}}`,
		"tools.host":                 `tools: {sandbox: {tools: {allow: ["read", "terminal"]}}}`,
		"plugin.skipped":             `model: "openai/m"`,
	} {
		id := strings.ReplaceAll(code, ".", "-")
		agents += fmt.Sprintf(`%q: {workspace: "$ROOT/ws/%[1]s", %s},`, id, settings)
		want = append(want, code+" "+id)
	}
	in := install(t, agents, gatecase.Entry{Git: "repo"}, gatecase.Entry{Dir: "repo/sub"},
		gatecase.Entry{Worktree: "ws/linked", Of: "repo"},
		gatecase.Entry{Dir: "moved"}, gatecase.Entry{Symlink: "ws/old", To: "$ROOT/moved"},
		gatecase.Entry{Worktree: "state/worktrees/0123/wb-gone", Of: "ws/a"}, gatecase.Entry{Worktree: "wb-idle", Of: "ws/a"})
	in.engine = testenv.Engine(t)
	in.serveGateway("observe")

	own := in.Path("ws/a")
	in.Store(t, cardAt("outside", in.Path("data"), "*"), cardAt("bare", own, ""), cardAt("relative", "ws/a", own),
		cardAt("foreign", own, in.Path("ws")), cardAt("redirected", in.Path("ws/old"), in.Path("ws/old")),
		cardAt("ssh", in.Path("home/.ssh/keys"), "*"), cardAt("home", in.Path("home"), "*"),
		cardAt("state", in.Path("state"), "*"), cardAt("etc", "/etc/ssl", "*"),
		cardAt("damaged", own, own), cardAt("archived", "/etc", "*"), cardAt("idle", own, own), cardAt("stale", own, own),
		cardAt("drifted", own, own), cardAt("lent", own, own))
	in.Exec(t, statedir.BoardDB, `UPDATE workboard_cards SET automation_json = '{' WHERE id = 'damaged';
		UPDATE workboard_cards SET archived_at = 1 WHERE id = 'archived';
		INSERT INTO workboard_boards (id, default_workspace_json, created_at, updated_at)
			VALUES ('far', '{"kind":"dir","path":"/srv/far"}', 1, 1), ('torn', '[', 1, 1)`)
	want = append(want, "card.outside_workspaces outside", "authority.unknown bare", "path.invalid relative",
		"authority.foreign_root foreign",
		"authority.redirected redirected", "path.sensitive ssh", "path.sensitive home", "path.sensitive state",
		"path.sensitive etc", "card.damaged damaged",
		"board.outside_workspaces far", "board.damaged torn", "worktree.leftover config", "worktree.leftover idle")

	in.runSandbox("old", workerOf("stale"), "--label=openclaw.configHash=0")
	in.runSandbox("changed", workerOf("drifted"), "--cap-add=CHOWN")
	in.runSandbox("borrowed", workerOf("lent"), "--label=openclaw.sessionKey=agent:a:main")
	in.runSandbox("left", workerOf("archived"))
	in.runSandbox("chat", "agent:a:main")
	in.runOther("stranger", "--volume="+own+":/data")
	want = append(want, "container.stale old", "container.drift changed", "container.shared borrowed",
		"container.orphan left",
		"container.no_card chat", "container.neighbor stranger")
	in.wantFindings(in.audit(""), want...)
}

// These findings concern the whole installation, so they cannot stand beside the others.
func TestFindingsAboutTheInstallation(t *testing.T) {
	in := install(t, "")
	result := in.audit("")
	in.wantFindings(result, "plugin.not_in_force config")
	if e := result.Evidence; !e.Partial || e.EngineAnswered ||
		!strings.Contains(strings.Join(e.NotSeen, "\n"), "no.sock") {
		t.Errorf("evidence with no engine: %+v", e)
	}
	in.serveGateway("enforce")
	in.reconfigure("tools: {", "tools: {elevated: {enabled: true},")
	in.wantFindings(in.audit(""), "sandbox.elevated a", "sandbox.elevated inner")
	in.reconfigure("remit: {", "other: {")
	in.wantFindings(in.audit(""), "plugin.absent config")
	in.reconfigure("{", "{{")
	in.Store(t, cardAt("ssh", in.Path("home/.ssh"), "*"))
	in.wantFindings(in.audit(""), "config.invalid config", "path.sensitive ssh")
	in.reconfigure("", "")
	in.Add(t, gatecase.Entry{File: "state/" + statedir.BoardDB, Text: "no database"})
	in.wantFindings(in.audit(""), "board.unreadable config")
}

func TestPath(t *testing.T) {
	in := install(t, `open: {workspace: "$ROOT/o", sandbox: {mode: "off"}, tools: {fs: {workspaceOnly: true}}},
		kept: {workspace: "$ROOT/k", sandbox: {mode: "off"}, tools: {fs: {workspaceOnly: true}, allow: ["read", "write"]}},
		near: {workspace: "$ROOT/ws/ab", sandbox: {docker: {network: "bridge"}}}`,
		gatecase.Entry{Symlink: "link", To: "$ROOT/ws/a"})
	in.serveGateway("enforce")
	for path, want := range map[string]string{
		"link/not/there": "a open sound", "ws": "a near open sound", "/srv": "open",
	} {
		var holders []string
		for _, access := range in.audit(path).Access {
			holders = append(holders, access.Holder.ID)
		}
		slices.Sort(holders)
		if strings.Join(slices.Compact(holders), " ") != want {
			t.Errorf("%s is held by %v, want %s", path, holders, want)
		}
	}
	in.wantFindings(in.audit("ws/a"), "sandbox.off open")
}

func TestSecretsStayIn(t *testing.T) {
	in := install(
		t,
		`b: {workspace: "$ROOT/b", sandbox: {docker: {env: {DB: "s3cret-value"}, setupCommand: "login s3cret", `+
			`network: "bridge"}}}`,
	)
	result := in.audit("")
	if text, _ := json.Marshal(result); strings.Contains(string(text), "s3cret") {
		t.Errorf("a secret is in %s", text)
	}
	for old, sameDigest := range map[string]bool{gatewayToken: true, "s3cret-value": true, "bridge": false} {
		in.reconfigure(old, "other")
		if same := in.audit("").Evidence.ConfigDigest == result.Evidence.ConfigDigest; same != sameDigest {
			t.Errorf("after a change of %s, the digest is the same: %t", old, same)
		}
	}
}

func TestWaysToTheHostThatAreEasyToMiss(t *testing.T) {
	in := install(t, `
		browses: {workspace: "$ROOT/ws/browses", sandbox: {browser: {enabled: true, binds: ["$ROOT/home/.aws:/x"]}}},
		copies: {workspace: "$ROOT/ws/copies", sandbox: {workspaceAccess: "none", workspaceRoot: "$ROOT/state/extensions"}},`,
		gatecase.Entry{File: "ws/a/.ssh/id", Text: "key"})
	var exposed []string
	for _, finding := range in.audit("").Findings {
		if finding.Code == "path.sensitive" && finding.Subject.Kind == "agent" {
			exposed = append(exposed, finding.Subject.ID)
		}
	}
	slices.Sort(exposed)
	if !slices.Equal(exposed, []string{"a", "browses", "copies"}) {
		t.Errorf("agents that reach a sensitive path: %v", exposed)
	}
}
