package ops

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw"
)

// DisabledNote says why the config keeps OpenClaw from loading Workboard. It is empty when the
// config does not, and when there is none that can be read. Operations work either way.
func (s *Session) DisabledNote() string {
	config, err := openclaw.LoadConfig(s.State, openclaw.Newest())
	var plugins pluginSettings
	if err != nil || !config.Found || config.Decode(&plugins, "plugins") != nil {
		return ""
	}
	if cause := plugins.againstWorkboard(); cause != "" {
		return "Workboard is disabled in OpenClaw's config (" + cause + "): remit can use the board, but OpenClaw will not show it or start its cards"
	}
	return ""
}

type pluginSettings struct {
	Enabled     *bool
	Allow, Deny []string
	Entries     struct{ Workboard struct{ Enabled *bool } }
}

func (p pluginSettings) againstWorkboard() string {
	isWorkboard := func(id string) bool { return strings.EqualFold(strings.TrimSpace(id), "workboard") }
	allowed, enabled := slices.ContainsFunc(p.Allow, isWorkboard), p.Entries.Workboard.Enabled
	switch {
	case p.Enabled != nil && !*p.Enabled:
		return "plugins.enabled is false"
	case slices.ContainsFunc(p.Deny, isWorkboard):
		return "plugins.deny names it"
	case len(p.Allow) > 0 && !allowed:
		return "plugins.allow does not name it"
	case enabled == nil && !allowed, enabled != nil && !*enabled:
		return "plugins.entries.workboard.enabled is not true"
	}
	return ""
}
