package gate_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestHazardsAndTheirSoundTwins(t *testing.T) {
	for _, c := range gatecase.LoadFile(t, "hazards.jsonl") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			wantExpected(t, c.Build(t))
		})
	}
}

func TestRuntimeOfTheStoredSessionOrTheStart(t *testing.T) {
	for _, c := range []struct {
		entry, model string
		refused      bool
	}{
		{entry: `{"agentRuntimeOverride":"Claude-CLI"}`, refused: true},
		{entry: `{"agentRuntimeOverride":"openclaw"}`},
		{entry: `{"agentHarnessId":"claude-cli","modelSelectionLocked":true}`, refused: true},
		{entry: `{"agentHarnessId":"claude-cli"}`},
		{entry: `{"acp":{"backend":"acpx"}}`, refused: true},
		{entry: `{"providerOverride":"claude-cli","modelOverride":"opus"}`, refused: true},
		{entry: `{}`, model: "claude-cli/opus", refused: true},
		{entry: `{}`, model: "anthropic/opus"},
	} {
		b := sound(t).Build(t)
		const database = "agents/a/agent/openclaw-agent.sqlite"
		b.Exec(t, database, "CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT)")
		b.Exec(
			t, database, "INSERT INTO session_nodes VALUES (?, ?)", "agent:a:subagent:workboard-default-"+b.Card.ID, c.entry,
		)
		with := options(b, testenv.Engine(t))
		with.Model = c.model
		report, err := gate.Check(t.Context(), with, b.Card.ID)
		if err != nil {
			t.Fatal(err)
		}
		if got := report.Decisions[0]; got.Allow == c.refused ||
			slices.Contains(codes(got.Reasons), "runtime.unconfined") != c.refused {
			t.Errorf("%+v: %+v", c, got.Reasons)
		}
	}
}

func TestWorkspaceNameMustBeUTF8BehindASymlink(t *testing.T) {
	for name, want := range map[string][]string{"caf\xe9": {"path.invalid"}, "café": nil} {
		b := livingIn(t, "$ROOT/ws/link").Build(t)
		testenv.Need(t, os.Mkdir(b.Path(name), 0o700) == nil, "a file system that takes any bytes in a name")
		b.Add(t, gatecase.Entry{Symlink: "ws/link", To: b.Path(name)})
		wantCodes(t, b, want...)
	}
}

func TestStateDirectoryMayLieInAProtectedFolder(t *testing.T) {
	for workspace, want := range map[string][]string{
		"workspace": nil, "credentials": {"path.protected"}, "../other": {"path.protected"},
	} {
		b := livingIn(t, "$ROOT/home/.config/claw/"+workspace).Build(t)
		b.Add(t, gatecase.Entry{Dir: "home/.config"})
		if err := os.Rename(b.Path("state"), b.Path("home/.config/claw")); err != nil {
			t.Fatal(err)
		}
		b.Add(t, gatecase.Entry{Symlink: "state", To: "home/.config/claw"})
		wantCodes(t, b, want...)
	}
}

func TestNoArgumentOfAServerReachesTheFacts(t *testing.T) {
	c := sound(t)
	c.Config = `{"mcp":{"servers":{
		"a":{"command":"sh","args":["-c","/opt/serve --token MARKER"]},
		"b":{"command":"KEY=MARKER /opt/serve --token MARKER","cwd":"/opt",
			"args":["--key=MARKER"],"env":{"KEY":"MARKER"}}}},` + c.Config[1:]
	b := c.Build(t)
	with := options(b, testenv.Engine(t))
	with.Input = true
	report, err := gate.Check(t.Context(), with, b.Card.ID)
	if err != nil {
		t.Fatal(err)
	}
	if facts := string(report.Decisions[0].Input); strings.Contains(facts, "MARKER") ||
		!strings.Contains(facts, `"/opt/serve"`) {
		t.Errorf("facts: %s", facts)
	}
}

func TestLargePluginHidesNoLinkInAnother(t *testing.T) {
	built := sound(t).Build(t)
	for i := range 600 {
		built.Add(t, gatecase.Entry{File: fmt.Sprintf("state/extensions/large/%d.js", i)})
	}
	wantCodes(t, built)
	built.Add(t, gatecase.Entry{Symlink: "state/extensions/small/index.js", To: built.Path("ws/a/index.js")})
	wantCodes(t, built, "path.protected")
}
