package policy

import (
	"context"
	"time"
)

// Finding is one result of an access review.
type Finding struct {
	Code     string  `json:"code"`
	Severity string  `json:"severity"` // info, warning or error
	Subject  Subject `json:"subject"`
	Path     string  `json:"path"`
	Message  string  `json:"message"`
	Fix      string  `json:"fix"`
	// Setting is the dotted config key that the finding is about, if it is about one.
	Setting string `json:"setting,omitempty"`
	// Facts are what it stands for, where its code, subject and path could also stand for more.
	Facts []string `json:"facts,omitempty"`
}

// Subject is what a finding is about: a card, agent, board, container or config.
type Subject struct {
	// card, agent, board, container or config.
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

const ownAuditTimeout = 30 * time.Second

// Audit gives the findings of the built-in rules and of the operator's. Rules of theirs that cannot
// be used are a finding too, and hide nothing.
func (e *Evaluator) Audit(ctx context.Context, facts any) ([]Finding, error) {
	document, err := toValue(facts)
	if err != nil {
		return nil, err
	}
	found, err := askBuiltIn[[]Finding](ctx, "audit.findings", document)
	if err != nil || e.own() == nil {
		return found, err
	}
	added, problem := askOwn[[]Finding](ctx, e.own(), "review.added", document, ownAuditTimeout)
	if problem != "" {
		added = []Finding{{
			Code: "policy.invalid", Severity: "error", Subject: Subject{"config", "policy"},
			Message: problem, Fix: "Mend the rule, then run `remit policy test`.",
		}}
	}
	return append(found, added...), ctx.Err()
}
