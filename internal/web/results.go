package web

import (
	"slices"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/workboard"
)

// forThePage takes out of a result what a page must not have, and adds the shell commands that it shows.
func forThePage(result any) any {
	switch result := result.(type) {
	case workboard.Claimed:
		result.Token = workboard.Redacted // an operator needs none to release the claim
		return result
	case *ops.CardView:
		return struct {
			*ops.CardView
			Commands []string `json:"commands"`
		}{result, configCommands(result)}
	case ops.HeldResult:
		return struct {
			ops.HeldResult
			Steps []report.HeldStep `json:"steps"`
		}{result, report.HeldSteps(result.Held)}
	}
	return result
}

func configCommands(view *ops.CardView) (commands []string) {
	if view.Decision == nil {
		return nil
	}
	for _, reason := range view.Decision.Reasons {
		for _, setting := range reason.Set {
			if command := report.ConfigCommand(setting); !slices.Contains(commands, command) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}
