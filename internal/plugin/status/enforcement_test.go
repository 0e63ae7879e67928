package status

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

func configured(t *testing.T, config string) Status {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "openclaw.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	code := fstest.MapFS{
		"p/index.js": {Data: []byte("before_agent_run")}, "p/openclaw.plugin.json": {Data: []byte(`{"id": "remit"}`)},
	}
	if err := os.CopyFS(dir, code); err != nil {
		t.Fatal(err)
	}
	inst, err := openclaw.Open(
		t.Context(), statedir.Location{StateDir: dir, WorkDir: dir, Environ: []string{"HOME=" + dir}}, "",
	)
	if err != nil || inst.ConfigErr != nil {
		t.Fatal(err, inst)
	}
	defer inst.Close()
	return Configured(inst)
}

func TestConfigured(t *testing.T) {
	const load, entry = `load: {paths: ["p"]},`, `entries: {remit: {enabled: true, ` +
		`hooks: {allowConversationAccess: true}}},`
	before := func(more string) string { return load + strings.Replace(entry, "{remit", "{"+more+", remit", 1) }
	after := func(more string) string { return load + strings.TrimSuffix(entry, "},") + ", " + more + "}" }
	for plugins, want := range map[string]string{
		after(`Remit: {enabled: false}`):                   "plugins.entries.Remit.enabled",
		after(`" remit": {hooks: {timeoutMs: 5}}`):         `plugins.entries[" remit"].hooks`,
		after(`REMIT: {config: {mode: "observe"}}`):        "plugins.entries.REMIT is a second entry",
		after(`Remit: {enabled: true, hooks: {}}`):         "",
		before(`Remit: {enabled: false}`):                  "",
		load + strings.Replace(entry, "remit", "Remit", 1): "",
		entry + `load: {paths: ["/gone/remit/plugin"]}`:    "plugins.load.paths",

		load + entry:                          "",
		load + entry + `allow: []`:            "",
		load:                                  "no plugins.entries.remit",
		entry:                                 "plugins.load.paths",
		load + entry + `enabled: false`:       "plugins.enabled",
		load + entry + `deny: ["remit"]`:      "plugins.deny",
		load + entry + `allow: ["workboard"]`: "plugins.allow",
		load + `entries: {remit: {enabled: true}}`: "allowConversationAccess",
	} {
		status := configured(t, "{plugins: {"+plugins+"}}")
		if status.InForce || len(status.Causes) != min(len(want), 1) ||
			want != "" && !strings.Contains(status.Causes[0].Message, want) {
			t.Errorf("%s: %+v, want the cause %q", plugins, status, want)
		}
	}
}

func TestUngatedAgents(t *testing.T) {
	const codex, builtIn = `{agentRuntime: {id: "codex"}}`, `{agentRuntime: {id: "OpenClaw"}}`
	for _, c := range []struct{ agent, defaults, providers, want string }{
		{`model: "x/m"`, ``, ``, ""},
		{`model: "openai/m"`, ``, ``, "openai/m codex"},
		{`model: "openai/m"`, ``, `openai: {baseUrl: "http://proxy.test"}`, ""},
		{`model: "openai/m"`, ``, `openai: ` + builtIn, ""},
		{`model: "x/m"`, ``, `x: {agentRuntime: {id: "copilot"}}`, "x/m copilot"},
		{`model: "x/m"`, `models: {"x/m": {agentRuntime: {id: "claude-cli"}}}`, ``, ""},
		{`model: "x/m", models: {"x/m": ` + builtIn + `}`, `models: {"x/m": ` + codex + `}`, ``, ""},
		{`model: "x/m", models: {"x/*": ` + builtIn + `}`, `models: {"x/m": ` + codex + `}`, ``, "x/m codex"},
		{
			`model: "x/m"`, `models: {"x/*": ` + builtIn + `}`, `x: {models: [{id: "m", agentRuntime: {id: "codex"}}]}`,
			"x/m codex",
		},
		{``, `model: {primary: "x/m", fallbacks: ["o"]}, models: {"openai/m": {alias: "o"}}`, ``, "openai/m codex"},
		{`model: "x/m"`, `model: {fallbacks: ["openai/m"]}`, ``, ""},
		{`model: "x/m"`, `subagents: {model: "openai/m"}`, ``, "openai/m codex"},
	} {
		status := configured(
			t, "{agents: {defaults: {"+c.defaults+"}, entries: {a: {"+c.agent+"}}}, models: {providers: {"+c.providers+"}}}",
		)
		var got []string
		for _, runner := range status.Ungated {
			got = append(got, runner.Model, runner.Runtime)
		}
		if strings.Join(got, " ") != c.want || len(status.Warnings) > 0 {
			t.Errorf("%+v: got %v %v", c, got, status.Warnings)
		}
	}
}

func TestOnlyAFullAnswerIsProof(t *testing.T) {
	full := proof{Version: 1, Registered: true, Policy: "d"}
	if doubt := doubtOf(full, nil, true, shell.Shell{}); doubt != nil {
		t.Error(doubt)
	}
	for code, doubt := range map[string]*policy.Finding{
		"gateway.unavailable":   doubtOf(full, errors.New("closed"), true, shell.Shell{}),
		"plugin.not_loaded":     doubtOf(proof{}, errNotLoaded, true, shell.Shell{}),
		"plugin.version":        doubtOf(proof{Version: 2, Registered: true, Policy: "d"}, nil, true, shell.Shell{}),
		"plugin.not_registered": doubtOf(proof{Version: 1, Policy: "d"}, nil, true, shell.Shell{}),
		"plugin.binary":         doubtOf(proof{Version: 1, Registered: true, Error: "missing"}, nil, true, shell.Shell{}),
	} {
		if doubt == nil || doubt.Code != code {
			t.Errorf("got %v, want %s", doubt, code)
		}
	}
}
