package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/plugins"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
)

// pluginsBlock is what install reads of the config's plugins block.
type pluginsBlock struct {
	Enabled *bool    `json:"enabled"`
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
	Load    struct {
		Paths []string `json:"paths"`
	} `json:"load"`

	entry     *configEntry // under the key that install writes
	otherKeys []string     // which OpenClaw takes for the same, such as Remit
	stored    Settings
}

type configEntry struct {
	Enabled bool `json:"enabled"`
	Hooks   struct {
		AllowConversationAccess bool `json:"allowConversationAccess"`
	} `json:"hooks"`
	Config Settings `json:"config"`
}

// Settings is the config of the plugin's entry.
type Settings struct {
	Binary   string   `json:"binary"`
	Mode     string   `json:"mode"`
	PathMap  []string `json:"pathMap"`
	StateDir string   `json:"stateDir"`
}

func readPlugins(cfg *config.Config) (block pluginsBlock, err error) {
	err = cmp.Or(cfg.Decode(&block, "plugins"), cfg.Decode(&block.entry, "plugins", "entries", ident.PluginID))
	if err != nil {
		return block, fmt.Errorf("the config's plugins block: %w", err)
	}
	block.otherKeys = slices.DeleteFunc(cfg.Plugins.GateKeys().All, func(key string) bool { return key == ident.PluginID })
	block.stored = storedSettings(block.entry, cfg.Plugins.GatePlugin())
	return block, nil
}

// storedSettings prefers what install wrote to what another entry lays over it. Where they disagree, it enforces.
func storedSettings(own *configEntry, merged plugins.GatePlugin) Settings {
	stored := Settings{merged.Binary, merged.Mode, merged.PathMap, merged.StateDir}
	if own == nil {
		return stored
	}
	if own.Config.Binary != "" {
		stored = own.Config
	}
	if own.Config.Mode != "" && own.Config.Mode != merged.Mode {
		stored.Mode = record.ModeEnforce
	}
	return stored
}

func named(id string) func(string) bool {
	return func(text string) bool { return strings.EqualFold(strings.TrimSpace(text), id) }
}

func isRemit(text string) bool { return named(ident.PluginID)(text) }

func (b pluginsBlock) allowsOnlyRemit() bool {
	return len(b.Allow) > 0 &&
		!slices.ContainsFunc(b.Allow, func(id string) bool { return !isRemit(id) && !named("")(id) })
}

// obstacles lists the operator's own settings that keep the plugin from loading.
func (b pluginsBlock) obstacles(sh shell.Shell) []string {
	found := []string{}
	if b.Enabled != nil && !*b.Enabled {
		found = append(found,
			"plugins.enabled is false, so no plugin loads: "+sh.OpenClaw("config set plugins.enabled true"))
	}
	if slices.ContainsFunc(b.Deny, isRemit) {
		found = append(
			found, "plugins.deny names remit, so it does not load and every card starts unchecked: take it off that list",
		)
	}
	return found
}
