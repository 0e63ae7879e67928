//go:build unix

package facts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/approve"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
)

const approvedConfig = `{ /*top*/
	gateway: { /*gateway*/ auth: {token: "first-token"}},
	mcp: {servers: { /*servers*/
		fs: {command: "files", args: ["/docs", "--api-key", "first-token", "--token=first-token"], env: { /*server*/
			DB: "postgres://u:first-token@staging/db", KEY: "${FS_KEY}", REGION: "${REGION}", CREDENTIALS: "/a.json",
		}},
	}},
	tools: { /*tools*/ codeMode: false, web: {search: {apiKey: "first-token"}}, byProvider: {own: {deny: ["exec"]}}},
	agents: {
		defaults: {model: "own/m", sandbox: {mode: "all", scope: "session", workspaceAccess: "rw"}},
		list: [ /*others*/
			{id: "b", default: true, workspace: "$ROOT/ws/b"},
			{id: "a", /*agent*/ workspace: "$ROOT/ws/a", tools: { /*own tools*/ }, sandbox: { /*sandbox*/
				docker: { /*docker*/ binds: ["$ROOT/data:/data:ro"], env: {API_TOKEN: "first-token", PROXY: "one",
					AUTH_URL: "https://test"}},
			}},
		],
	},
}`

// approved has a card of agent a, in ws/card and with the root ws/root, that was approved for an hour.
type approved struct{ site }

func newApproved(t *testing.T, config string) approved {
	s := approved{site{t, gatecase.Case{
		Config: config, CodeMode: true,
		Tree: []gatecase.Entry{{Dir: "ws/a"}, {Dir: "ws/b"}, {Dir: "ws/card"}, {Dir: "ws/root"}, {Dir: "data"}},
		Card: gatecase.Card{
			ID: "card", AgentID: "a", Workspace: json.RawMessage(`{"kind":"dir","path":"$ROOT/ws/card"}`),
			WorkspaceAccess: json.RawMessage(`{"unrestricted":false,"roots":["$ROOT/ws/root"],"writable":true}`),
		},
	}.Build(t)}}
	s.record(s.propose("card"))
	return s
}

func (s approved) approvals(environ ...string) approve.Approvals {
	environ = append(s.Environ("unix://"+s.Path("none.sock")), environ...)
	return approve.Approvals{Location: statedir.Location{Environ: environ, WorkDir: s.Root}, Note: func(...string) {}}
}

func (s approved) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s approved) propose(card string) approval.File {
	file, _, err := s.approvals().Propose(s.Context(), card)
	s.must(err)
	file.ApprovedAt, file.ExpiresAt = time.Now(), time.Now().Add(time.Hour)
	return file
}

func (s approved) record(file approval.File) approval.Status {
	status, err := s.approvals().Record(s.Context(), file)
	s.must(err)
	return status
}

func (s approved) status(environ ...string) approval.Status {
	status, err := s.approvals(environ...).Of(s.Context(), "card")
	s.must(err)
	return status
}

// atStart is the approval's state as the policy sees it for a run on that model.
func (s approved) atStart(model string) string {
	inst := s.open()
	judge, err := gatekeeper.New(inst, gatekeeper.Options{
		Caller: facts.Caller{Kind: "operator.read"}, Rules: policy.New(), Model: model,
	})
	s.must(err)
	defer judge.Close()
	cards, err := facts.ReadCards(s.Context(), inst, []string{"card"})
	s.must(err)
	verdict, err := judge.Card(s.Context(), cards[0])
	s.must(err)
	return verdict.Input.Card.Approval.State
}

func (s approved) file() string {
	files, _ := filepath.Glob(s.Path("state/remit/approvals/*.json"))
	return files[0]
}

type change func(approved)

func replace(old, replacement string) change {
	return func(s approved) {
		if !strings.Contains(s.Config, old) {
			s.Fatalf("the config has no %s", old)
		}
		s.Add(s.T, gatecase.Entry{File: "state/openclaw.json", Text: strings.ReplaceAll(s.Config, old, replacement)})
	}
}

func insert(place, text string) change { return replace("/*"+place+"*/", text+",") }

func dotEnv(text string) change {
	return func(s approved) { s.Add(s.T, gatecase.Entry{File: "state/.env", Text: text}) }
}

func link(folder string) change {
	return func(s approved) {
		s.must(os.Remove(s.Path(folder)))
		s.Add(s.T, gatecase.Entry{Symlink: folder, To: s.Path("home")})
	}
}

