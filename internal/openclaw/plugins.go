package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/hostpath"
)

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

// pluginEntry is a plugin's entry as OpenClaw takes it. Keys that differ only in case or in the space around them
// name one plugin, and a later entry replaces each of these parts that it has.
type pluginEntry struct {
	keys                   []string
	enabled, hooks, config *node
}

func (c *Config) pluginEntry(id string) (merged pluginEntry) {
	entries := c.doc.get("plugins", "entries")
	for _, key := range entries.keys() {
		if fold(key) != fold(id) {
			continue
		}
		merged.keys = append(merged.keys, key)
		entry := entries.get(key)
		if !is[*object](entry) {
			merged = pluginEntry{keys: merged.keys}
		}
		if is[bool](entry.get("enabled")) {
			merged.enabled = entry.get("enabled")
		}
		if len(entry.get("hooks").keys()) > 0 {
			merged.hooks = entry.get("hooks")
		}
		merged.config = cmp.Or(entry.get("config"), merged.config)
	}
	return merged
}

// GateKeys says under which keys of plugins.entries the config speaks of remit's plugin.
type GateKeys struct {
	All []string
	// The one that decides each part of the entry.
	Enabled, Hooks, Config string
}

// GateKeys finds every spelling of the plugin's id.
func (c *Config) GateKeys() GateKeys {
	entry := c.pluginEntry(PluginID)
	keyOf := func(part *node) string {
		holds := func(key string) bool {
			written := c.doc.get("plugins", "entries", key)
			return slices.ContainsFunc(written.keys(), func(name string) bool { return written.get(name) == part })
		}
		if i := slices.IndexFunc(entry.keys, holds); i >= 0 {
			return entry.keys[i]
		}
		return PluginID
	}
	return GateKeys{entry.keys, keyOf(entry.enabled), keyOf(entry.hooks), keyOf(entry.config)}
}

const gateFolder = RemitDir + "/plugin"

// GateFolder is where remit installs its plugin.
func (s State) GateFolder() string { return s.Path(gateFolder) }

// IsGateFolder also knows that folder by the name under which it was installed, in a container or before a move.
func (c *Config) IsGateFolder(path, stateDir string) bool {
	return hostpath.Canon(c.state.Resolve(path)) == hostpath.Canon(c.state.GateFolder()) ||
		stateDir != "" && filepath.Clean(path) == filepath.Join(stateDir, gateFolder)
}

// GateFolders lists the folders from which the config loads remit's plugin, as this process sees them.
func (c *Config) GateFolders() (folders []string) {
	for _, path := range c.doc.get("plugins", "load", "paths").texts() {
		if c.namesGateFolder(path) {
			folders = append(folders, c.state.GateFolder())
		}
	}
	for _, folder := range c.pluginFolders() {
		if manifest, _ := readManifest(folder); fold(manifest.get("id").text()) == PluginID {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (c *Config) namesGateFolder(path string) bool {
	if hasReference(path) { // the Gateway has a variable that this process lacks
		return strings.HasSuffix(filepath.ToSlash(path), "/"+gateFolder)
	}
	own := c.doc.get("plugins", "entries", PluginID, "config", "stateDir").text()
	return c.IsGateFolder(path, cmp.Or(c.GatePlugin().StateDir, own))
}

// GatePlugin reads plugins.entries.remit, in every spelling.
func (c *Config) GatePlugin() GatePlugin {
	entry := c.pluginEntry(PluginID)
	settings := entry.config
	return GatePlugin{
		Present:            len(entry.keys) > 0,
		Enabled:            valueOr(entry.enabled, false),
		ConversationAccess: valueOr(entry.hooks.get("allowConversationAccess"), false),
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
