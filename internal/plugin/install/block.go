package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw"
)

// pluginsBlock is what install reads of the config's plugins block.
type pluginsBlock struct {
	Enabled *bool    `json:"enabled"`
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
	Load    struct {
		Paths []string `json:"paths"`
	} `json:"load"`
	Entries struct {
		Remit *configEntry `json:"remit"`
	} `json:"entries"`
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

func readPlugins(config *openclaw.Config) (block pluginsBlock, err error) {
	if err := config.Decode(&block, "plugins"); err != nil {
		return block, fmt.Errorf("the config's plugins block: %w", err)
	}
	return block, nil
}

func (b pluginsBlock) stored() Settings {
	if b.Entries.Remit == nil {
		return Settings{}
	}
	return b.Entries.Remit.Config
}

func named(id string) func(string) bool {
	return func(text string) bool { return strings.EqualFold(strings.TrimSpace(text), id) }
}

func isRemit(text string) bool { return named(openclaw.PluginID)(text) }

func (b pluginsBlock) allowsOnlyRemit() bool {
	return len(b.Allow) > 0 && !slices.ContainsFunc(b.Allow, func(id string) bool { return !isRemit(id) && !named("")(id) })
}

// obstacles lists the operator's own settings that keep the plugin from loading.
func (b pluginsBlock) obstacles() []string {
	found := []string{}
	if b.Enabled != nil && !*b.Enabled {
		found = append(found, "plugins.enabled is false, so no plugin loads: openclaw config set plugins.enabled true")
	}
	if slices.ContainsFunc(b.Deny, isRemit) {
		found = append(found, "plugins.deny names remit, so it does not load and every card starts unchecked: take it off that list")
	}
	return found
}
