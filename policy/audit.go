package policy

import "context"

// Audit gives the findings of the built-in rules and of the operator's.
func (e *Evaluator) Audit(ctx context.Context, in AuditInput) ([]Finding, error) {
	return e.findings(ctx, in)
}
