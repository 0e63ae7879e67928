package policy

import (
	"context"
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
)

var errUndefined = errors.New("evaluate policy: no answer")

// program is compiled Rego with its data. It is safe for concurrent use.
type program struct {
	compiler *ast.Compiler
	store    storage.Store
}

func newProgram(compiler *ast.Compiler, data map[string]any) *program {
	return &program{
		compiler, inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false), inmem.OptReturnASTValuesOnRead(true)),
	}
}

// evaluate answers a question. The tracer may be nil.
func (p *program) evaluate(
	ctx context.Context, question string, input ast.Value, tracer topdown.QueryTracer,
) (*ast.Term, error) {
	txn, err := p.store.NewTransaction(ctx)
	if err != nil {
		return nil, err
	}
	defer p.store.Abort(ctx, txn)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	const result = ast.Var("result")
	query := topdown.NewQuery(ast.MustParseBody("result = data.remit." + question)).
		WithCompiler(p.compiler).WithStore(p.store).WithTransaction(txn).WithInput(ast.NewTerm(input)).
		WithCancel(cancel).WithStrictBuiltinErrors(true)
	if tracer != nil {
		query.WithQueryTracer(tracer)
	}
	answers, err := query.Run(ctx)
	if err != nil {
		return nil, fmt.Errorf("evaluate policy: %w", err)
	}
	if len(answers) == 0 {
		return nil, errUndefined
	}
	return answers[0][result], nil
}
