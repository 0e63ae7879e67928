package audit

import (
	"cmp"
	"slices"

	"github.com/remit/remit/policy"
)

// named gives findings the names of their subjects, and puts the most severe first.
func (r *review) named(found []policy.Finding) []Finding {
	names := map[Subject]string{}
	for _, card := range r.cards {
		names[Subject{Kind: "card", ID: card.ID}] = card.Title
	}
	for _, board := range r.facts.Boards {
		names[Subject{Kind: "board", ID: board.ID}] = board.Name
	}
	for _, c := range r.facts.Containers {
		names[Subject{Kind: "container", ID: c.ID}] = c.Name
	}
	findings := make([]Finding, len(found))
	for i, f := range found {
		subject := Subject{Kind: f.Subject.Kind, ID: f.Subject.ID}
		subject.Name = names[subject]
		findings[i] = Finding{Code: f.Code, Severity: f.Severity, Subject: subject, Path: f.Path, Message: f.Message, Fix: f.Fix}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(SeverityRank(b.Severity)-SeverityRank(a.Severity), cmp.Compare(a.Code, b.Code),
			compareSubjects(a.Subject, b.Subject), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return findings
}

func compareSubjects(a, b Subject) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
}