func session(entry string) change {
	return func(s approved) {
		const database = "agents/a/agent/openclaw-agent.sqlite"
		s.Exec(s.T, database, "CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT)")
		s.Exec(s.T, database, "INSERT INTO session_nodes VALUES ('agent:a:subagent:workboard-default-card', ?)", entry)
	}
}

func TestAnyChangeOfReachVoidsAnApproval(t *testing.T) {
	const sandbox, tools, paths = "the agent's workspace or sandbox", "the worker's tools", "where its paths lead"
	const runtime, other = "the worker's runtime", "other settings in the config"
	for name, c := range map[string]struct {
		change change
		part   string
	}{
		"mode":             {insert("sandbox", `mode: "off"`), sandbox},
		"scope":            {insert("sandbox", `scope: "shared"`), sandbox},
		"backend":          {insert("sandbox", `backend: "ssh"`), sandbox},
		"host browser":     {insert("sandbox", `browser: {allowHostControl: true}`), sandbox},
		"network":          {insert("docker", `network: "bridge"`), sandbox},
		"image":            {insert("docker", `image: "other"`), sandbox},
		"user":             {insert("docker", `user: "0"`), sandbox},
		"capabilities":     {insert("docker", `capDrop: []`), sandbox},
		"setup command":    {insert("docker", `setupCommand: "true"`), sandbox},
		"bind":             {replace(":ro", ":rw"), sandbox},
		"variable":         {replace(`"one"`, `"two"`), sandbox},
		"another secret":   {replace("API_TOKEN", "ADMIN_TOKEN"), sandbox},
		"workspace":        {replace("ws/a", "ws"), sandbox},
		"exec host":        {insert("own tools", `exec: {host: "gateway"}`), sandbox},
		"elevated":         {insert("tools", `elevated: {enabled: true}`), sandbox},
		"sandbox's tools":  {insert("tools", `sandbox: {tools: {alsoAllow: ["nodes"]}}`), tools},
		"provider's tools": {replace(`deny: ["exec"]`, `deny: []`), tools},
		"fallback's tools": {insert("agent", `model: {primary: "own/m", fallbacks: ["other/m"]}`), tools},
		"workspace only":   {insert("own tools", `fs: {workspaceOnly: true}`), tools},
		"spawning":         {insert("agent", `subagents: {allowAgents: ["b"]}`), tools},
		"MCP server":       {insert("servers", `files: {command: "/bin/x"}`), tools},
		"runtime":          {insert("agent", `runtime: {type: "acp"}`), runtime},
		"Code Mode":        {insert("own tools", `codeMode: true`), runtime},
		"exec's approvals": {insert("tools", `exec: {ask: "off"}`), other},
		"SSH target":       {insert("sandbox", `ssh: {target: "elsewhere"}`), other},
		"server's folder":  {replace(`"/docs"`, `"/"`), other},
		"server's command": {replace(`"files"`, `"shell"`), other},
		"server's secret":  {insert("server", `GITHUB_TOKEN: "x"`), other},
		"server's host":    {replace("@staging", "@production"), other},
		"secret's source":  {replace("FS_KEY", "ADMIN_KEY"), other},
		"secret's file":    {replace("/a.json", "/b.json"), other},
		"address":          {replace("https://test", "https://live"), sandbox},
		"browser":          {insert("top", `browser: {ssrfPolicy: {dangerouslyAllowPrivateNetwork: true}}`), other},
		"host's secret":    {insert("top", `env: {vars: {AWS_SECRET_ACCESS_KEY: "x"}}`), other},
		"secret in .env":   {dotEnv("AWS_SECRET_ACCESS_KEY=x"), other},
		"skill's secret":   {insert("top", `skills: {entries: {gh: {env: {GH_TOKEN: "x"}}}}`), other},
		"header":           {replace("web: {", `web: {fetch: {headers: {Authorization: "x"}},`), other},
		"node commands":    {insert("gateway", `nodes: {commands: {allow: ["system.run"]}}`), other},
		"open Gateway":     {replace("auth: {", `auth: {mode: "none",`), other},
		"agent's skills":   {insert("agent", `skills: ["gh"]`), other},
		"plugin's folder":  {insert("top", `plugins: {load: {paths: ["/other/remit/plugin"]}}`), other},
		"linked workspace": {link("ws/a"), paths},
		"linked folder":    {link("ws/card"), paths},
		"linked root":      {link("ws/root"), paths},
		"linked bind":      {link("data"), paths},
		"session's host":   {session(`{"execHost": "gateway"}`), "the worker's session"},
		"session's runner": {session(`{"agentRuntimeOverride": "claude-cli"}`), runtime},
		"broken config":    {insert("top", `]`), "what it may reach, which cannot be told"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newApproved(t, approvedConfig)
			c.change(s)
			if got := s.status(); got.State != approval.Changed || !slices.Contains(got.Changed, c.part) {
				t.Errorf("it is %s %q, want a change of %q", got.State, got.Changed, c.part)
			}
		})
	}
}

