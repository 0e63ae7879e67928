// Package plugins tells which plugins, hooks and MCP servers a config loads, and what they declare.
package plugins

import (
	"cmp"
	"sync"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Set is the plugins of one config.
type Set struct {
	doc            *configdoc.Node
	state          statedir.State
	release        release.Release
	modelProviders func() map[string]bool
}

// New takes the root of a config, which need not be valid. It reads no file until it is asked.
func New(doc *configdoc.Node, state statedir.State, r release.Release) *Set {
	s := &Set{doc: doc, state: state, release: r}
	s.modelProviders = sync.OnceValue(s.readModelProviders)
	return s
}

// OffersModels reports whether an installed plugin declares a provider of models.
func (s *Set) OffersModels(provider string) bool { return s.modelProviders()[provider] }

// pluginEntry is a plugin's entry as OpenClaw takes it. Keys that differ only in case or in the space around them
// name one plugin, and a later entry replaces each of these parts that it has.
type pluginEntry struct {
	keys                   []string
	enabled, hooks, config *configdoc.Node
}

func (s *Set) entry(id string) (merged pluginEntry) {
	entries := s.doc.Get("plugins", "entries")
	for _, key := range entries.Keys() {
		if ident.Fold(key) != ident.Fold(id) {
			continue
		}
		merged.keys = append(merged.keys, key)
		entry := entries.Get(key)
		if !entry.IsObject() {
			merged = pluginEntry{keys: merged.keys}
		}
		if entry.Get("enabled").IsBool() {
			merged.enabled = entry.Get("enabled")
		}
		if len(entry.Get("hooks").Keys()) > 0 {
			merged.hooks = entry.Get("hooks")
		}
		merged.config = cmp.Or(entry.Get("config"), merged.config)
	}
	return merged
}

// ReloadsPlugins reports whether a running Gateway takes up a change to the plugins' settings by itself.
func (s *Set) ReloadsPlugins() bool {
	mode := s.doc.Get("gateway", "reload", "mode").Text()
	return mode != "off" && mode != "hot"
}
