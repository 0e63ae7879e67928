package policy

import "context"

// AuditInput holds the facts of an access review.
type AuditInput struct {
	Version int `json:"version"`
}

// Audit gives the findings of the built-in rules and of the operator's.
func (e *Evaluator) Audit(ctx context.Context, in AuditInput) ([]Finding, error) {
	return e.findings(ctx, in)
}