func TestNoOtherChangeVoidsAnApproval(t *testing.T) {
	for name, change := range map[string]change{
		"logging":             insert("top", `logging: {level: "debug"}`),
		"rotated tokens":      replace("first-token", "second-token"),
		"the Gateway's port":  insert("gateway", `port: 1`),
		"the Gateway's token": dotEnv("OPENCLAW_GATEWAY_TOKEN=x"),
		"the agent's name":    insert("agent", `name: "Al"`),
		"remit's plugin": func(s approved) {
			const plugins = `plugins: {load: {paths: [%q]}, entries: {remit: {enabled: true}}}`
			insert("top", fmt.Sprintf(plugins, s.Path("state/remit/plugin")))(s)
		},
		"another agent's edit":  replace(`id: "b",`, `id: "b", sandbox: {mode: "off"}, tools: {exec: {host: "gateway"}},`),
		"an agent before it":    insert("others", `{id: "c"}`),
		"another's link":        link("ws/b"),
		"a default written out": insert("docker", `network: "none"`),
		"an overridden default": replace(`model: "own/m",`, `model: "own/m", workspace: "/elsewhere",`),
		"a like model":          insert("agent", `model: "own/n"`),
		"pruning":               insert("sandbox", `prune: {idleHours: 1}`),
		"what a run notes":      session(`{"sessionId": "s", "agentHarnessId": "codex", "modelSelectionLocked": true}`),
		"the worker's files":    func(s approved) { s.Add(s.T, gatecase.Entry{Git: "ws/a"}) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newApproved(t, approvedConfig)
			change(s)
			if got := s.status(); got.State != approval.Valid {
				t.Errorf("it is %s %q", got.State, got.Changed)
			}
		})
	}
}

func TestApprovalHoldsForARunOnAModelThatAddsNothing(t *testing.T) {
	s := newApproved(t, approvedConfig)
	for model, want := range map[string]string{
		"": approval.Valid, "own/n": approval.Valid, "other/m": approval.Changed, "claude-cli/opus": approval.Changed,
	} {
		if got := s.atStart(model); got != want {
			t.Errorf("on %q it is %s, want %s", model, got, want)
		}
	}
}

func TestApproverMayHaveAnotherHomeThanTheGateway(t *testing.T) {
	s := newApproved(t, strings.Replace(approvedConfig, "$ROOT/ws/a", "~/a", 1))
	s.Add(t, gatecase.Entry{Dir: "gateway/a"}, gatecase.Entry{Symlink: "linked", To: "state"})
	gateway := []string{"HOME=" + s.Path("gateway"), "OPENCLAW_STATE_DIR=" + s.Path("linked")}
	if got := s.status(gateway...); got.State != approval.Valid {
		t.Errorf("it is %s %q", got.State, got.Changed)
	}
	link("gateway/a")(s)
	if got := s.status(gateway...); got.State != approval.Changed {
		t.Errorf("behind a link it is %s", got.State)
	}
}

func TestApproverMayHaveOtherVariablesThanTheGateway(t *testing.T) {
	if got := newApproved(t, approvedConfig).status("FS_KEY=x", "REGION=north"); got.State != approval.Valid {
		t.Errorf("it is %s %q", got.State, got.Changed)
	}
}

func TestApprovalCoversAnAgentThatItsWorkerMaySpawn(t *testing.T) {
	s := newApproved(t, strings.Replace(approvedConfig, "/*agent*/", `subagents: {allowAgents: ["b"]},`, 1))
	replace(`id: "b",`, `id: "b", sandbox: {mode: "off"},`)(s)
	if got := s.status(); got.State != approval.Changed {
		t.Errorf("it is %s", got.State)
	}
}

