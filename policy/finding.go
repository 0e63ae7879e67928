package policy

import (
	"context"
	"reflect"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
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
func (e *Evaluator) Audit(ctx context.Context, in AuditInput) ([]Finding, error) {
	audit, err := builtInAudit()
	if err != nil {
		return nil, err
	}
	facts := newFactTable(true).value(reflect.ValueOf(in))
	answer, err := audit.evaluate(ctx, ast.MustParseRef("data.remit.audit.findings"), facts, nil, nil)
	if err != nil {
		return nil, err
	}
	found, err := decode[[]Finding](answer.Value)
	if err != nil {
		return nil, err
	}
	problem := e.Problem()
	if own := e.own(); own != nil && problem == "" {
		answer, problem = own.evaluateWithin(ctx, ownAuditTimeout, func(ctx context.Context, tracer topdown.QueryTracer) (*ast.Term, error) {
			return own.evaluate(ctx, ast.MustParseRef("data.remit.review.added"), facts, nil, tracer)
		})
		if problem == "" {
			added, err := decode[[]Finding](answer.Value)
			return append(found, added...), err
		}
	}
	if problem != "" {
		found = append(found, Finding{
			Code: "policy.invalid", Severity: "error", Subject: Subject{"config", "policy"},
			Message: problem, Fix: "Mend the rule, then run `remit policy test`.",
		})
	}
	return found, ctx.Err()
}
