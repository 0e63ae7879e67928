package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// gatherUses sums up the runs of each agent and of each unrestricted card.
func (r *review) gatherUses(all []record.Run, since time.Time) {
	open, approved := map[string]bool{}, map[policy.Subject]bool{}
	for _, card := range r.cards {
		open[card.ID] = card.Access != nil && card.Access.Unrestricted
		if r.approvals[card.ID] == approval.Valid && r.inst.Config != nil {
			agent, _ := r.look.Agents.Of(card)
			approved[policy.Subject{Kind: "agent", ID: agent.ID}] = true
		}
	}
	r.facts.UsedSince = since.UTC().Format(time.DateOnly)
	bySubject := map[policy.Subject][]record.Run{}
	withoutCard := map[policy.Subject][]record.Run{}
	for _, run := range all {
		if run.StartedAt.Before(since) || run.Calls.Allowed+run.Calls.Refused == 0 {
			continue
		}
		agent, card := policy.Subject{Kind: "agent", ID: run.Agent}, policy.Subject{Kind: "card", ID: run.CardID}
		if run.CardID == "" {
			withoutCard[agent] = append(withoutCard[agent], run)
			continue
		}
		bySubject[agent] = append(bySubject[agent], run)
		if open[run.CardID] {
			bySubject[card] = append(bySubject[card], run)
		}
	}
	for subject, own := range bySubject {
		// Workers that were refused every call show nothing of what they need.
		if slices.ContainsFunc(own, func(run record.Run) bool { return run.Calls.Allowed > 0 }) {
			r.facts.Uses = append(r.facts.Uses, useOf(subject, own, withoutCard[subject], approved[subject]))
		}
	}
}

// useOf counts the runs of cards. A tool that a session with no card has called is in use all the same.
func useOf(subject policy.Subject, own, withoutCard []record.Run, approved bool) input.AuditUse {
	const minute = "2006-01-02 15:04 UTC"
	slices.SortFunc(own, func(a, b record.Run) int { return a.StartedAt.Compare(b.StartedAt) })
	use := input.AuditUse{
		Subject: subject, Runs: len(own), Approved: approved,
		First: own[0].StartedAt.UTC().Format(minute), Last: own[len(own)-1].StartedAt.UTC().Format(minute),
	}
	for _, run := range own {
		use.Calls += run.Calls.Allowed + run.Calls.Refused
		use.Beyond += run.Calls.Beyond
	}
	for _, run := range slices.Concat(own, withoutCard) {
		for tool := range run.Calls.ByTool {
			use.Tools = append(use.Tools, strings.ToLower(tool))
		}
	}
	slices.Sort(use.Tools)
	use.Tools = slices.Compact(use.Tools)
	return use
}
