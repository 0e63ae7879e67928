package openclaw

import "slices"

// Obstacle is a setting that keeps OpenClaw from loading Workboard.
type Obstacle struct {
	// Kind is "disabled", "blocked" by a list, or "default" where nothing has turned it on.
	Kind       string
	Cause, Fix string
}

// WorkboardObstacles is empty when OpenClaw loads Workboard.
func (c *Config) WorkboardObstacles() (obstacles []Obstacle) {
	const enable = "openclaw config set plugins.entries.workboard.enabled true"
	plugins := c.doc.get("plugins")
	names := func(list string) bool {
		return slices.ContainsFunc(plugins.get(list).texts(), func(id string) bool { return fold(id) == "workboard" })
	}
	switch {
	case names("deny"):
		obstacles = append(obstacles, Obstacle{"blocked", "plugins.deny names it", "Take workboard out of plugins.deny."})
	case len(plugins.get("allow").items()) > 0 && !names("allow"):
		obstacles = append(obstacles, Obstacle{"blocked", "plugins.allow does not name it", "Add workboard to plugins.allow."})
	}
	switch enabled := optional[bool](plugins.get("entries", "workboard", "enabled")); {
	case !valueOr(plugins.get("enabled"), true):
		obstacles = append(obstacles, Obstacle{"disabled", "plugins.enabled is false", "openclaw config set plugins.enabled true"})
	case enabled != nil && !*enabled:
		obstacles = append(obstacles, Obstacle{"disabled", "plugins.entries.workboard.enabled is false", enable})
	case enabled == nil: // plugins.allow lets a bundled plugin load, and does not turn it on
		obstacles = append(obstacles, Obstacle{"default", "plugins.entries.workboard.enabled is not true", enable})
	}
	return obstacles
}
