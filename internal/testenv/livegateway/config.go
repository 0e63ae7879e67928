package livegateway

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alchemy/json5"
)

// Object is a JSON object in the config or in a call.
type Object = map[string]any

// ConfigPath is the path of openclaw.json.
func (g *Gateway) ConfigPath() string { return filepath.Join(g.State, "openclaw.json") }

// Workspace is the folder that [Gateway.AddAgent] gives an agent.
func (g *Gateway) Workspace(agent string) string { return filepath.Join(g.Root, "ws", agent) }

// AddAgent adds an agent that can take restricted cards, and returns its workspace.
// An agent works on one card at a time.
func (g *Gateway) AddAgent(t testing.TB, id string) string {
	t.Helper()
	g.Mkdir(t, g.Workspace(id))
	tools := []string{"exec", "read", "write", "edit", "workboard_heartbeat", "workboard_complete", "workboard_block"}
	g.Set(t, "agents.entries."+id, Object{
		"workspace": g.Workspace(id),
		"sandbox":   Object{"mode": "all", "scope": "session", "workspaceAccess": "rw"},
		"tools":     Object{"sandbox": Object{"tools": Object{"allow": tools}}},
	})
	if id != Worker {
		g.Set(t, "agents.ownership", "explicit")
	}
	return g.Workspace(id)
}

// Set writes a value into the config at a dotted key; nil removes the key. Comments are lost.
// Keys are those of the newest release, and are translated for an older one.
// A running Gateway reloads in its own time, so set values before a start where it matters.
func (g *Gateway) Set(t testing.TB, key string, value any) {
	t.Helper()
	text, err := os.ReadFile(g.ConfigPath())
	must(t, err)
	var config Object
	must(t, json5.Unmarshal(text, &config))
	keyRoster(config)
	set(config, key, value)
	g.writeConfig(t, config)
}

func set(config Object, key string, value any) {
	parent, names := config, strings.Split(key, ".")
	for _, name := range names[:len(names)-1] {
		if _, ok := parent[name].(Object); !ok {
			parent[name] = Object{}
		}
		parent = parent[name].(Object)
	}
	if last := names[len(names)-1]; value == nil {
		delete(parent, last)
	} else {
		parent[last] = value
	}
}

func (g *Gateway) writeConfig(t testing.TB, config Object) {
	t.Helper()
	dialectOf(g.Release).translate(config)
	text, err := json.MarshalIndent(config, "", "  ")
	must(t, err)
	g.WriteFile(t, g.ConfigPath(), string(text), 0o600)
}

// offline are the settings with which a Gateway asks only the mock model, and needs no network.
func (g *Gateway) offline() Object {
	off := Object{"enabled": false}
	return Object{
		"gateway.controlUi":     off,
		"update.checkOnStart":   false,
		"telemetry":             off,
		"discovery.mdns.mode":   "off",
		"logging.file":          g.path("gateway.log"),
		"models.catalogRefresh": off,
		"models.providers.mock": Object{
			"baseUrl": fmt.Sprintf("http://127.0.0.1:%d/v1", modelPort), "apiKey": "none", "api": "openai-completions",
			"models": []Object{{"id": "m", "name": "m", "contextWindow": 200000, "maxTokens": 4096}},
		},
		"agents.defaults.model.primary": "mock/m",
		// On a busy machine, the thread that prunes sessions holds OpenClaw's state lock until a run gives up on it.
		"session.maintenance.mode": "warn",
	}
}

func (g *Gateway) writeFirstConfig(t testing.TB) {
	t.Helper()
	config := Object{
		"gateway": Object{
			"mode": "local",
			"bind": "loopback",
			"port": g.Port,
			"auth": Object{"mode": "token", "token": g.Token},
		},
		"tools": Object{"toolSearch": false}, // or workboard_complete hides behind another tool
		"agents": Object{"defaults": Object{
			"heartbeat": Object{"every": "0m"}, "skipBootstrap": true,
			"sandbox": Object{"docker": Object{"containerPrefix": g.name + "-"}},
		}},
		"plugins": Object{
			"allow":   []string{"workboard"},
			"slots":   Object{"memory": "none"},
			"entries": Object{"workboard": Object{"enabled": true}},
		},
	}
	for key, value := range g.offline() {
		set(config, key, value)
	}
	g.writeConfig(t, config)
	g.AddAgent(t, Worker)
}

// Onboard replaces the config with the one that OpenClaw writes for a new user, who has the agent main and no other.
func (g *Gateway) Onboard(t testing.TB) {
	t.Helper()
	must(t, os.Remove(g.ConfigPath()))
	result := g.OpenClaw(t, "onboard", "--non-interactive", "--accept-risk", "--auth-choice=skip", "--skip-health",
		"--skip-daemon", "--skip-channels", "--skip-skills", fmt.Sprint("--gateway-port=", g.Port),
		"--gateway-token="+g.Token)
	if result.Exit != 0 {
		t.Fatalf("openclaw onboard: %+v", result)
	}
	for key, value := range g.offline() {
		g.Set(t, key, value)
	}
}
