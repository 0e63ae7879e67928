package gaps_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
	"github.com/remit/remit/sandbox"
)

const (
	keptIn = `tools: {fs: {workspaceOnly: true}},`
	boxed  = `sandbox: {mode: "all", scope: "session", workspaceAccess: "rw", docker: {binds: [%s]}},`
)

// setup is an installation whose agent a has an empty entry in the grants, unless it says otherwise.
type setup struct{ agent, others, top, grants, release string }

type installation struct {
	gatecase.Built
	t       *testing.T
	where   statedir.Location
	release string
}

func (s setup) build(t *testing.T, engine string) installation {
	built := gatecase.Case{
		Config: fmt.Sprintf(`{%s models: {providers: {x: {baseUrl: "http://127.0.0.1:1", models: [{id: "m", name: "m"}]}}},
			agents: {defaults: {model: "x/m"}, list: [{id: "a", default: true, workspace: "$ROOT/ws/a", %s}, %s]}}`,
			s.top, s.agent, s.others),
		Tree: []gatecase.Entry{{Dir: "ws/a"}, {Dir: "data"}}, CodeMode: true,
	}.Build(t)
	grants := strings.ReplaceAll(cmp.Or(s.grants, `{agents: {a: {}}}`), "$ROOT", built.Root)
	built.Add(t, gatecase.Entry{File: "state/remit/grants.json5", Text: grants})
	environ := append(built.Environ(cmp.Or(engine, "unix://"+built.Path("no.sock"))),
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(t)))
	return installation{built, t, statedir.Location{Environ: environ, WorkDir: built.Root}, cmp.Or(s.release, "2026.9.6")}
}

func (in installation) open(drafts map[string]string) *openclaw.Installation {
	in.t.Helper()
	in.where.Drafts = drafts
	inst, err := openclaw.Open(in.t.Context(), in.where, in.release)
	if err != nil || inst.ConfigErr != nil {
		in.t.Fatal(err, inst.ConfigErr)
	}
	in.t.Cleanup(func() { inst.Close() })
	return inst
}

func (in installation) want(drafts map[string]string, want string) []gaps.Gap {
	in.t.Helper()
	found, err := gaps.Find(in.t.Context(), in.open(drafts))
	var got []string
	for _, gap := range found {
		got = append(got, strings.TrimSpace(gap.Code+" "+strings.TrimPrefix(gap.Path, in.Root+"/")))
	}
	if err != nil || strings.Join(got, ", ") != want {
		in.t.Fatalf("got %+v, %v, want %q", found, err, want)
	}
	return found
}

