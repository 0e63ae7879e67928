package plugins

import (
	"github.com/remit/remit/internal/openclaw/configdoc"
)

// Obstacle is a setting that keeps OpenClaw from loading Workboard.
type Obstacle struct {
	// Kind is "disabled", "blocked" by a list, or "default" where nothing has turned it on.
	Kind       string
	Cause, Fix string
}

// WorkboardObstacles is empty when OpenClaw loads Workboard.
func (s *Set) WorkboardObstacles() (obstacles []Obstacle) {
	plugins, entry := s.doc.Get("plugins"), s.entry("workboard")
	key := configdoc.Key{"plugins", "entries", "workboard", "enabled"}.String()
	if entry.enabled != nil {
		key = entry.enabled.Key().String()
	}
	enable := s.state.Shell().OpenClaw("config set", key, "true")
	switch {
	case s.lists("deny", "workboard"):
		obstacles = append(obstacles, Obstacle{"blocked", "plugins.deny names it", "Take workboard out of plugins.deny."})
	case len(plugins.Get("allow").Items()) > 0 && !s.lists("allow", "workboard"):
		obstacles = append(obstacles, Obstacle{
			"blocked", "plugins.allow does not name it", "Add workboard to plugins.allow.",
		})
	}
	switch enabled := configdoc.Optional[bool](entry.enabled); {
	case !plugins.Get("enabled").BoolOr(true):
		obstacles = append(obstacles, Obstacle{
			"disabled", "plugins.enabled is false", s.state.Shell().OpenClaw("config set plugins.enabled true"),
		})
	case enabled != nil && !*enabled:
		obstacles = append(obstacles, Obstacle{"disabled", key + " is false", enable})
	case enabled == nil: // plugins.allow lets a bundled plugin load, and does not turn it on
		obstacles = append(obstacles, Obstacle{"default", key + " is not true", enable})
	}
	return obstacles
}
