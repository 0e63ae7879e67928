package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

// Each of these compiles only what it needs, once.
var (
	builtInGate = sync.OnceValues(func() (queries struct{ needs, decision, edit rego.PreparedEvalQuery }, err error) {
		compiler, err := compileBuiltIn("lib", "gate")
		if err != nil {
			return queries, err
		}
		store := newStore(builtInData())
		if queries.needs, err = prepare(compiler, store, "data.remit.gate.needs"); err == nil {
			queries.decision, err = prepare(compiler, store, "data.remit.gate.decision")
		}
		if err == nil {
			queries.edit, err = prepare(compiler, store, "data.remit.gate.edit")
		}
		return queries, err
	})
	builtInAudit = sync.OnceValues(func() (rego.PreparedEvalQuery, error) {
		compiler, err := compileBuiltIn("lib", "audit")
		if err != nil {
			return rego.PreparedEvalQuery{}, err
		}
		return prepare(compiler, newStore(builtInData()), "data.remit.audit.findings")
	})
)

func compileBuiltIn(packages ...string) (*ast.Compiler, error) {
	modules, err := builtInModules(packages...)
	if err != nil {
		return nil, err
	}
	// These stages only find mistakes, and the tests run them on the same files. Without them a
	// check starts several milliseconds sooner.
	compiler := ast.NewCompiler().WithSkipStages(ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts,
		ast.StageCheckUndefinedFuncs, ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins, ast.StageCheckVoidCalls)
	if compiler.Compile(modules); compiler.Failed() {
		return nil, fmt.Errorf("compile policy: %w", compiler.Errors)
	}
	return compiler, nil
}

func prepare(compiler *ast.Compiler, store storage.Store, query string) (rego.PreparedEvalQuery, error) {
	return rego.New(rego.Query(query), rego.Compiler(compiler), rego.Store(store), rego.StrictBuiltinErrors(true)).
		PrepareForEval(context.Background())
}

func newStore(data map[string]any) storage.Store {
	return inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false), inmem.OptReturnASTValuesOnRead(true))
}

func parseAll(sources []Source) (map[string]*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: ast.CapabilitiesForThisVersion()}
	files, failures := make([]*ast.Module, len(sources)), make([]error, len(sources))
	var group sync.WaitGroup
	for i, source := range sources {
		group.Go(func() {
			files[i], failures[i] = ast.ParseModuleWithOpts(source.Name, string(source.Content), options)
		})
	}
	group.Wait()
	modules := map[string]*ast.Module{}
	for i, source := range sources {
		if failures[i] != nil {
			return nil, failures[i]
		}
		modules[source.Name] = files[i]
	}
	return modules, nil
}

// withoutTests gives the files that are rules.
func withoutTests(files []Source) []Source {
	return slices.DeleteFunc(slices.Clone(files), func(file Source) bool { return isTest(file.Name) })
}

func isTest(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_test.rego") }
