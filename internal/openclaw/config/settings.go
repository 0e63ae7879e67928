package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Portable gives the config as every process reads it, whatever its own home, working directory and name for the
// state directory. Its paths are for comparing, and lead nowhere.
func (c *Config) Portable() *Config {
	portable, root := *c, string(filepath.Separator)
	portable.state = statedir.State{
		Dir: root + "$STATE", Home: root + "$HOME", UserHome: root + "$HOME", WorkDir: root + "$PWD",
	}
	portable.Roster = nil
	portable.resolveRoster()
	return &portable
}

// The keys that [Config.OtherSettings] leaves out, because they give a worker no access or because [Agent], [Tools]
// and [Config] resolve them. Any other key counts, so one that a later release adds is covered.
var (
	settledTools = strings.Fields(`tools.profile tools.allow tools.alsoAllow tools.deny tools.byProvider tools.sandbox
		tools.subagents tools.fs tools.sessions tools.agentToAgent tools.loopDetection tools.updatePlan`)
	settledOfAgent = append(strings.Fields(`id default name description identity heartbeat workspace model
		sandbox.mode sandbox.backend sandbox.scope sandbox.workspaceAccess sandbox.workspaceRoot sandbox.docker
		sandbox.sessionToolsVisibility sandbox.prune`), settledTools...)
	settledOfConfig = append(strings.Fields(`$schema meta wizard logging diagnostics telemetry ui update
		agents.defaults agents.entries agents.list agents.ownership
		gateway.port gateway.reload gateway.controlUi gateway.auth.token gateway.auth.password
		gateway.remote.token gateway.remote.password plugins.allow plugins.load.paths
		env.vars.OPENCLAW_GATEWAY_TOKEN env.vars.OPENCLAW_GATEWAY_PASSWORD`), settledTools...)
	gatewayVariables = []string{"OPENCLAW_GATEWAY_TOKEN", "OPENCLAW_GATEWAY_PASSWORD", "OPENCLAW_GATEWAY_PORT"}
)

// OtherSettings gives, by dotted key, all else in the config and the state's .env that may bear on an agent's worker.
// A variable stands as written, since each process has its own, and a secret only shows that it is there.
func (c *Config) OtherSettings(agent Agent) map[string]any {
	settings := flatSettings{}
	settings.add(nil, c.Root, c.settledKeys())
	settings.addAgent(configdoc.Key{"agents", "defaults"}, c.Root.Get("agents", "defaults"))
	settings.addAgent(configdoc.Key{"agent"}, c.EntryOf(agent))
	maySpawn := c.BeyondWorkspace(agent).MaySpawn
	for _, other := range c.Roster {
		if other.ID != agent.ID && (slices.Contains(maySpawn, "*") || slices.Contains(maySpawn, other.ID)) {
			settings.add(configdoc.Key{"subagent", other.ID}, c.EntryOf(other), nil)
		}
	}

	plugins := c.Root.Get("plugins")
	if allowed := plugins.Get("allow").Texts(); len(allowed) > 0 {
		settings["plugins.allow"] = slices.DeleteFunc(allowed, func(id string) bool {
			return ident.Fold(id) == ident.PluginID
		})
	}
	others := 0
	for _, path := range plugins.Get("load", "paths").Items() {
		if !c.Plugins.NamesGateFolder(path.Text()) {
			settings.add(configdoc.Key{"plugins", "load", "paths", others}, path, nil)
			others++
		}
	}

	variables, _ := configdoc.ReadEnvFile(c.state.Path(".env")) // a config does not load if that cannot be read
	for name, value := range variables {
		if !slices.Contains(gatewayVariables, name) {
			settings[configdoc.Key{".env", name}.String()] = withoutSecret(name, value)
		}
	}
	return settings
}

// settledKeys adds remit's own entry, and which kind of credential the Gateway asks for as long as it asks for one.
func (c *Config) settledKeys() []string {
	keys := slices.Clone(settledOfConfig)
	for _, key := range c.Plugins.GateKeys().All {
		keys = append(keys, configdoc.Key{"plugins", "entries", key}.String())
	}
	if mode := c.Root.Get("gateway", "auth", "mode").Text(); mode == "token" || mode == "password" {
		keys = append(keys, "gateway.auth.mode")
	}
	return keys
}

type flatSettings map[string]any

func (s flatSettings) addAgent(key configdoc.Key, entry *configdoc.Node) {
	settled := make([]string, len(settledOfAgent))
	for i, name := range settledOfAgent {
		settled[i] = key.String() + "." + name
	}
	s.add(key, entry, settled)
}

func (s flatSettings) add(key configdoc.Key, value *configdoc.Node, settled []string) {
	switch {
	case value == nil, slices.Contains(settled, key.String()):
	case value.IsObject():
		for _, name := range value.Keys() {
			s.add(append(slices.Clip(key), name), value.Get(name), settled)
		}
	case len(value.Items()) > 0:
		for i, item := range value.Items() {
			s.add(append(slices.Clip(key), i), item, settled)
		}
	case value.IsText():
		s[key.String()] = withoutSecret(value.Label(), value.Unexpanded())
	default:
		s[key.String()] = value.Plain()
	}
}
