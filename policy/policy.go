// Package policy decides whether a Workboard card may start a worker, and finds the risks in an
// installation's access to the host. The rules are Rego; facts go in, a decision comes out, and
// nothing here touches a file or the network.
//
// Most programs want package gate, which gathers the facts. To judge facts of your own, such as the
// JSON that `remit check --input` prints, call [New] and then [Evaluator.Decide]. That JSON, the
// codes and the rules' ids stay compatible.
package policy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

//go:generate go run ../internal/policygen

const ownGateTimeout = 2 * time.Second

// Evaluator judges facts by the built-in rules and the operator's. It is safe for concurrent use.
type Evaluator struct {
	sources []Source
	own     func() *ownRules // nil when the operator has none
}

// New returns an evaluator of the built-in rules and of the operator's own. Those can only add
// denials and findings. If one of them cannot be used, every card is denied.
func New(own ...Source) *Evaluator {
	return &Evaluator{sources: own, own: sync.OnceValue(func() *ownRules { return compileOwn(own, ownCompileTimeout) })}
}

// Problem says why the operator's rules cannot be used, with file and line. It is empty when they can.
func (e *Evaluator) Problem() string {
	if own := e.own(); own != nil {
		return own.problem()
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
	for _, source := range slices.Concat(builtInSources(), withoutTests(e.sources)) {
		fmt.Fprintf(sum, "%q %q %d\n%s", source.Name, source.Problem, len(source.Content), source.Content)
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

// Decide gives the verdict on a card and every reason for it. The facts are any value whose JSON fits the gate's
// schema, such as a json.RawMessage. Others are denied with input.invalid. With an error, the decision denies.
func (e *Evaluator) Decide(ctx context.Context, facts any) (Decision, error) {
	input, err := toInput(facts)
	if err != nil {
		return Decision{}, err
	}
	decision, err := askBuiltIn[Decision](ctx, "gate.decision", input)
	if err != nil || e.own() == nil {
		return decision, err
	}
	var added []Reason
	problem := e.Problem()
	if slices.Contains(decision.Stages, "authority") {
		added, problem = askOwn[[]Reason](ctx, e.own(), "verdict.denials", input, ownGateTimeout)
	}
	if err := ctx.Err(); err != nil {
		return Decision{}, err
	}
	if problem != "" {
		return askBuiltIn[Decision](ctx, "gate.decision", withRulesProblem(input, problem))
	}
	decision.Allow, decision.Reasons = decision.Allow && len(added) == 0, append(decision.Reasons, added...)
	return decision, nil
}

func withRulesProblem(input *ast.Term, problem string) *ast.Term {
	config, _ := input.Value.Find(ast.Ref{ast.StringTerm("config")})
	if config, ok := config.(ast.Object); ok {
		config.Insert(ast.StringTerm("rulesProblem"), ast.StringTerm(problem))
	}
	return input
}
