// Package policy decides whether a Workboard card may start a worker, and finds the risks in an
// installation's access to the host. The rules are Rego; facts go in, a decision comes out, and
// nothing here touches a file or the network.
//
// Most programs want package gate, which gathers the facts. To judge facts of your own, call
// [New] and then [Evaluator.Decide]. The JSON of the inputs and the codes stay compatible.
package policy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

//go:generate go run ../internal/policygen

const ownGateTimeout = 2 * time.Second

// Evaluator judges inputs. It remembers what each rule gave, so that a card costs only the rules
// whose facts are new. Answers may share memory, so treat them as read-only. It is not for concurrent use.
type Evaluator struct {
	sources   []Source
	own       func() *ownRules // nil when the operator has none
	immutable bool
	memory    *memory
}

// New returns an evaluator of the built-in rules and of the operator's own. Those can only add
// denials and findings. If one of them cannot be used, every card is denied.
func New(own ...Source) *Evaluator {
	return &Evaluator{sources: own, own: sync.OnceValue(func() *ownRules { return compileOwn(own, ownCompileTimeout) })}
}

// Batch returns another evaluator of the same rules, for inputs whose slices are never changed once
// it has been given them. It reads a long list that they share only once. Several batches of one
// evaluator can run at the same time.
func (e *Evaluator) Batch() *Evaluator {
	own := e.own()
	if own != nil {
		own = new(*own) // a rule that runs too long changes it
	}
	return &Evaluator{sources: e.sources, immutable: true, own: func() *ownRules { return own }}
}

// Prepare loads the rules of the gate in the background, so that the first verdict waits less for them.
func Prepare() { go builtInGate() } //nolint:errcheck // the first verdict reports it

// PrepareAudit is [Prepare] for the rules of the audit.
func PrepareAudit() { go builtInAudit() } //nolint:errcheck // the audit reports it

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
	return digest(slices.Concat(builtInSources(allPackages...), e.sources))
}

func digest(sources []Source) string {
	sum := sha256.New()
	for _, source := range sources {
		if !isTest(source.Name) {
			fmt.Fprintf(sum, "%q %q %d\n%s", source.Name, source.Problem, len(source.Content), source.Content)
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

var (
	needsRule    = ast.MustParseRef("data.remit.gate.needs")
	decisionRule = ast.MustParseRef("data.remit.gate.decision")
	verdictRule  = ast.MustParseRef("data.remit.verdict.decision")
)

// Needs says which facts must be added to in before [Evaluator.Decide] can allow it.
func (e *Evaluator) Needs(ctx context.Context, in Input) (Needs, error) {
	return ask[Needs](ctx, e, needsRule, in)
}

// Unstartable gives the reasons against a dispatch that are known before any other fact is gathered.
// [Evaluator.Decide] gives them too, and only it can allow.
func (e *Evaluator) Unstartable(ctx context.Context, dispatch Dispatch) ([]Reason, error) {
	type answer struct {
		Reasons []Reason `json:"reasons"`
	}
	found, err := ask[answer](ctx, e, ast.MustParseRef("data.remit.gate.unstartable"), Input{Version: InputVersion, Dispatch: dispatch})
	return found.Reasons, err
}

// Decide gives the verdict and every reason for it. With an error, the decision denies.
func (e *Evaluator) Decide(ctx context.Context, in Input) (Decision, error) {
	own := e.own()
	if own == nil || own.problem != "" {
		in.Config.RulesProblem = cmp.Or(e.Problem(), in.Config.RulesProblem)
		return ask[Decision](ctx, e, decisionRule, in)
	}
	builtIn, err := e.builtIn(ctx, decisionRule, in)
	if err != nil {
		return Decision{}, err
	}
	memory := e.memory
	verdict, problem := own.evaluateWithin(ctx, ownGateTimeout, func(ctx context.Context, tracer topdown.QueryTracer) (*ast.Term, error) {
		return memory.evaluate(ctx, own.program, verdictRule, in, given{decisionRule, builtIn}, tracer)
	})
	if err := ctx.Err(); err != nil {
		return Decision{}, err
	}
	if problem != "" {
		in.Config.RulesProblem = problem
		return ask[Decision](ctx, e, decisionRule, in)
	}
	return decodeOnce[Decision](memory, verdict.Value)
}

// Every Input fits the schema that is made from its type, so that check is left to a stock OPA.
var fitsSchema = given{ast.MustParseRef("data.remit.gate.fits_schema"), ast.BooleanTerm(true)}

func (e *Evaluator) builtIn(ctx context.Context, rule ast.Ref, in Input) (*ast.Term, error) {
	gate, err := builtInGate()
	if err != nil {
		return nil, err
	}
	if e.memory == nil || e.memory.full() {
		e.memory = newMemory(e.immutable)
	}
	return e.memory.evaluate(ctx, gate, rule, in.anonymous(), fitsSchema, nil)
}

func ask[T any](ctx context.Context, e *Evaluator, rule ast.Ref, in Input) (none T, err error) {
	answer, err := e.builtIn(ctx, rule, in)
	if err != nil {
		return none, err
	}
	return decodeOnce[T](e.memory, answer.Value)
}
