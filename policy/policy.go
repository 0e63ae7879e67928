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

// Batch returns another evaluator of the same rules. Once a rule of the operator's has run for too long,
// a batch denies the rest of its cards without waiting again.
func (e *Evaluator) Batch() *Evaluator {
	own := e.own()
	if own != nil && own.problem() == "" {
		own = &ownRules{program: own.program, files: own.files, data: own.data}
	}
	return &Evaluator{sources: e.sources, own: func() *ownRules { return own }}
}

// Prepare compiles the rules of a question in the background, so that its first answer waits less.
func Prepare(question string) { go builtInFor(question) } //nolint:errcheck // the first answer reports it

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

// Ask puts a question to the built-in rules, such as "gate.needs" for data.remit.gate.needs.
// The facts are any value whose JSON is the question's input, and T is one that its answer's JSON fits.
func Ask[T any](ctx context.Context, question string, facts any) (none T, err error) {
	document, err := toValue(facts)
	if err != nil {
		return none, err
	}
	return askBuiltIn[T](ctx, question, document)
}

func askBuiltIn[T any](ctx context.Context, question string, facts ast.Value) (none T, err error) {
	rules, err := builtInFor(question)
	if err != nil {
		return none, err
	}
	answer, err := rules.evaluate(ctx, question, facts, nil)
	if err != nil {
		return none, err
	}
	return decode[T](answer.Value)
}

// Decide gives the verdict on a card and every reason for it. With an error, the decision denies.
func (e *Evaluator) Decide(ctx context.Context, facts any) (Decision, error) {
	document, err := toValue(facts)
	if err != nil {
		return Decision{}, err
	}
	assumed := ""
	if _, typed := facts.(interface{ FitsSchema() }); typed {
		assumed = " with data.remit.gate.fits_schema as true"
	}
	if own := e.own(); own != nil {
		decision, problem := askOwn[Decision](ctx, own, "verdict.decision"+assumed, document, ownGateTimeout)
		if problem == "" {
			return decision, nil
		}
		if err := ctx.Err(); err != nil {
			return Decision{}, err
		}
		document = withRulesProblem(document, problem)
	}
	return askBuiltIn[Decision](ctx, "gate.decision"+assumed, document)
}

func withRulesProblem(facts ast.Value, problem string) ast.Value {
	config, _ := facts.Find(ast.Ref{ast.StringTerm("config")})
	if config, ok := config.(ast.Object); ok {
		config.Insert(ast.StringTerm("rulesProblem"), ast.StringTerm(problem))
	}
	return facts
}
