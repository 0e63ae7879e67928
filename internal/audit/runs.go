package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

func (r *review) gatherRuns(ctx context.Context, since time.Time) {
	all, err := runs.All(ctx, r.inst.State)
	if err != nil {
		r.missed("what runs have left behind: %v", err)
	}
	r.gatherUses(all, cmp.Or(since, time.Now().AddDate(0, 0, -30)))
	for _, run := range all {
		for _, found := range run.Findings {
			r.facts.Planted = append(r.facts.Planted, input.AuditPlanted{
				Card: run.CardID, Agent: run.Agent, Run: run.ID,
				Path: found.In(run), What: found.What, Facts: plantedFacts(run, found),
			})
		}
	}
}

// subjectOf is whom the policy names for what a run has left.
func subjectOf(run record.Run) Subject {
	if run.CardID == "" {
		return Subject{Kind: "agent", ID: run.Agent}
	}
	return Subject{Kind: "card", ID: run.CardID}
}

// plantedFacts are sorted, as the policy gives them back.
func plantedFacts(run record.Run, found record.Planted) []string {
	return slices.Sorted(slices.Values([]string{found.What, "run " + run.ShownID()}))
}

// Runs lists runs, with the installation's suppressions applied to their findings.
func Runs(ctx context.Context, state statedir.State, filter runs.Filter) (runs.Listing, error) {
	listing, err := runs.List(ctx, state, filter)
	if err != nil || listing.Open() == 0 {
		return listing, err
	}
	suppressions, err := DefaultSuppressions(state.Dir)
	for _, run := range listing.Runs {
		for i, found := range run.Findings {
			one := Result{Evidence: Evidence{Time: time.Now()}, Findings: []Finding{
				{Code: found.Code, Subject: subjectOf(run.Run), Path: found.In(run.Run), Facts: plantedFacts(run.Run, found)},
			}}
			one.Triage(suppressions, nil)
			if !one.Findings[0].Open() {
				run.Findings[i].Suppressed = one.Findings[0].Suppression.Reason
			}
		}
	}
	return listing, err
}
