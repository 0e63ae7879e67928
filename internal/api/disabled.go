package api

import (
	"context"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Boardless reports an installation that does without Workboard: its config does not load it, and it has never had
// a card.
func (s *Session) Boardless(ctx context.Context) bool {
	return !hostpath.Exists(s.State.Path(statedir.BoardDB)) && s.DisabledNote(ctx) != ""
}

// DisabledNote says why the config keeps OpenClaw from loading Workboard. It is empty when the
// config does not, and when there is none that can be read. Operations work either way.
func (s *Session) DisabledNote(ctx context.Context) string {
	config, err := openclaw.ReadConfig(ctx, s.State)
	if err != nil || !config.Found {
		return ""
	}
	obstacles := config.Plugins.WorkboardObstacles()
	if len(obstacles) == 0 {
		return ""
	}
	return "Workboard is disabled in OpenClaw's config (" + obstacles[0].Cause +
		"): remit can use the board, but OpenClaw will not show it or start its cards"
}
