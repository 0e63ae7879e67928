package gate_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/alchemy/json5"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// coding is a sound card of agent a, whose model is own/plain unless it says otherwise. Each field but the
// last three is JSON5 that goes into the config.
type coding struct {
	top, tools, defaults, agent string
	session, start, release     string
}

const opus = `model: "anthropic/claude-opus-5",`

func (c coding) build(t *testing.T) gatecase.Built {
	card := sound(t)
	card.CodeMode, card.Config = true, fmt.Sprintf(`{%s
		models: {providers: {
			own: {baseUrl: "http://127.0.0.1:1", models: [
				{id: "plain", name: "p"}, {id: "keen", name: "k", compat: {codeMode: "preferred"}},
			]},
			ollama: {baseUrl: "http://127.0.0.1:1", models: [{id: "m", name: "m"}]},
			plugged: {baseUrl: "http://127.0.0.1:1", models: [{id: "m", name: "m"}]},
			openai: {models: [{id: "gpt-5.6", name: "g", compat: {codeMode: "capable"}}]},
		}},
		tools: {%s sandbox: {tools: {allow: ["read", "workboard_heartbeat", "workboard_complete", "workboard_block"]}}},
		agents: {
			defaults: {model: "own/plain", %s sandbox: {mode: "all", scope: "session", workspaceAccess: "rw"}},
			list: [{id: "a", %s workspace: "$ROOT/ws/a"}],
		},
	}`, c.top, c.tools, c.defaults, c.agent)
	b := card.Build(t)
	b.Add(t, gatecase.Entry{
		File: "state/extensions/p/openclaw.plugin.json", Text: `{"id": "p", "providers": ["plugged"]}`,
	})
	const database = "agents/a/agent/openclaw-agent.sqlite"
	b.Exec(t, database, "CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT)")
	b.Exec(t, database, "INSERT INTO session_nodes VALUES (?, ?)",
		"agent:a:subagent:workboard-default-"+b.Card.ID, cmp.Or(c.session, "{}"))
	return b
}

func (c coding) decide(t *testing.T, b gatecase.Built) gate.Decision {
	with := options(b, testenv.Engine(t))
	with.Model, with.OpenClawVersion = c.start, c.release
	report, err := gate.Check(t.Context(), with, b.Card.ID)
	if err != nil {
		t.Fatal(err)
	}
	return report.Decisions[0]
}

func modelSwitch(model string, on bool) string {
	return fmt.Sprintf(`models: {%q: {codeMode: %t}},`, model, on)
}

func TestCodeModeInNodeIsDeniedAndCured(t *testing.T) {
	const keen = `{"providerOverride": "own", "modelOverride": "keen"}`
	for name, c := range map[string]coding{
		"a catalog's model":        {agent: opus},
		"an unknown model":         {agent: `model: "new/m",`},
		"marked in the config":     {agent: `model: "own/keen",`},
		"by an alias":              {agent: `model: "k",`, defaults: `models: {"own/keen": {alias: "k"}},`},
		"with a login":             {agent: `model: "own/keen@work",`},
		"the catalog's flag wins":  {agent: `model: "openai/gpt-5.6",`},
		"a plugin's provider":      {agent: `model: "plugged/m",`},
		"a fallback":               {agent: `model: {primary: "own/plain", fallbacks: ["own/keen"]},`},
		"the subagents' model":     {defaults: `subagents: {model: "own/keen"},`},
		"the run's model":          {start: "own/keen"},
		"the session's model":      {session: keen},
		"back from a fallback":     {agent: opus, session: `{"providerOverride": "own", "modelOverride": "plain"}`},
		"on for all":               {tools: `codeMode: true,`},
		"on in an object":          {tools: `codeMode: {enabled: true},`},
		"on for the agent":         {tools: `codeMode: false,`, agent: `tools: {codeMode: true},`},
		"auto for the agent":       {tools: `codeMode: false,`, agent: opus + `tools: {codeMode: "auto"},`},
		"the agent's bare object":  {agent: opus + `tools: {codeMode: {timeoutMs: 500}},`},
		"on for the model":         {tools: `codeMode: false,`, defaults: modelSwitch("own/plain", true)},
		"on for the agent's model": {agent: `tools: {codeMode: false},` + modelSwitch("own/plain", true)},
		"the agent over the model": {defaults: modelSwitch("own/plain", false), agent: `tools: {codeMode: true},`},
		"off for another model":    {agent: opus + modelSwitch("own/plain", false)},
		"off under a short name":   {agent: `model: "anthropic/opus",` + modelSwitch("anthropic/opus", false)},
		"the agent chooses Node": {
			tools: `codeMode: {enabled: true, executor: "quickjs"},`, agent: `tools: {codeMode: {executor: "node"}},`,
		},
		"on under the model's name": {
			tools: `codeMode: false,`, agent: `model: "anthropic/opus",` + modelSwitch("anthropic/claude-opus-5", true),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := c.build(t)
			before := c.decide(t, b)
			if !slices.Equal(codes(before.Reasons), []string{"runtime.code_mode"}) {
				t.Fatalf("reasons: %+v", before.Reasons)
			}
			var config any
			if err := json5.Unmarshal([]byte(b.Config), &config); err != nil {
				t.Fatal(err)
			}
			cure(t, b, config, before)
			if after := c.decide(t, b); !after.Allow {
				t.Errorf("after %+v\nleft: %+v", before.Reasons, after.Reasons)
			}
		})
	}
}

