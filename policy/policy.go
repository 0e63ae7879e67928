// Package policy decides whether a Workboard card may start a worker. The rules are embedded
// Rego; facts go in, a decision comes out, and nothing here touches a file or the network.
//
// Most programs want package gate, which gathers the facts. To judge facts of your own, call
// [New] and then [Evaluator.Decide]. The JSON of [Input] and the reason codes stay compatible.
package policy

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

//go:generate go run ../internal/policygen

// Evaluator judges inputs, and remembers its answers so that cards with equal facts cost one
// evaluation. Answers may share memory, so treat them as read-only. It is not for concurrent use.
type Evaluator struct {
	needs     map[string]Needs
	decisions map[string]Decision
}

// New returns an evaluator of the built-in rules. They are compiled once, in the background.
func New() *Evaluator {
	go func() { _, _ = builtIn() }()
	return &Evaluator{needs: map[string]Needs{}, decisions: map[string]Decision{}}
}

// Needs says which facts must be added to in before [Evaluator.Decide] can allow it.
func (e *Evaluator) Needs(ctx context.Context, in Input) (Needs, error) {
	rules, err := builtIn()
	if err != nil {
		return Needs{}, err
	}
	return answer(ctx, rules.needs, in, e.needs)
}

// Decide gives the verdict and every reason for it. With an error, the decision denies.
func (e *Evaluator) Decide(ctx context.Context, in Input) (Decision, error) {
	rules, err := builtIn()
	if err != nil {
		return Decision{}, err
	}
	return answer(ctx, rules.decision, in, e.decisions)
}

func answer[T any](ctx context.Context, query rego.PreparedEvalQuery, in Input, known map[string]T) (result T, err error) {
	facts, err := marshal(in.anonymous())
	if err != nil {
		return result, fmt.Errorf("policy input: %w", err)
	}
	if result, ok := known[string(facts)]; ok {
		return result, nil
	}
	if result, err = evaluate[T](ctx, query, facts); err == nil {
		known[string(facts)] = result
	}
	return result, err
}

func evaluate[T any](ctx context.Context, query rego.PreparedEvalQuery, facts []byte) (T, error) {
	var none, result T
	var document any
	if err := json.Unmarshal(facts, &document); err != nil {
		return none, fmt.Errorf("policy input: %w", err)
	}
	input, err := ast.InterfaceToValue(document)
	if err != nil {
		return none, fmt.Errorf("policy input: %w", err)
	}
	results, err := query.Eval(ctx, rego.EvalParsedInput(input), rego.EvalInterQueryBuiltinValueCache(compiledSchemas()))
	if err != nil {
		return none, fmt.Errorf("evaluate policy: %w", err)
	}
	if len(results) != 1 {
		return none, errors.New("evaluate policy: no answer")
	}
	text, err := stdjson.Marshal(results[0].Expressions[0].Value)
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	if err != nil {
		return none, fmt.Errorf("policy answer: %w", err)
	}
	return result, nil
}

// marshal writes a nil list as [], which the input's schema requires.
func marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true))
}