func TestApprovalCannotBeginInTheFuture(t *testing.T) {
	s := newApproved(t, approvedConfig)
	for ahead, want := range map[time.Duration]string{-time.Minute: approval.Valid, 30 * time.Minute: approval.Changed} {
		file := s.propose("card")
		file.ApprovedAt = time.Now().Add(ahead)
		if got := s.record(file); got.State != want || s.atStart("") != want {
			t.Errorf("given %s from now, it is %s", ahead, got.State)
		}
	}
}

func TestNothingIsRecordedForACardThatChangedAtThePrompt(t *testing.T) {
	sql := func(statement string) change { return func(s approved) { s.Exec(s.T, statedir.BoardDB, statement) } }
	for part, change := range map[string]change{
		"notes":                            sql("UPDATE workboard_cards SET notes = 'More'"),
		"whether it can be approved":       sql("UPDATE workboard_cards SET archived_at = 1"),
		"the agent's workspace or sandbox": insert("docker", `network: "bridge"`),
		"comments": sql(`INSERT INTO workboard_card_comments (id, card_id, ordinal, body, created_at)
			VALUES ('c', 'card', 0, 'More', 1)`),
	} {
		s := newApproved(t, approvedConfig)
		shown := s.propose("card")
		shown.Reason = "The second"
		change(s)
		got := s.record(shown)
		if got.State != approval.Changed || len(got.Changed) != 1 || !strings.HasPrefix(got.Changed[0], part) {
			t.Errorf("after a change of %s it is %s %q", part, got.State, got.Changed)
		}
		if s.status().Reason != "" {
			t.Errorf("after a change of %s it was recorded", part)
		}
	}
}

func TestDamagedApprovalIsListedAndCanBeRevoked(t *testing.T) {
	write := func(text string) change {
		return func(s approved) { s.must(os.WriteFile(s.file(), []byte(text), 0o600)) }
	}
	for name, damage := range map[string]change{
		"torn": write(`{"version": 2, "card`), "empty": write(""), "no fields": write("{}"),
		"newer":          write(`{"version": 3, "cardId": "card", "approvedAt": "2020-01-01T00:00:00Z"}`),
		"another card's": write(`{"version": 2, "cardId": "other", "approvedAt": "2020-01-01T00:00:00Z"}`),
		"a folder": func(s approved) {
			path := s.file()
			s.must(os.Remove(path))
			s.must(os.Mkdir(path, 0o700))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newApproved(t, approvedConfig)
			damage(s)
			s.Store(t, gatecase.Card{ID: "other", AgentID: "b"})
			s.record(s.propose("other"))
			listed := func() (states []string) {
				all, err := s.approvals().List(t.Context())
				s.must(err)
				for _, status := range all {
					states = append(states, status.CardID+" "+status.State)
				}
				return states
			}
			if got := listed(); !slices.Equal(got, []string{"other valid", "card changed"}) ||
				s.atStart("") != approval.Changed {
				t.Errorf("listed: %q", got)
			}
			_, err := approval.Revoke(t.Context(), s.open().State, "ca")
			s.must(err)
			if got := listed(); !slices.Equal(got, []string{"other valid"}) {
				t.Errorf("after revoking: %q", got)
			}
		})
	}
}

func TestFirstVersionHoldsOnlyWhileItsReachIsUntouched(t *testing.T) {
	for name, c := range map[string]struct {
		change change
		want   string
	}{
		"untouched": {func(approved) {}, approval.Valid},
		"config":    {insert("docker", `network: "bridge"`), approval.Changed},
		"no config": {func(s approved) { s.must(os.Remove(s.Path("state/openclaw.json"))) }, approval.Changed},
		"link":      {link("ws/a"), approval.Changed},
		"session":   {session(`{"execHost": "gateway"}`), approval.Changed},
	} {
		s := newApproved(t, approvedConfig)
		file := s.propose("card")
		file.Reach = nil
		s.must(file.Save(s.open().State))
		saved, err := os.ReadFile(s.file())
		s.must(err)
		s.must(os.WriteFile(s.file(), []byte(strings.Replace(string(saved), `"version": 2`, `"version": 1`, 1)), 0o600))
		for i, path := range []string{s.file(), s.Path("state/openclaw.json")} {
			s.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(i+1)*time.Minute)))
		}
		c.change(s)
		if got := s.status(); got.State != c.want {
			t.Errorf("%s: it is %s %q", name, got.State, got.Changed)
		}
	}
}
