package openclaw

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// addWorkspaceCode adds the plugins and hooks that lie in a workspace and that the config switches on.
// OpenClaw finds others there too, but does not load them.
func (l *hostFileList) addWorkspaceCode() {
	plugins := l.doc.get("plugins")
	named := append(plugins.get("allow").texts(), plugins.get("slots", "contextEngine").text())
	pluginIDs := switchedOn(plugins, named, func(id string) *node { return l.pluginEntry(id).enabled })
	hookKeys := l.enabledHooks()
	for _, agent := range l.Roster {
		l.addChosen(
			filepath.Join(agent.Workspace, ".openclaw", "extensions"), "an enabled workspace plugin", pluginIDs, namesPlugin,
		)
		l.addChosen(filepath.Join(agent.Workspace, "hooks"), "an enabled workspace hook", hookKeys, namesHook)
	}
}

// HookKeys lists the enabled hooks, if the agent has the one workspace from which the Gateway loads hooks.
// A new hook there is loaded too when it claims one of these keys.
func (c *Config) HookKeys(agent Agent) []string {
	keys := c.enabledHooks()
	if len(keys) == 0 || agent.ID == c.owner {
		return keys
	}
	common := cmp.Or(c.doc.get("agents", "defaults", "workspace").text(), c.state.Path("workspace"))
	if c.owner == "" && agent.Workspace == c.state.Resolve(common) {
		return keys
	}
	return nil
}

func (c *Config) enabledHooks() []string {
	hooks := c.doc.get("hooks", "internal")
	return switchedOn(hooks, nil, func(key string) *node { return hooks.get("entries", key, "enabled") })
}

// switchedOn lists the enabled entries of a block, and those of also that it does not switch off.
func switchedOn(block *node, also []string, enabled func(name string) *node) []string {
	if !valueOr(block.get("enabled"), true) {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(block.get("entries").keys(), also), func(name string) bool {
		return blank(name) || slices.Contains(block.get("deny").texts(), name) ||
			!valueOr(enabled(name), slices.Contains(also, name))
	})
}

func (l *hostFileList) addChosen(
	collection, what string, chosen []string, named func(folder string, chosen []string) bool,
) {
	if len(chosen) == 0 {
		return
	}
	found, _ := os.ReadDir(collection) // what remit cannot read, the Gateway does not load
	for _, entry := range found {
		if folder := filepath.Join(collection, entry.Name()); named(folder, chosen) {
			l.add(folder, what, topLevel)
		}
	}
}

const maxManifestBytes = 1 << 20

func namesPlugin(folder string, ids []string) bool {
	name := filepath.Base(folder)
	if text, err := ReadText(filepath.Join(folder, "openclaw.plugin.json"), maxManifestBytes); err == nil {
		if value, fault := parseJSON5(folder, text); fault == nil {
			name = valueOr(newNode(value, folder, 0).get("id"), name)
		}
	}
	return slices.ContainsFunc(ids, func(id string) bool { return fold(id) == fold(name) })
}

// namesHook also looks in the front matter, where a hook can take any name or key.
func namesHook(folder string, keys []string) bool {
	var pack struct{ OpenClaw struct{ Hooks []string } }
	text, _ := ReadText(filepath.Join(folder, "package.json"), maxManifestBytes)
	_ = json.Unmarshal([]byte(text), &pack, LenientJSON) // most hooks are in no pack
	return slices.ContainsFunc(append(pack.OpenClaw.Hooks, "."), func(name string) bool {
		hook := filepath.Join(folder, name)
		text, err := ReadText(filepath.Join(hook, "HOOK.md"), maxManifestBytes)
		front, _, _ := strings.Cut(text, "\n---")
		return err == nil && slices.ContainsFunc(keys, func(key string) bool {
			return key == filepath.Base(hook) || strings.Contains(front, key)
		})
	})
}
