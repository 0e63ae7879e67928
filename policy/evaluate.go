package policy

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/cache"
)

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

func evaluate[T any](ctx context.Context, query rego.PreparedEvalQuery, facts []byte, options ...rego.EvalOption) (T, error) {
	var none, result T
	var document any
	if err := json.Unmarshal(facts, &document); err != nil {
		return none, fmt.Errorf("policy input: %w", err)
	}
	input, err := ast.InterfaceToValue(document)
	if err != nil {
		return none, fmt.Errorf("policy input: %w", err)
	}
	results, err := query.Eval(ctx, append(options, rego.EvalParsedInput(input), rego.EvalInterQueryBuiltinValueCache(compiledSchemas()))...)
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

// evaluateOwn gives an answer, or the problem that names the rule at fault.
func evaluateOwn[T any](ctx context.Context, own *ownRules, query rego.PreparedEvalQuery, facts []byte, limit time.Duration) (T, string) {
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := evaluate[T](timed, query, facts)
	switch {
	case err == nil:
		return result, ""
	case timed.Err() == nil || ctx.Err() != nil:
		return result, describe(err)
	}
	// OPA does not say where it was stopped, and tracing is too slow to leave on.
	timed, cancel = context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	last := lastPlace{at: "a rule"}
	_, _ = evaluate[T](timed, query, facts, rego.EvalQueryTracer(&last))
	own.problem = fmt.Sprintf("%s ran for more than %s", last.at, limit) // later cards do not wait again
	return result, own.problem
}

// lastPlace remembers the line of the operator's rules that was evaluated last.
type lastPlace struct{ at string }

func (*lastPlace) Enabled() bool { return true }

func (*lastPlace) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (l *lastPlace) TraceEvent(event topdown.Event) {
	if at := event.Location; event.Op == topdown.EvalOp && at != nil && at.File != "" && !strings.HasPrefix(at.File, "remit/") {
		l.at = fmt.Sprintf("%s:%d", at.File, at.Row)
	}
}

// compiledSchemas spares each evaluation the work of compiling the input's schema again.
var compiledSchemas = sync.OnceValue(func() cache.InterQueryValueCache {
	return cache.NewInterQueryValueCache(context.Background(), &cache.Config{})
})
