package openclaw

// PluginID is the id of remit's plugin in OpenClaw's config.
const PluginID = "remit"

// GatePlugin is the config entry of remit's plugin.
type GatePlugin struct {
	Present            bool
	Enabled            bool
	ConversationAccess bool // without it, OpenClaw silently drops the hook
	Binary             string
	Mode               string // enforce or observe, as written
	PathMap            []string
	StateDir           string
}

// GatePlugin reads plugins.entries.remit.
func (c *Config) GatePlugin() GatePlugin {
	entry := c.doc.get("plugins", "entries", PluginID)
	settings := entry.get("config")
	return GatePlugin{
		Present:            entry != nil,
		Enabled:            valueOr(entry.get("enabled"), false),
		ConversationAccess: valueOr(entry.get("hooks", "allowConversationAccess"), false),
		Binary:             settings.get("binary").text(),
		Mode:               settings.get("mode").text(),
		PathMap:            settings.get("pathMap").texts(),
		StateDir:           settings.get("stateDir").text(),
	}
}

// ReloadsPlugins reports whether a running Gateway takes up a change to the plugins' settings by itself.
func (c *Config) ReloadsPlugins() bool {
	mode := c.doc.get("gateway", "reload", "mode").text()
	return mode != "off" && mode != "hot"
}
