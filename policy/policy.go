// Package policy decides whether a Workboard card may start a worker, and finds the risks in an
// installation's access to the host. The rules are Rego; facts go in, a decision comes out, and
// nothing here touches a file or the network.
//
// Most programs want package gate, which gathers the facts. To judge facts of your own, call
// [New] and then [Evaluator.Decide]. The JSON of the inputs and the codes stay compatible.
package policy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"
)

//go:generate go run ../internal/policygen

const ownGateTimeout = 2 * time.Second

// Evaluator judges inputs, and remembers its answers so that cards with equal facts cost one
// evaluation. Answers may share memory, so treat them as read-only. It is not for concurrent use.
type Evaluator struct {
	sources   []Source
	own       func() *ownRules // nil when the operator has none
	needs     map[string]Needs
	decisions map[string]Decision
}

// New returns an evaluator of the built-in rules and of the operator's own. Those can only add
// denials and findings. If one of them cannot be used, every card is denied.
func New(own ...Source) *Evaluator {
	return &Evaluator{
		sources: own, own: sync.OnceValue(func() *ownRules { return compileOwn(own) }),
		needs: map[string]Needs{}, decisions: map[string]Decision{},
	}
}

// Problem says why the operator's rules cannot be used, with file and line. It is empty when they can.
func (e *Evaluator) Problem() string {
	if own := e.own(); own != nil {
		return own.problem
	}
	return ""
}

// Sources names the files of the operator's rules.
func (e *Evaluator) Sources() []string {
	names := make([]string, len(e.sources))
	for i, source := range e.sources {
		names[i] = source.Name
	}
	return names
}

// Digest identifies the rules that the evaluator applies.
func (e *Evaluator) Digest() string {
	sum := sha256.New()
	for _, source := range slices.Concat(builtInSources(allPackages...), e.sources) {
		if !isTest(source.Name) {
			fmt.Fprintf(sum, "%q %q %d\n%s", source.Name, source.Problem, len(source.Content), source.Content)
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

// Needs says which facts must be added to in before [Evaluator.Decide] can allow it.
func (e *Evaluator) Needs(ctx context.Context, in Input) (Needs, error) {
	queries, err := builtInGate()
	if err != nil {
		return Needs{}, err
	}
	return answer(ctx, queries.needs, in, e.needs)
}

// Decide gives the verdict and every reason for it. With an error, the decision denies.
func (e *Evaluator) Decide(ctx context.Context, in Input) (Decision, error) {
	queries, err := builtInGate()
	if err != nil {
		return Decision{}, err
	}
	if problem := e.Problem(); problem != "" {
		in.Config.RulesProblem = problem
	}
	decision, err := answer(ctx, queries.decision, in, e.decisions)
	own := e.own()
	if err != nil || own == nil || own.problem != "" {
		return decision, err
	}

	// The operator's rules see the whole card, so only the built-in part is shared between cards.
	facts, err := marshal(struct {
		Facts   Input    `json:"facts"`
		BuiltIn Decision `json:"builtIn"`
	}{in, decision})
	if err != nil {
		return Decision{}, fmt.Errorf("policy input: %w", err)
	}
	decision, problem := evaluateOwn[Decision](ctx, own, own.verdict, facts, ownGateTimeout)
	if err := ctx.Err(); err != nil {
		return Decision{}, err
	}
	if problem != "" {
		in.Config.RulesProblem = problem
		return answer(ctx, queries.decision, in, e.decisions)
	}
	return decision, nil
}
