package api

import (
	"context"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/migrate"
)

const defaultDecisions = 200

// HeldResult is the result of remit.held.
type HeldResult struct {
	Held []migrate.HeldRecord `json:"held"`
}

// reviewOperations give the JSON of the commands that review an installation.
func reviewOperations() []Operation {
	return []Operation{
		Define(Read, "remit.audit", review, "Review who can reach which host path"),
		Define(Read, "remit.grants", reviewGrants, "Show each agent's paths, and what holds it to them"),
		Define(Read, "remit.decisions", listDecisions, "List recorded verdicts, newest first"),
		Define(Read, "remit.runs", listRuns, "List the runs and what each changed, newest first"),
		Define(Read, "remit.runs.diff", diffRun, "Show what a run did to the contents of files"),
		Define(Read, "remit.held", listHeld, "List the records that could not be migrated"),
	}
}

type auditParams struct {
	Path   string `json:"path" help:"only the holders of this path, of a folder above it, or of something inside it"`
	Holder string `json:"holder" help:"only this holder, as kind:id"`
}

func review(ctx context.Context, s *Session, in auditParams) (audit.Result, error) {
	return audit.Review(ctx, audit.Options{Location: s.Location, PathMap: s.PathMap, Path: in.Path, Holder: in.Holder})
}

func reviewGrants(ctx context.Context, s *Session, in grant.Question) (grant.Report, error) {
	return grant.Review(ctx, grant.Where{Location: s.Location, PathMap: s.PathMap, Offline: s.Offline}, in)
}

type decisionParams struct {
	CardID     string       `json:"cardId" help:"a card's id"`
	Agent      string       `json:"agent" help:"only this agent's"`
	SessionKey string       `json:"sessionKey" help:"only this session's"`
	RunID      string       `json:"runId" help:"only this run's"`
	Allow      param.Switch `json:"allow" help:"only verdicts that allow, or only those that deny"`
	Since      param.Number `json:"since" help:"only from this time on, in Unix milliseconds"`
	Until      param.Number `json:"until" help:"only before this time"`
	Limit      param.Number `json:"limit" help:"how many decisions to give; 200 unless given"`
}

func listDecisions(ctx context.Context, s *Session, in decisionParams) (record.ExplainedListing, error) {
	filter := record.Filter{
		Card: in.CardID, Agent: in.Agent, Session: in.SessionKey, Run: in.RunID, Allow: in.Allow.Bool(),
		Limit: int(max(in.Limit.Or(defaultDecisions), 1)),
	}
	if in.Since.Valid {
		filter.Since = time.UnixMilli(in.Since.Or(0))
	}
	if in.Until.Valid {
		filter.Until = time.UnixMilli(in.Until.Or(0))
	}
	listing, err := record.List(ctx, s.State, filter)
	return listing.Explain(s.State.Shell()), err
}

func listHeld(ctx context.Context, s *Session, _ struct{}) (HeldResult, error) {
	held, err := migrate.ListHeld(
		ctx, migrate.Options{StateDir: s.Location.StateDir, Profile: s.Location.Profile, Environ: s.Location.Environ}, "",
	)
	return HeldResult{held}, err
}
