package ops

import (
	"context"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/migrate"
)

const defaultDecisions = 200

// HeldResult is the result of remit.held.
type HeldResult struct {
	Held []migrate.HeldRecord `json:"held"`
}

// reviewOperations give the JSON of remit audit, remit decisions and remit doctor held.
func reviewOperations() []Operation {
	return []Operation{
		{Name: "remit.audit", Scope: Read, Params: "path=hostPath", Run: review, Summary: "Review who can reach which host path"},
		{Name: "remit.decisions", Scope: Read, Params: "cardId allow limit=decisionLimit", Run: listDecisions, Summary: "List recorded verdicts, newest first"},
		{Name: "remit.held", Scope: Read, Run: listHeld, Summary: "List the records that could not be migrated"},
	}
}

func review(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	at := s.Location
	result, err := audit.Run(ctx, audit.Options{
		StateDir: at.StateDir, Profile: at.Profile, Environ: at.Environ, WorkDir: at.WorkDir, PathMap: s.PathMap, Path: in.Text("path"),
	})
	if err != nil {
		return nil, err
	}
	suppressions, err := audit.DefaultSuppressions(s.State.Dir)
	if err != nil {
		return nil, err
	}
	result.Triage(suppressions, nil)
	return result, nil
}

func listDecisions(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	filter := decisions.Filter{Card: in.Text("cardId"), Limit: int(max(in.Whole("limit", defaultDecisions), 1))}
	if allow, given := in["allow"].(bool); given {
		filter.Allow = &allow
	}
	return decisions.List(ctx, s.State, filter)
}

func listHeld(ctx context.Context, s *Session, _ workboard.Input) (any, error) {
	held, err := migrate.ListHeld(ctx, migrate.Options{StateDir: s.Location.StateDir, Profile: s.Location.Profile, Environ: s.Location.Environ}, "")
	return HeldResult{held}, err
}
