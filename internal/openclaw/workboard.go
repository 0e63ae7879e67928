package openclaw

import (
	"slices"

	"al.essio.dev/pkg/shellescape"
)

// Obstacle is a setting that keeps OpenClaw from loading Workboard.
type Obstacle struct {
	// Kind is "disabled", "blocked" by a list, or "default" where nothing has turned it on.
	Kind       string
	Cause, Fix string
}

// WorkboardObstacles is empty when OpenClaw loads Workboard.
func (c *Config) WorkboardObstacles() (obstacles []Obstacle) {
	plugins, entry := c.doc.get("plugins"), c.pluginEntry("workboard")
	key := Key{"plugins", "entries", "workboard", "enabled"}.String()
	if entry.enabled != nil {
		key = entry.enabled.key().String()
	}
	enable := shellescape.QuoteCommand([]string{"openclaw", "config", "set", key, "true"})
	names := func(list string) bool {
		return slices.ContainsFunc(plugins.get(list).texts(), func(id string) bool { return fold(id) == "workboard" })
	}
	switch {
	case names("deny"):
		obstacles = append(obstacles, Obstacle{"blocked", "plugins.deny names it", "Take workboard out of plugins.deny."})
	case len(plugins.get("allow").items()) > 0 && !names("allow"):
		obstacles = append(obstacles, Obstacle{
			"blocked", "plugins.allow does not name it", "Add workboard to plugins.allow.",
		})
	}
	switch enabled := optional[bool](entry.enabled); {
	case !valueOr(plugins.get("enabled"), true):
		obstacles = append(obstacles, Obstacle{
			"disabled", "plugins.enabled is false", "openclaw config set plugins.enabled true",
		})
	case enabled != nil && !*enabled:
		obstacles = append(obstacles, Obstacle{"disabled", key + " is false", enable})
	case enabled == nil: // plugins.allow lets a bundled plugin load, and does not turn it on
		obstacles = append(obstacles, Obstacle{"default", key + " is not true", enable})
	}
	return obstacles
}
