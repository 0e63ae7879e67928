package audit_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

const hostAgent = `host: {workspace: "$ROOT/ws/host", sandbox: {mode: "off"}},`

// kept is an agent x outside any sandbox, whose file tools stay in its workspace.
func kept(tools, more string) string {
	return fmt.Sprintf(
		`x: {workspace: "$ROOT/ws/x", sandbox: {mode: "off"}, tools: {fs: {workspaceOnly: true}, allow: ["read", %s]}, %s},`,
		tools, more,
	)
}

func boxed(tools, more string) string {
	return fmt.Sprintf(`x: {workspace: "$ROOT/ws/x", tools: {sandbox: {tools: {allow: ["read", %s]}}}, %s},`, tools, more)
}

const ownModels = `models: {providers: {x: {baseUrl: "http://127.0.0.1:1", models: [{id: "m", name: "m"}]}}},`

// coder is a sandboxed agent x with its own Code Mode setting.
func coder(codeMode, more string) string {
	return fmt.Sprintf(`x: {workspace: "$ROOT/ws/x", tools: {codeMode: %s}, %s},`, codeMode, more)
}

func openCard(id, agent string) gatecase.Card {
	return gatecase.Card{ID: id, AgentID: agent, WorkspaceAccess: json.RawMessage(`{"unrestricted":true}`)}
}

// ways lists how holders reach a path: "id" directly, and "id>by>id" by a route.
func (in *installation) ways(path string) string {
	var ways []string
	for _, access := range in.audit(path).Access {
		way := access.Holder.ID
		for _, step := range access.Route {
			way += ">" + strings.Fields(step.By)[0] + ">" + in.name(step.To)
		}
		ways = append(ways, way)
	}
	slices.Sort(ways)
	return strings.Join(slices.Compact(ways), " ")
}

