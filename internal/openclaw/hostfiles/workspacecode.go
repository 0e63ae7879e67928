package hostfiles

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/plugins"
)

// addWorkspaceCode adds the plugins and hooks that lie in a workspace and that the config switches on.
// OpenClaw finds others there too, but does not load them.
func (l *hostFileList) addWorkspaceCode() {
	pluginIDs, hookKeys := l.Plugins.Chosen(), l.Plugins.EnabledHooks()
	for _, agent := range l.Roster {
		l.addChosen(
			filepath.Join(agent.Workspace, ".openclaw", "extensions"), "an enabled workspace plugin", pluginIDs, namesPlugin,
		)
		l.addChosen(filepath.Join(agent.Workspace, "hooks"), "an enabled workspace hook", hookKeys, namesHook)
	}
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

func namesPlugin(folder string, ids []string) bool {
	manifest, _ := plugins.ReadManifest(folder) // one without it goes by its folder's name
	name := manifest.Get("id").TextOr(filepath.Base(folder))
	return slices.ContainsFunc(ids, func(id string) bool { return ident.Fold(id) == ident.Fold(name) })
}

// namesHook also looks in the front matter, where a hook can take any name or key.
func namesHook(folder string, keys []string) bool {
	var pack struct{ OpenClaw struct{ Hooks []string } }
	text, _ := lenient.ReadText(filepath.Join(folder, "package.json"), plugins.MaxManifestBytes)
	_ = json.Unmarshal([]byte(text), &pack, lenient.JSON) // most hooks are in no pack
	return slices.ContainsFunc(append(pack.OpenClaw.Hooks, "."), func(name string) bool {
		hook := filepath.Join(folder, name)
		text, err := lenient.ReadText(filepath.Join(hook, "HOOK.md"), plugins.MaxManifestBytes)
		front, _, _ := strings.Cut(text, "\n---")
		return err == nil && slices.ContainsFunc(keys, func(key string) bool {
			return key == filepath.Base(hook) || strings.Contains(front, key)
		})
	})
}
