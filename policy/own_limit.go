package policy

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// askOwn gives an answer, or the problem that names the rule at fault.
func askOwn[T any](
	ctx context.Context, own *ownRules, question string, facts *ast.Term, limit time.Duration,
) (answer T, problem string) {
	problem = own.problem()
	if problem != "" {
		return answer, problem
	}
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	value, err := own.evaluate(timed, question, facts, nil)
	if err == nil {
		answer, err = decode[T](value)
	}
	switch {
	case err == nil:
		return answer, ""
	case timed.Err() == nil || ctx.Err() != nil:
		return answer, describe(err)
	}
	// OPA does not say where it was stopped, and tracing is too slow to leave on.
	timed, cancel = context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	last := lastPlace{at: "a rule"}
	_, _ = own.evaluate(timed, question, facts, &last)
	own.fault.Store(new(fmt.Sprintf("%s ran for more than %s", last.at, limit))) // later cards do not wait again
	return answer, own.problem()
}

// lastPlace remembers the line of the operator's rules that was evaluated last.
type lastPlace struct{ at string }

func (*lastPlace) Enabled() bool { return true }

func (*lastPlace) Config() topdown.TraceConfig { return topdown.TraceConfig{} }

func (l *lastPlace) TraceEvent(event topdown.Event) {
	if at := event.Location; event.Op == topdown.EvalOp && at != nil && at.File != "" &&
		!strings.HasPrefix(at.File, "remit/") {
		l.at = fmt.Sprintf("%s:%d", at.File, at.Row)
	}
}
