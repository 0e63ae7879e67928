package policy

import (
	"context"
	"fmt"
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
}

// Subject is what a finding is about: a card, agent, board, container or config.
type Subject struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

const ownAuditTimeout = 30 * time.Second

// Audit gives the findings of the built-in rules and of the operator's. Rules of theirs that cannot
// be used are a finding too, and hide nothing.
func (e *Evaluator) Audit(ctx context.Context, in AuditInput) ([]Finding, error) {
	query, err := builtInAudit()
	if err != nil {
		return nil, err
	}
	facts, err := marshal(in)
	if err != nil {
		return nil, fmt.Errorf("policy input: %w", err)
	}
	found, err := evaluate[[]Finding](ctx, query, facts)
	if err != nil {
		return nil, err
	}
	problem := e.Problem()
	if own := e.own(); own != nil && problem == "" {
		var added []Finding
		added, problem = evaluateOwn[[]Finding](ctx, own, own.review, facts, ownAuditTimeout)
		found = append(found, added...)
	}
	if problem != "" {
		found = append(found, Finding{
			Code: "policy.invalid", Severity: "error", Subject: Subject{"config", "policy"},
			Message: problem, Fix: "Mend the rule, then run `remit policy test`.",
		})
	}
	return found, ctx.Err()
}
