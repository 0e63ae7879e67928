package plugins

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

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

// GateKeys says under which keys of plugins.entries the config speaks of remit's plugin.
type GateKeys struct {
	All []string
	// The one that decides each part of the entry.
	Enabled, Hooks, Config string
}

// GateKeys finds every spelling of the plugin's id.
func (s *Set) GateKeys() GateKeys {
	entry := s.entry(ident.PluginID)
	keyOf := func(part *configdoc.Node) string {
		holds := func(key string) bool {
			written := s.doc.Get("plugins", "entries", key)
			return slices.ContainsFunc(written.Keys(), func(name string) bool { return written.Get(name) == part })
		}
		if i := slices.IndexFunc(entry.keys, holds); i >= 0 {
			return entry.keys[i]
		}
		return ident.PluginID
	}
	return GateKeys{entry.keys, keyOf(entry.enabled), keyOf(entry.hooks), keyOf(entry.config)}
}

// IsGateFolder also knows that folder by the name under which it was installed, in a container or before a move.
func (s *Set) IsGateFolder(path, stateDir string) bool {
	return hostpath.Canon(s.state.Resolve(path)) == hostpath.Canon(s.state.GateFolder()) ||
		stateDir != "" && filepath.Clean(path) == filepath.Join(stateDir, statedir.GateDir)
}

// GateFolders lists the folders from which the config loads remit's plugin, as this process sees them.
func (s *Set) GateFolders() (folders []string) {
	for _, path := range s.doc.Get("plugins", "load", "paths").Texts() {
		if s.NamesGateFolder(path) {
			folders = append(folders, s.state.GateFolder())
		}
	}
	for _, folder := range s.Folders() {
		if manifest, _ := ReadManifest(folder); ident.Fold(manifest.Get("id").Text()) == ident.PluginID {
			folders = append(folders, folder)
		}
	}
	return folders
}

// NamesGateFolder reports whether an item of plugins.load.paths stands for remit's plugin.
func (s *Set) NamesGateFolder(path string) bool {
	if configdoc.HasReference(path) { // the Gateway has a variable that this process lacks
		return strings.HasSuffix(filepath.ToSlash(path), "/"+statedir.GateDir)
	}
	own := s.doc.Get("plugins", "entries", ident.PluginID, "config", "stateDir").Text()
	return s.IsGateFolder(path, cmp.Or(s.GatePlugin().StateDir, own))
}

// GatePlugin reads plugins.entries.remit, in every spelling.
func (s *Set) GatePlugin() GatePlugin {
	entry := s.entry(ident.PluginID)
	settings := entry.config
	return GatePlugin{
		Present:            len(entry.keys) > 0,
		Enabled:            entry.enabled.BoolOr(false),
		ConversationAccess: entry.hooks.Get("allowConversationAccess").BoolOr(false),
		Binary:             settings.Get("binary").Text(),
		Mode:               settings.Get("mode").Text(),
		PathMap:            settings.Get("pathMap").Texts(),
		StateDir:           settings.Get("stateDir").Text(),
	}
}
