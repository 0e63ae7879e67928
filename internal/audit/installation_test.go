package audit_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/internal/testenv/gatewaymock"
	"github.com/remit/remit/sandbox"
)

const (
	gatewayToken = "s3cret-gateway-token"
	soundConfig  = `{
	gateway: {auth: {mode: "token", token: "` + gatewayToken + `"}},
	plugins: {load: {paths: ["$ROOT/state/remit/plugin"]},
		entries: {remit: {enabled: true, hooks: {allowConversationAccess: true}, config: {mode: "enforce"}}}},
	tools: {sandbox: {tools: {allow: ["read", "write", "edit", "exec",
		"workboard_heartbeat", "workboard_complete", "workboard_block"]}}},
	agents: {
		ownership: "explicit",
		defaults: {model: "x/m", sandbox: {mode: "all", scope: "session", workspaceAccess: "rw"}},
		entries: {a: {workspace: "$ROOT/ws/a"}, inner: {workspace: "$ROOT/state/workspace"}, MORE},
	},
}`
)

// installation is sound until a test plants something in it.
type installation struct {
	gatecase.Built
	t          testing.TB
	engine     string
	port       int
	containers map[string]string // what this test calls its own, by id
}

func install(t testing.TB, agents string, tree ...gatecase.Entry) *installation {
	sound := []gatecase.Entry{
		{Git: "ws/a"}, {Dir: "state/workspace"},
		{File: "state/remit/plugin/index.js", Text: "before_agent_run before_tool_call"},
		{File: "state/remit/plugin/openclaw.plugin.json", Text: `{"id": "remit"}`},
	}
	built := gatecase.Case{
		Config: strings.Replace(soundConfig, "MORE", agents, 1), Tree: append(sound, tree...),
		Card: cardAt("sound", "$ROOT/ws/a", "$ROOT/ws/a"),
	}.Build(t)
	return &installation{
		Built:      built,
		t:          t,
		engine:     "unix://" + built.Path("no.sock"),
		port:       testenv.FreePort(t),
		containers: map[string]string{},
	}
}

// cardAt is a card of agent a with that root: "" for no authority, "*" for an unrestricted one.
func cardAt(id, path, root string) gatecase.Card {
	card := gatecase.Card{ID: id, AgentID: "a", Workspace: json.RawMessage(fmt.Sprintf(`{"kind":"dir","path":%q}`, path))}
	if root != "" {
		card.WorkspaceAccess = json.RawMessage(fmt.Sprintf(`{"unrestricted":%t,"roots":[%q],"writable":true}`,
			root == "*", root))
	}
	return card
}

func (in *installation) options(path string) audit.Options {
	environ := append(in.Environ(in.engine), fmt.Sprint("OPENCLAW_GATEWAY_PORT=", in.port))
	return audit.Options{Location: statedir.Location{Environ: environ, WorkDir: in.Root}, Path: path}
}

func (in *installation) audit(path string) audit.Result {
	in.t.Helper()
	result, err := audit.Run(in.t.Context(), in.options(path))
	if err != nil {
		in.t.Fatal(err)
	}
	return result
}

// serveGateway answers as a Gateway whose plugin is in force.
func (in *installation) serveGateway(mode string) {
	in.port = gatewaymock.Serve(in.t, gatewaymock.Plugin{Mode: mode})
}

func (in *installation) run(alias, name string, flags ...string) {
	id := testenv.Docker(in.t, slices.Concat([]string{"create", "--name", name}, flags, []string{
		"openclaw-sandbox:bookworm-slim", "sleep", "infinity",
	})...)
	in.t.Cleanup(func() { testenv.Docker(in.t, "rm", "--force", id) })
	testenv.Docker(in.t, "start", id)
	in.containers[id] = alias
}

func (in *installation) runOther(alias string, flags ...string) {
	in.run(alias, "audit-"+rand.Text(), append(flags, "--network=none")...)
}

// runSandbox makes the container that OpenClaw would make for a session of agent a, with further flags.
func (in *installation) runSandbox(alias, session string, flags ...string) {
	options := in.options("")
	expected, err := sandbox.Describe(in.t.Context(), sandbox.Options{
		Environ: options.Environ, WorkDir: options.WorkDir, Agent: "a", Session: session,
	})
	if err != nil {
		in.t.Fatal(err)
	}
	skills := expected.Mounts[1]
	in.Add(in.t, gatecase.Entry{Dir: strings.TrimPrefix(skills.Source, in.Root)})
	all := []string{
		"--init", "--read-only", "--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--user=" +
			expected.User,
		"--tmpfs=/tmp", "--tmpfs=/var/tmp", "--tmpfs=/run", "--workdir=/workspace", "--env=LANG=C.UTF-8",
		"--env=OPENCLAW_CLI=1",
		"--label=openclaw.sandbox=1", "--label=openclaw.sessionKey=" + expected.ScopeKey,
		"--label=openclaw.configHash=" + expected.ConfigHash,
		"--volume=" + in.Path("ws/a") + ":/workspace:z", "--volume=" + skills.Source + ":" + skills.Target + ":ro,z",
	}
	in.run(alias, expected.ContainerName, append(all, flags...)...)
}

func workerOf(card string) string { return ident.WorkerSessionKey("a", "default", card) }

// name is empty for a container that another test made on the same engine.
func (in *installation) name(subject audit.Subject) string {
	switch subject.Kind {
	case "container":
		return in.containers[subject.ID]
	case "config":
		return "config"
	}
	return subject.ID
}

func (in *installation) wantFindings(result audit.Result, want ...string) {
	in.t.Helper()
	var got, messages []string
	for finding := range audit.Singles(result.Findings) {
		if name := in.name(finding.Subject); name != "" {
			got, messages = append(got, finding.Code+" "+name), append(messages, finding.Code+" "+name+": "+finding.Message)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		in.t.Errorf("got\n%s\nwant\n%s", strings.Join(messages, "\n"), strings.Join(want, "\n"))
	}
}
