package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/record"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/policy"
)

func (r *review) gatherRuns(ctx context.Context, since time.Time) {
	listing, err := runs.List(ctx, r.inst.State, runs.Filter{})
	if err != nil {
		r.missed("what runs have left behind: %v", err)
	}
	r.gatherUses(listing.Runs, cmp.Or(since, time.Now().AddDate(0, 0, -30)))
	for _, run := range listing.Runs {
		for _, found := range run.Findings {
			r.facts.Planted = append(r.facts.Planted, policy.AuditPlanted{Card: run.CardID, Path: found.In(run), What: found.What})
		}
	}
}

func (r *review) gatherUses(all []record.Run, since time.Time) {
	open, uses := map[string]bool{}, map[policy.Subject]*policy.AuditUse{}
	for _, card := range r.cards {
		open[card.ID] = card.Access != nil && card.Access.Unrestricted
	}
	r.facts.UsedSince = since.UTC().Format(time.DateOnly)
	for _, run := range all {
		for subject, counts := range map[policy.Subject]bool{{Kind: "agent", ID: run.Agent}: true, {Kind: "card", ID: run.CardID}: open[run.CardID]} {
			if !counts || run.StartedAt.Before(since) || run.Calls.Allowed == 0 {
				continue
			}
			use := cmp.Or(uses[subject], &policy.AuditUse{Subject: subject})
			use.Runs, use.Calls, use.Beyond = use.Runs+1, use.Calls+run.Calls.Allowed+run.Calls.Refused, use.Beyond+run.Calls.Beyond
			use.Tools = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(use.Tools, maps.Keys(run.Calls.ByTool)))))
			uses[subject] = use
		}
	}
	for _, use := range uses {
		r.facts.Uses = append(r.facts.Uses, *use)
	}
}

// Runs lists runs, with the installation's suppressions applied to their findings.
func Runs(ctx context.Context, state openclaw.State, filter runs.Filter) (runs.Listing, error) {
	listing, err := runs.List(ctx, state, filter)
	if err != nil || listing.Open() == 0 {
		return listing, err
	}
	suppressions, err := DefaultSuppressions(state.Dir)
	for _, run := range listing.Runs {
		for i, found := range run.Findings {
			one := Result{Evidence: Evidence{Time: time.Now()}, Findings: []Finding{
				{Code: found.Code, Subject: Subject{Kind: "card", ID: run.CardID}, Path: found.In(run)},
			}}
			if one.Triage(suppressions, nil); !one.Findings[0].Open() {
				run.Findings[i].Suppressed = one.Findings[0].Suppression.Reason
			}
		}
	}
	return listing, err
}
