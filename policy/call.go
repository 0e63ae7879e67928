package policy

import (
	"context"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// CallDecision is the answer on a tool call. Its zero value refuses.
type CallDecision struct {
	Allow bool `json:"allow"`
	// Revoked is true when the run should be stopped.
	Revoked bool `json:"revoked"`
	// GivenUp is true when the worker has itself ended its claim. It may then finish its turn, and only report.
	GivenUp bool `json:"givenUp"`
	// Report is true for what nothing refuses: a worker's report on its own card, and isolated JavaScript, which may
	// be the only way to make one. The calls that such JavaScript makes are judged.
	Report bool `json:"report"`
	// Beyond is true when the call could act outside the run's folder.
	Beyond bool `json:"beyond"`
	// Writes says where the call could write if it goes ahead: files for those that it names, sandbox for all that its
	// session's commands can, or anywhere. It is empty for nowhere.
	Writes string `json:"writes"`
	// Paths are those of the call that a built-in rule refuses.
	Paths []string `json:"paths"`
	// Wanted has the grants that would answer the refusal.
	Wanted []Wanted `json:"wanted"`
	// Exits are the kinds of way past the grants for which it is refused, such as no_sandbox.
	Exits []string `json:"exits"`
	// Reasons are fit for the model to read.
	Reasons []Reason `json:"reasons"`
}

// Wanted is a grant that an agent lacks.
type Wanted struct {
	// Option is that of `remit grant`, such as read or may-ask.
	Option string `json:"option"`
	Value  string `json:"value"`
	// Keep is true for an agent with no entry, which a new one must leave all that it has.
	Keep bool `json:"keep,omitzero"`
}

// An agent often comes back to the same file.
var aboutCall = NewQuestion[any, CallDecision]("call.judged")

// Call judges a tool call.
func (e *Evaluator) Call(ctx context.Context, facts any) (CallDecision, error) {
	return e.CallAmong(ctx, facts, nil)
}

// Held is all the paths that a session holds. It is made ready for the rules once, however many calls it serves.
type Held struct{ term func() (*ast.Term, error) }

// NewHeld takes any value whose JSON is that of a call's input.held.
func NewHeld(paths any) *Held {
	return &Held{sync.OnceValues(func() (*ast.Term, error) { return toInput(paths) })}
}

// CallAmong is [Evaluator.Call] for facts that have only the held paths which concern the call. The operator's
// rules may ask about any, so they are given all.
func (e *Evaluator) CallAmong(ctx context.Context, facts any, all *Held) (CallDecision, error) {
	decision, err := aboutCall.Ask(ctx, facts)
	decision.Paths, decision.Wanted = slices.Clone(decision.Paths), slices.Clone(decision.Wanted)
	decision.Reasons = slices.Clone(decision.Reasons)
	if err != nil || e.own() == nil || decision.Report {
		return decision, err
	}
	document, err := toInput(facts)
	if err != nil {
		return CallDecision{}, err
	}
	tool, _ := document.Value.Find(ast.Ref{ast.StringTerm("call"), ast.StringTerm("tool")})
	if tool == ast.String("") {
		return decision, nil
	}
	if object, ok := document.Value.(ast.Object); ok && all != nil {
		held, err := all.term()
		if err != nil {
			return CallDecision{}, err
		}
		object.Insert(ast.StringTerm("held"), held)
	}
	added, problem := askOwn[[]Reason](ctx, e.own().anew(), "verdict.added_to_call", document, ownGateTimeout)
	if problem != "" {
		added = []Reason{{
			Code: "policy.invalid", Message: "a rule of the operator's cannot be used", Fix: "Stop, and tell your operator.",
		}}
	}
	decision.Allow, decision.Reasons = decision.Allow && len(added) == 0, append(decision.Reasons, added...)
	return decision, ctx.Err()
}
