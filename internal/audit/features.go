package audit

import (
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/plugins"
)

// The values of [input.AuditConfig.Workboard].
const (
	workboardOn     = "on"
	workboardUnused = "unused"
	workboardOff    = "off"
)

// workboardState takes a board with cards as in use even where the config is silent, and so leaves Workboard off:
// those cards are waiting for one line of config.
func (r *review) workboardState() string {
	if r.inst.Config == nil {
		return workboardOn
	}
	obstacles := r.inst.Config.Plugins.WorkboardObstacles()
	switch {
	case slices.ContainsFunc(obstacles, func(o plugins.Obstacle) bool { return o.Kind != "default" }):
		return workboardOff
	case len(obstacles) == 0 || len(r.cards) > 0 || r.facts.Config.BoardProblem != "":
		return workboardOn
	}
	return workboardUnused
}

// usesEngine says whether the config puts some agent's sandbox on that back end.
func (r *review) usesEngine(backend string) bool {
	return slices.ContainsFunc(slices.Concat(r.facts.Agents, r.facts.Unlisted), func(agent input.AuditAgent) bool {
		return agent.Sandbox.Mode != "off" && agent.Sandbox.Backend == backend
	})
}
