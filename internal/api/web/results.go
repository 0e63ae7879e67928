package web

import (
	"slices"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/nextstep"
)

// forThePage takes out of a result what a page must not have, and adds the shell commands that it shows.
func forThePage(result any) any {
	switch result := result.(type) {
	case board.Claimed:
		result.Token = board.Redacted // an operator needs none to release the claim
		return result
	case *api.CardView:
		return struct {
			*api.CardView
			Commands []string `json:"commands"`
		}{result, configCommands(result)}
	case api.HeldResult:
		return struct {
			api.HeldResult
			Steps []nextstep.HeldStep `json:"steps"`
		}{result, nextstep.ForHeld(result.Held)}
	}
	return result
}

func configCommands(view *api.CardView) (commands []string) {
	if view.Decision == nil {
		return nil
	}
	for _, reason := range view.Decision.Reasons {
		for _, setting := range reason.Set {
			if command := nextstep.ConfigCommand(setting); !slices.Contains(commands, command) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}
