package web

import (
	"errors"
	"slices"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/rpc"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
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
		if decision := result.Decision; decision != nil {
			decision.Reasons = reasonsFor(decision.CardID, decision.Reasons)
			decision.Warnings = reasonsFor(decision.CardID, decision.Warnings)
		}
		return struct {
			*api.CardView
			Commands []string `json:"commands"`
		}{result, configCommands(sh, result)}
	case flows.FlowList:
		return showFlows(result)
	case dispatch.Outcome:
		return namingItsCard(result)
	case dispatch.TakenBack:
		if result.Next != nil {
			result.Next = new(namingItsCard(*result.Next))
		}
		return result
	case api.PassResult:
		for i, outcome := range result.Outcomes {
			result.Outcomes[i] = namingItsCard(outcome)
		}
	case audit.Result:
		for i, finding := range result.Findings {
			// One that sums up others may be about several cards.
			if finding.Subject.Kind == "card" && len(finding.Parts) == 0 {
				result.Findings[i].Fix = shell.ForCard(finding.Subject.ID, finding.Fix)
			}
		}
		return render.ViewOfAudit(result)
	case api.HeldResult:
		return struct {
			api.HeldResult
			Steps []nextstep.HeldStep `json:"steps"`
		}{result, nextstep.ForHeld(sh, result.Held, "")}
	}
	return result
}

func namingItsCard(o dispatch.Outcome) dispatch.Outcome {
	o.Reasons, o.Warnings = reasonsFor(o.CardID, o.Reasons), reasonsFor(o.CardID, o.Warnings)
	return o
}

// reasonsFor puts a card into the commands of its fixes.
func reasonsFor(cardID string, reasons []policy.Reason) []policy.Reason {
	reasons = slices.Clone(reasons)
	for i := range reasons {
		reasons[i].Fix = shell.ForCard(cardID, reasons[i].Fix)
	}
	return reasons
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