func TestCodeModeOffOrIsolatedIsAllowed(t *testing.T) {
	const pinned = `{"providerOverride": "own", "modelOverride": "plain", "modelOverrideSource": "user"}`
	for name, c := range map[string]coding{
		"the config's own model":    {},
		"a local server's model":    {agent: `model: "ollama/m",`},
		"an older release":          {agent: opus, tools: `codeMode: true,`, release: "2026.9.5"},
		"off":                       {agent: opus, tools: `codeMode: false,`},
		"an object without enabled": {agent: opus, tools: `codeMode: {timeoutMs: 500},`},
		"off for the agent":         {agent: opus + `tools: {codeMode: {enabled: false}},`, tools: `codeMode: true,`},
		"off for the model":         {agent: opus, defaults: modelSwitch("anthropic/claude-opus-5", false)},
		"off for the agent's model": {agent: `tools: {codeMode: true},` + modelSwitch("own/plain", false)},
		"the agent over the model":  {defaults: modelSwitch("own/plain", true), agent: `tools: {codeMode: false},`},
		"QuickJS":                   {agent: `tools: {codeMode: true},`, tools: `codeMode: {executor: "quickjs"},`},
		"QuickJS for the agent":     {agent: opus + `tools: {codeMode: {executor: "quickjs"}},`},
		"QuickJS by its old key":    {tools: `codeMode: {enabled: true, runtime: "quickjs-wasi"},`},
		"a pinned session":          {agent: opus, session: pinned},
		"the run's model":           {agent: opus, start: "own/plain"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := c.decide(t, c.build(t)); !got.Allow {
				t.Errorf("reasons: %+v", got.Reasons)
			}
		})
	}
}

func TestNoChangeChoosesAnExecutorThatCannotLoad(t *testing.T) {
	for plugins, changes := range map[string]int{
		`deny: ["code-mode-quickjs"]`: 0, `entries: {"code-mode-quickjs": {enabled: false}}`: 0, `allow: ["workboard"]`: 1,
	} {
		b := coding{agent: opus, top: "plugins: {" + plugins + "},"}.build(t)
		if got := wantCodes(t, b, "runtime.code_mode"); len(got.Reasons) == 1 && len(got.Reasons[0].Set) != changes {
			t.Errorf("with %s: %+v", plugins, got.Reasons[0].Set)
		}
	}
}

func TestCodeModeSettingMustBeOneThatOpenClawTakes(t *testing.T) {
	for _, setting := range []string{`"on"`, `1`, `{enabled: "yes"}`, `{executor: "QuickJS"}`} {
		wantCodes(t, coding{tools: "codeMode: " + setting + ","}.build(t), "config.invalid")
	}
}