func TestGapsAndWhatTheirCuresLeave(t *testing.T) {
	const anything, readsData = "grants.media /", `{agents: {a: {read: ["$ROOT/data"]}}}`
	const first, copier = `{id: "b", workspace: "$ROOT/state/workspace"}`, `{id: "b", sandbox: {mode: "all"}}`
	binding := fmt.Sprintf(boxed, `"$ROOT/data:/d:ro"`)
	for name, c := range map[string]struct {
		setup
		found, left string
	}{
		"kept to its workspace": {setup{agent: keptIn}, "", ""},
		"not bound":             {setup{grants: `{agents: {a: {host: true}}}`}, "", ""},
		"no other folder":       {setup{}, anything, ""},
		"another folder":        {setup{grants: readsData}, anything, anything},
		"never alone":           {setup{grants: `{never: ["$ROOT/data"]}`}, anything, anything},
		"no tool to read":       {setup{agent: `tools: {profile: "messaging"}`}, "", ""},
		"the first workspace": {
			setup{agent: keptIn, others: first}, "grants.media state/workspace", "grants.media state/workspace",
		},
		"sandboxes": {setup{agent: keptIn, others: copier}, "", ""},
		"sandboxes, earlier": {
			setup{agent: keptIn, others: copier, release: "2026.7.2-beta.2"},
			"grants.media state/sandboxes", "grants.media state/sandboxes",
		},
		"a current model": {
			setup{agent: `model: "openai/gpt-5.4"`}, anything + ", grants.runtime /, runtime.code_mode", "",
		},
		"Code Mode for heartbeats": {
			setup{agent: keptIn + `heartbeat: {model: "anthropic/claude-opus-5"}`}, "runtime.code_mode", "",
		},
		"a CLI as fallback": {
			setup{agent: keptIn + `model: {primary: "x/m", fallbacks: ["claude-cli/opus"]}`},
			"grants.runtime /", "grants.runtime /",
		},
		"ACP": {setup{agent: keptIn + `runtime: {type: "acp"}`}, "grants.runtime /", "grants.runtime /"},
		"a binding to ACP": {
			setup{agent: keptIn, top: `bindings: [{type: "acp", agentId: "a", match: {channel: "irc"}}],`},
			"grants.runtime /", "grants.runtime /",
		},
		"memory": {
			setup{agent: keptIn, top: `memory: {search: {extraPaths: ["$ROOT/data"]}},`},
			"grants.memory data", "grants.memory data",
		},
		"a bind":         {setup{agent: binding}, "grants.mount data", "grants.mount data"},
		"a granted bind": {setup{agent: binding, grants: readsData}, "", ""},
		"a protected path": {
			setup{agent: keptIn, grants: `{agents: {a: {write: ["$ROOT/state/remit"]}}}`},
			"grants.protected state/remit", "grants.protected state/remit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := c.build(t, "")
			var cures []policy.Setting
			for _, gap := range in.want(nil, c.found) {
				cures = append(cures, gap.Set...)
			}
			change := narrow.DraftConfig(in.open(nil), cures)
			in.want(change.Texts(), c.left)
		})
	}
}

func TestAScheduledCommandIsAGapUntilItIsDisabled(t *testing.T) {
	in := setup{agent: keptIn}.build(t, "")
	in.Add(t, gatecase.Entry{File: "state/" + statedir.SharedDB})
	in.Exec(t, statedir.SharedDB, `CREATE TABLE cron_jobs (name, agent_id, enabled, payload_kind, job_json);
		PRAGMA user_version = 18; INSERT INTO cron_jobs VALUES ('backup', 'a', 1, 'command', '{}')`)
	in.want(nil, "grants.job /")
	in.Exec(t, statedir.SharedDB, `UPDATE cron_jobs SET enabled = 0`)
	in.want(nil, "")
}

func TestAContainerKeepsAMountThatTheConfigHasDropped(t *testing.T) {
	in := setup{agent: fmt.Sprintf(boxed, "")}.build(t, testenv.Engine(t))
	expected, err := sandbox.Describe(t.Context(), sandbox.Options{
		Environ: in.where.Environ, WorkDir: in.Root, Agent: "a", Session: "agent:a:main",
	})
	if err != nil {
		t.Fatal(err)
	}
	create := func(name string) {
		testenv.Docker(t, "create", "--name", name, "--network=none", "--label=openclaw.sandbox=1",
			"--label=openclaw.sessionKey="+expected.ScopeKey, "--volume="+in.Path("ws/a")+":/workspace",
			"--volume="+in.Path("data")+":/d", "openclaw-sandbox:bookworm-slim", "true")
		t.Cleanup(func() { testenv.Docker(t, "rm", "--force", name) })
	}
	create("openclaw-sbx-of-another-installation-" + rand.Text())
	in.want(nil, "")
	create(expected.ContainerName)
	if gap := in.want(nil, "grants.container data")[0]; !strings.Contains(gap.Fix, "rm -f "+expected.ContainerName) {
		t.Error(gap.Fix)
	}
	granted := fmt.Sprintf(`{agents: {a: {write: [%q]}}}`, in.Path("data"))
	in.want(map[string]string{in.Path("state/remit/grants.json5"): granted}, "")
}