func TestWhoReachesAFile(t *testing.T) {
	const job = `CREATE TABLE cron_jobs (name, agent_id, enabled, payload_kind, ` +
		`job_json); PRAGMA user_version = 18; INSERT INTO cron_jobs VALUES `
	const files, plugin = `mcp: {servers: {files: {command: "/bin/x"}}},`, `{"id": "p", "contracts": {"tools": ["zap"]}}`
	const byProvider = `x: {workspace: "$ROOT/ws/x", sandbox: {mode: "off"}, tools: {allow: ["exec"], ` +
		`byProvider: {one: {deny: ["exec"]}}}, model: `
	plugins, noBrowser := kept(`"group:plugins"`, ""), `deny: ["browser"],`
	for name, c := range map[string]struct{ agents, top, tools, open, status, shared, loads, want string }{
		"MCP by a wildcard": {agents: kept(`"*_search"`, ""), top: files, want: "x"},
		"MCP by two wildcards": {
			agents: kept(`"files__read_*"`, ""), top: files, tools: `allow: ["files__*_file"],`, want: "x",
		},
		"another wildcard":     {agents: kept(`"web_*"`, ""), top: files},
		"plugin by its file":   {agents: plugins, tools: noBrowser, loads: "plugins/p/index.js", want: "x"},
		"folder of plugins":    {agents: plugins, tools: noBrowser, loads: "plugins", want: "x"},
		"plugin not loaded":    {agents: plugins, tools: noBrowser},
		"the browser's plugin": {agents: plugins, want: "x"},
		"CLI for subagents":    {agents: boxed(`"sessions_spawn"`, `subagents: {model: "claude-cli/opus"}`), want: "x"},
		"CLI for no subagent":  {agents: boxed("", `subagents: {model: "claude-cli/opus"}`)},
		"CLI for heartbeats":   {agents: boxed("", `heartbeat: {model: "claude-cli/opus"}`), want: "x"},
		"bound to a harness": {
			agents: boxed("", ""), top: `bindings: [{type: "acp", agentId: "x", match: {channel: "irc"}}],`, want: "x",
		},
		"denied to one provider": {agents: byProvider + `{primary: "one/m", fallbacks: ["two/m"]}}`, want: "x"},
		"denied to each":         {agents: byProvider + `{primary: "one/m", fallbacks: ["one/n"]}}`},
		"done card": {
			agents: hostAgent + boxed(`"workboard_comment"`, ""), open: "host", status: "done", want: "host open",
		},
		"done card reopened": {
			agents: hostAgent + boxed(`"workboard_comment", "workboard_move"`, ""),
			open:   "host",
			status: "done",
			want:   "host open x>workboard_comment>open",
		},
		"finished card": {
			agents: hostAgent + boxed(`"workboard_create"`, ""), open: "host", want: "host open x>workboard_create>open",
		},
		"finished, no reader": {agents: hostAgent + boxed(`"workboard_create"`, ""), want: "host"},
		"ls": {
			agents: `x: {workspace: "$ROOT/ws/x", sandbox: {mode: "off"}, tools: {allow: ["ls"]}}`, want: "x",
		},
		"workspace only":   {agents: kept(`"ls"`, "")},
		"cwd":              {agents: kept("", `cwd: "$ROOT/data"`), want: "x"},
		"cwd of a sandbox": {agents: boxed("", `cwd: "$ROOT/data"`)},
		"memory": {
			agents: kept(`"memory_get"`, ""), top: `memory: {search: {extraPaths: [{path: "$ROOT/data"}]}},`, want: "x",
		},
		"skills": {top: `skills: {load: {extraDirs: ["$ROOT/data"]}},`, want: "a inner sound"},
		"MCP on the host": {
			agents: kept(`"bundle-mcp"`, ""), top: `mcp: {servers: {files: {command: "/bin/x"}}},`, want: "x",
		},
		"MCP on loopback": {
			agents: boxed(`"files__read"`, ""), top: `mcp: {servers: {files: {url: "http://127.0.0.1:1/"}}},`, want: "x",
		},
		"MCP elsewhere": {
			agents: kept(`"bundle-mcp"`, ""), top: `mcp: {servers: {files: {url: "https://example.org/"}}},`,
		},
		"unknown tool":          {agents: boxed(`"lobster"`, ""), want: "x"},
		"CLI runtime":           {agents: boxed("", `model: "claude-cli/opus"`), want: "x"},
		"Code Mode":             {agents: coder("true", ""), want: "x"},
		"Code Mode in QuickJS":  {agents: coder(`{enabled: true, executor: "quickjs"}`, "")},
		"Code Mode, own model":  {agents: coder(`"auto"`, ""), top: ownModels},
		"Code Mode, heartbeats": {agents: coder(`"auto"`, `heartbeat: {model: "openai/m"}`), top: ownModels, want: "x"},
		"script job":            {shared: job + `('j', 'a', 1, 'script', '{}')`, want: "a sound>writing>a"},
		"job with a trigger": {
			shared: job + `('j', 'a', 1, 'agentTurn', '{"trigger": {"script": "1"}}')`, want: "a sound>writing>a",
		},
		"script in QuickJS": {agents: coder(`{executor: "quickjs"}`, ""), shared: job + `('j', 'x', 1, 'script', '{}')`},
		"command job":       {shared: job + `('j', 'a', 1, 'command', '{}')`, want: "a sound>writing>a"},
		"job with a CLI model": {
			shared: job + `('j', 'a', 1, 'agentTurn', '{"payload": {"model": "claude-cli/opus"}}')`, want: "a sound>writing>a",
		},
		"job that is off": {
			shared: job + `('j', 'a', 0, 'command', '{}'), ('k', 'a', 1, 'agentTurn', '{"payload": {"model": "x/n"}}')`,
		},
		"send": {agents: hostAgent + kept(`"sessions_send"`, ""), want: "host x>sessions_send>host"},
		"send switched off": {
			agents: hostAgent + kept(`"sessions_send"`, ""), tools: `agentToAgent: {enabled: false},`, want: "host",
		},
		"send to no peer": {
			agents: hostAgent + kept(`"sessions_send"`, ""), tools: `agentToAgent: {allow: ["x", "a"]},`, want: "host",
		},
		"send from a sandbox": {agents: hostAgent + boxed(`"sessions_send"`, ""), want: "host"},
		"spawn": {
			agents: hostAgent + kept(`"sessions_spawn"`, `subagents: {allowAgents: ["host"]}`),
			want:   "host x x>sessions_spawn>host",
		},
		"spawn from a sandbox": {
			agents: hostAgent + boxed(`"sessions_spawn"`, `subagents: {allowAgents: ["*"]}`), want: "host",
		},
		"comment": {
			agents: hostAgent + boxed(`"workboard_comment"`, ""), open: "host", want: "host open x>workboard_comment>open",
		},
		"comment, no open card":  {agents: hostAgent + boxed(`"workboard_comment"`, ""), want: "host"},
		"open card of a sandbox": {agents: boxed(`"workboard_comment"`, ""), open: "a"},
		"reassign": {
			agents: hostAgent + boxed(`"workboard_reassign"`, ""), open: "a", want: "host x>workboard_reassign>host",
		},
		"instructions": {
			agents: hostAgent + boxed("", `sandbox: {docker: {binds: ["$ROOT/ws/host:/h:rw"]}}`), want: "host x>writing>host",
		},
		"read-only instructions": {
			agents: hostAgent + boxed("", `sandbox: {docker: {binds: ["$ROOT/ws/host:/h:ro"]}}`), want: "host",
		},
		"what the host loads": {
			agents: boxed("", `sandbox: {docker: {binds: ["$ROOT/state/hooks:/h:rw"]}}`), want: "x>writing>config",
		},
		"two steps": {
			agents: hostAgent + kept(`"sessions_send"`, "") +
				`y: {workspace: "$ROOT/ws/y", sandbox: {docker: {binds: ["$ROOT/ws/x:/h:rw"]}}}`,
			want: "host x>sessions_send>host y>writing>x>sessions_send>host",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := install(t, c.agents, gatecase.Entry{File: "plugins/p/index.js"}, gatecase.Entry{
				File: "plugins/p/openclaw.plugin.json", Text: plugin,
			})
			in.Config = strings.Replace(in.Config, `paths: [`, fmt.Sprintf("paths: [%q, ", cmp.Or(c.loads, "p")), 1)
			in.reconfigure("\ttools: {", c.top+"tools: {"+c.tools)
			if c.open != "" {
				in.Store(t, openCard("open", c.open))
				in.Exec(
					t, statedir.BoardDB, "UPDATE workboard_cards SET status = '"+cmp.Or(c.status, "ready")+"' WHERE id = 'open'",
				)
			}
			if c.shared != "" {
				in.Add(t, gatecase.Entry{File: "state/" + statedir.SharedDB})
				in.Exec(t, statedir.SharedDB, c.shared)
			}
			if got := in.ways("data/payroll.csv"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAHardLinkHidesNoHolder(t *testing.T) {
	for target, want := range map[string]string{
		"data/payroll.csv": "x", "data/other.csv": "", "state/openclaw.json": "x>writing>config",
	} {
		in := install(t, boxed(`"write"`, ""), gatecase.Entry{File: "data/payroll.csv"},
			gatecase.Entry{File: "data/other.csv"}, gatecase.Entry{Dir: "ws/x"})
		if err := os.Link(in.Path(target), in.Path("ws/x/link")); err != nil {
			t.Fatal(err)
		}
		if got := in.ways("data/payroll.csv"); got != want {
			t.Errorf("with a link to %s: got %q, want %q", target, got, want)
		}
	}
}

func TestNoRouteLeadsThroughABoardThatIsOff(t *testing.T) {
	in := install(t, hostAgent+boxed(`"workboard_comment"`, ""))
	in.Store(t, openCard("open", "host"))
	in.reconfigure("entries: {remit:", "entries: {workboard: {enabled: false}, remit:")
	if got := in.ways("data/payroll.csv"); got != "host open" {
		t.Errorf("got %q", got)
	}
}

func TestOpenChannels(t *testing.T) {
	in := install(t, "")
	in.reconfigure("\ttools: {", `channels: {telegram: {dmPolicy: "open",
		accounts: {one: {}, two: {dmPolicy: "pairing"}}}, irc: {groupPolicy: "allowlist"}},
		bindings: [{agentId: "a", match: {channel: "telegram", accountId: "one"}},
			{agentId: "inner", match: {channel: "telegram", accountId: "*"}}], tools: {`)
	want := []config.OpenChannel{{Name: "telegram", Setting: "channels.telegram.dmPolicy", Agent: "a"}}
	if got := in.audit("").Evidence.OpenChannels; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestWhatOpensAChannel(t *testing.T) {
	for settings, want := range map[string]string{
		`dmPolicy: "allowlist", allowFrom: ["*"]`:                          "allowFrom",
		`dmPolicy: "allowlist", allowFrom: ["7"]`:                          "",
		`dmPolicy: "disabled", allowFrom: ["*"]`:                           "",
		`groupAllowFrom: ["*"]`:                                            "groupAllowFrom",
		`groups: {g: {groupPolicy: "open"}}`:                               "groups.g.groupPolicy",
		`groups: {g: {topics: {t: {allowFrom: ["*"]}}}}`:                   "groups.g.topics.t.allowFrom",
		`groups: {g: {groupPolicy: "open", enabled: false}}`:               "",
		`botToken: "t", dmPolicy: "open", accounts: {b: {enabled: false}}`: "dmPolicy",
		`dmPolicy: "open", accounts: {b: {botToken: "t", enabled: false}}`: "",
	} {
		in := install(t, "")
		in.reconfigure(
			"\ttools: {",
			`channels: {telegram: {`+settings+
				`}}, bindings: [{agentId: "a", match: {channel: "telegram", accountId: "*"}}], tools: {`,
		)
		var got string
		for _, open := range in.audit("").Evidence.OpenChannels {
			got += strings.TrimPrefix(open.Setting, "channels.telegram.")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}

func (in *installation) saveBaseline() {
	before := in.audit("")
	before.Triage(audit.Suppressions{}, nil)
	text, _ := json.Marshal(before)
	in.Add(in.t, gatecase.Entry{File: "baseline.json", Text: string(text)})
}

func (in *installation) againstBaseline() audit.Result {
	options := in.options("")
	var err error
	options.Baseline, err = audit.ReadBaseline(in.Path("baseline.json"))
	if err != nil {
		in.t.Fatal(err)
	}
	result, err := audit.Run(in.t.Context(), options)
	if err != nil {
		in.t.Fatal(err)
	}
	return result
}

func TestAnAcceptedDriftCoversNoFurtherMount(t *testing.T) {
	in := install(t, "", gatecase.Entry{Dir: "data"})
	in.engine = testenv.Engine(t)
	for i, mode := range []string{"ro", "ro", "rw"} {
		t.Run(mode, func(t *testing.T) {
			in.t = t // the container ends with the subtest
			in.runSandbox("worker", workerOf("sound"), "--volume="+in.Path("data")+":/data:"+mode)
			if i == 0 {
				in.saveBaseline()
			}
			gained := slices.ContainsFunc(in.againstBaseline().Findings, func(f audit.Finding) bool {
				return f.Code == "access.widened" && in.name(f.Subject) == "worker"
			})
			if gained != (mode == "rw") {
				t.Errorf("a gain is reported: %t", gained)
			}
		})
	}
}

func TestADamagedSessionHidesNoOther(t *testing.T) {
	const store = "agents/x/agent/openclaw-agent.sqlite"
	in := install(t, boxed("", ""), gatecase.Entry{File: "state/" + store})
	in.Exec(t, store, `CREATE TABLE session_nodes (session_key, entry_json);
		INSERT INTO session_nodes VALUES ('agent:x:1', '{"execHost": 5}'), ('agent:x:2', '{"sandboxMode": "off"}')`)
	if got, seen := in.ways("data/payroll.csv"), in.audit("").Evidence.NotSeen; got != "x" ||
		!strings.Contains(fmt.Sprint(seen), "agent:x:1") {
		t.Errorf("got %q, and not seen: %q", got, seen)
	}
}

func TestGainsOverABaseline(t *testing.T) {
	agents := hostAgent + kept(`"tts"`, "") + `
		unknown: {workspace: "/srv/u", sandbox: {workspaceAccess: "ro"},
			tools: {sandbox: {tools: {allow: ["write", "lobster"]}}}},
		b: {workspace: "$ROOT/ws/b", sandbox: {docker: {binds: ["/srv/d:/d:ro", "/srv/e:/e:rw"]}}}`
	for name, c := range map[string]struct {
		old, changed string
		card         gatecase.Card
		want, lost   string
	}{
		"nothing":              {},
		"ro becomes rw":        {old: "/d:ro", changed: "/d:rw", want: "b /srv/d"},
		"under an upper bound": {old: `Access: "ro"`, changed: `Access: "rw"`, want: "unknown /srv/u"},
		"a card of no agent": {
			card: gatecase.Card{
				ID: "new", WorkspaceAccess: json.RawMessage(`{"unrestricted":false,"roots":["/srv/u"],"writable":true}`),
			},
		},
		"rw becomes ro":         {old: "/e:rw", changed: "/e:ro", lost: "b /srv/e"},
		"a folder further down": {old: "/srv/e:", changed: "/srv/e/f:", lost: "b /srv/e"},
		"a new agent":           {old: "b: {", changed: `c: {workspace: "/srv/c"}, b: {`, want: "c /srv/c"},
		"a new route":           {old: `"tts"`, changed: `"sessions_send"`, want: "x /"},
		"an unrestricted card":  {card: openCard("new", "host"), want: "new /"},
		"a card in reach":       {card: cardAt("new", "$ROOT/ws/a", "$ROOT/ws/a")},
		"a card out of reach":   {card: cardAt("new", "/srv/x", "/srv/x"), want: "new /srv/x"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := install(t, agents)
			in.saveBaseline()
			in.reconfigure(c.old, c.changed)
			if c.card.ID != "" {
				c.card.Workspace = []byte(strings.ReplaceAll(string(c.card.Workspace), "$ROOT", in.Root))
				c.card.WorkspaceAccess = []byte(strings.ReplaceAll(string(c.card.WorkspaceAccess), "$ROOT", in.Root))
				in.Store(t, c.card)
			}
			result := in.againstBaseline()
			var gains, lost []string
			for _, f := range result.Findings {
				if f.Code == "access.widened" {
					gains = append(gains, f.Subject.ID+" "+f.Path)
				}
			}
			for _, a := range result.Evidence.Baseline.Narrowed {
				lost = append(lost, a.Holder.ID+" "+a.Path)
			}
			if strings.Join(gains, ", ") != c.want || strings.Join(lost, ", ") != c.lost {
				t.Errorf("gained %q, lost %q", gains, lost)
			}
		})
	}
}
