package installgen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

// pluginSettings open a config whose plugin enforces.
const pluginSettings = `{"gateway": {"auth": {"mode": "token", "token": "t"}},
"plugins": {"load": {"paths": ["%s"]},
	"entries": {"remit": {"enabled": true, "hooks": {"allowConversationAccess": true}, "config": {"mode": "enforce"}}}},`

// DrawGrants adds a grants file, and a Gateway that says it enforces them.
func (in *Installation) DrawGrants(t *testing.T, rt *rapid.T) {
	t.Helper()
	d := dice{rt}
	entries := object{}
	for _, agent := range in.Agents {
		switch d.pick("entry", "paths", "none", "paths", "none", "host") {
		case "host":
			entries[agent.ID] = object{"host": true}
		case "paths":
			entries[agent.ID] = object{
				"read": d.folders("read"), "write": d.folders("write"), "mayAsk": d.others("may ask", agent.ID),
			}
		}
	}
	never := []string{}
	for _, folder := range d.some("never", 2, "data", "data/sub", "ws/a/sub", "ws/ab", "notes") {
		never = append(never, d.spelt(folder))
	}
	file := strings.ReplaceAll(string(encode(object{"version": 1, "never": never, "agents": entries})), "$ROOT", in.Root)
	rt.Logf("grants: %s", file)

	in.Config = fmt.Sprintf(pluginSettings, in.Path("state/remit/plugin")) + strings.TrimPrefix(in.Config, "{")
	for name, text := range map[string]string{
		"state/openclaw.json": in.Config, "state/remit/grants.json5": file,
		"state/remit/plugin/openclaw.plugin.json": `{"id": "remit"}`, "state/remit/plugin/index.js": "before_agent_run",
	} {
		in.Add(t, gatecase.Entry{File: name, Text: text})
	}
	const port = "OPENCLAW_GATEWAY_PORT="
	in.Environ = slices.DeleteFunc(in.Environ, func(pair string) bool { return strings.HasPrefix(pair, port) })
	in.Environ = append(in.Environ, fmt.Sprint(port, gatewaymock.Serve(t, gatewaymock.Plugin{Mode: "enforce"})))
}

// folders may lie in one another, and in or above those of never.
func (d dice) folders(label string) []string {
	spellings := []string{}
	for _, folder := range d.some(label, 2, "data", "data/sub", "ws", "ws/a/sub", "ws/ab/sub", "notes") {
		spellings = append(spellings, d.spelt(folder))
	}
	if d.oneIn(5, label+" all") {
		spellings = append(spellings, "$ROOT")
	}
	return spellings
}

func (d dice) others(label, id string) []string {
	return slices.DeleteFunc(append([]string{}, d.some(label, 1, "a", "b", "c")...), func(other string) bool {
		return other == id
	})
}
