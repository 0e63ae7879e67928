package web

import (
	"errors"
	"slices"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/rpc"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/shell"
)

// forThePage takes out of a result what a page must not have, and adds the shell commands that it shows.
func forThePage(result any, sh shell.Shell) any {
	switch result := result.(type) {
	case grant.Report:
		return wordedGrants{result, result.Account(sh)}
	case runs.Listing:
		return wordRuns(result)
	case board.Claimed:
		result.Token = board.Redacted // an operator needs none to release the claim
		return result
	case *api.CardView:
		return struct {
			*api.CardView
			Commands []string `json:"commands"`
		}{result, configCommands(sh, result)}
	case flows.FlowList:
		return showFlows(result)
	case audit.Result:
		return render.ViewOfAudit(result)
	case api.HeldResult:
		return struct {
			api.HeldResult
			Steps []nextstep.HeldStep `json:"steps"`
		}{result, nextstep.ForHeld(sh, result.Held)}
	}
	return result
}

// explained adds the typed cause by which the page knows a refusal.
func explained(err error) error {
	if errors.Is(err, board.ErrNoCard) {
		return rpc.Explained{Err: err, Details: board.Cause{Code: board.CodeNoCard}}
	}
	refusal, refused := err.(*board.Refusal) //nolint:errorlint // the parts are only those of an unwrapped message
	if refused && refusal.Cause.Code != "" {
		return rpc.Explained{Err: err, Details: refusal.Cause}
	}
	return err
}

func configCommands(sh shell.Shell, view *api.CardView) (commands []string) {
	if view.Decision == nil {
		return nil
	}
	for _, reason := range view.Decision.Reasons {
		for _, setting := range reason.Set {
			if command := nextstep.ConfigCommand(sh, setting); !slices.Contains(commands, command) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}
