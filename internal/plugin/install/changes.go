package install

import (
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/ident"
)

var (
	pluginsKey = configdoc.Key{"plugins"}
	allowKey   = configdoc.Key{"plugins", "allow"}
	pathsKey   = configdoc.Key{"plugins", "load", "paths"}
	entryKey   = configdoc.Key{"plugins", "entries", ident.PluginID}
	// holders are what install may have to add above its own keys, innermost first.
	holders = []configdoc.Key{pathsKey, pathsKey[:2], entryKey[:2], pluginsKey}
)

// Change is one change to the config.
type Change = configedit.Change

func (p *Plan) isPluginDir(path string) bool {
	return p.in.Config.Plugins.IsGateFolder(path, p.block.stored.StateDir)
}

// strays removes the entries under another spelling, which OpenClaw would merge with remit's own.
func (b pluginsBlock) strays() (changes []Change) {
	for _, key := range b.otherKeys {
		changes = append(changes, Change{Key: configdoc.Key{"plugins", "entries", key}})
	}
	return changes
}

// additions lists what the config lacks. In an entry that exists, only the values that differ change.
func (p *Plan) additions(b pluginsBlock) (changes []Change) {
	set := func(needed bool, value any, key configdoc.Key, more ...any) {
		if needed {
			changes = append(changes, Change{Key: slices.Concat(key, more), Value: configedit.Literal(value)})
		}
	}
	set(!slices.ContainsFunc(b.Load.Paths, p.isPluginDir), p.Dir, pathsKey, len(b.Load.Paths))
	want := configEntry{Enabled: true, Config: *p.Settings}
	want.Hooks.AllowConversationAccess = true
	if have := b.entry; have == nil {
		set(true, want, entryKey)
	} else {
		set(have.Config.Binary != want.Config.Binary, want.Config.Binary, entryKey, "config", "binary")
		set(have.Config.Mode != want.Config.Mode, want.Config.Mode, entryKey, "config", "mode")
		set(!slices.Equal(have.Config.PathMap, want.Config.PathMap), want.Config.PathMap, entryKey, "config", "pathMap")
		set(have.Config.StateDir != want.Config.StateDir, want.Config.StateDir, entryKey, "config", "stateDir")
		set(!have.Hooks.AllowConversationAccess, true, entryKey, "hooks", "allowConversationAccess")
		set(!have.Enabled, true, entryKey, "enabled")
	}
	// An empty list allows every plugin; naming remit in it would shut the others out.
	set(len(b.Allow) > 0 && !slices.ContainsFunc(b.Allow, isRemit), ident.PluginID, allowKey, len(b.Allow))
	return append(changes, b.strays()...)
}

// removals lists what the config has of remit, later items first so that each number holds in its turn.
func (p *Plan) removals(b pluginsBlock) (changes []Change) {
	drop := func(key configdoc.Key, list []string, ours func(string) bool) {
		for i, item := range slices.Backward(list) {
			if ours(item) {
				changes = append(changes, Change{Key: append(slices.Clone(key), i)})
			}
		}
	}
	if !p.receipt.WasAllowed && !b.allowsOnlyRemit() {
		drop(allowKey, b.Allow, isRemit)
	}
	if b.entry != nil {
		changes = append(changes, Change{Key: entryKey})
	}
	drop(pathsKey, b.Load.Paths, p.isPluginDir)
	return append(changes, b.strays()...)
}
