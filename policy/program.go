package policy

import (
	"context"
	"errors"
	"fmt"
	"sync"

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
	store := inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false), inmem.OptReturnASTValuesOnRead(true))
	return &program{compiler, store}
}

// programs holds, for each question asked so far, a function that compiles its rules once.
var programs sync.Map

// programFor gives the built-in rules that answer a question.
func programFor(question string) (*program, error) {
	compile, known := programs.Load(question)
	if !known {
		compile, _ = programs.LoadOrStore(question, sync.OnceValues(func() (*program, error) {
			return compileQuestion(question)
		}))
	}
	return compile.(func() (*program, error))()
}

func compileQuestion(question string) (*program, error) {
	needed := newSelection()
	needed.add(builtInRef(question))
	modules, err := needed.modules()
	if err != nil {
		return nil, fmt.Errorf("parse policy: %w", err)
	}
	if len(modules) == 0 {
		return nil, fmt.Errorf("the policy has no question %q", question)
	}
	compiler := ast.NewCompiler()
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, fmt.Errorf("compile policy: %w", compiler.Errors)
	}
	return newProgram(compiler, schemaData(needed.schemas...)), nil
}

// evaluate answers a question. The tracer may be nil.
func (p *program) evaluate(
	ctx context.Context, question string, input *ast.Term, tracer topdown.QueryTracer,
) (*ast.Term, error) {
	txn, err := p.store.NewTransaction(ctx)
	if err != nil {
		return nil, err
	}
	defer p.store.Abort(ctx, txn)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()

	const result = ast.Var("result")
	body := ast.NewBody(ast.Equality.Expr(ast.NewTerm(result), ast.NewTerm(builtInRef(question))))
	query := topdown.NewQuery(body).WithCompiler(p.compiler).WithStore(p.store).WithTransaction(txn).
		WithInput(input).WithCancel(cancel).WithStrictBuiltinErrors(true)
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
