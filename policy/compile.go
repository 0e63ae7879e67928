package policy

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown/cache"
	"golang.org/x/sync/errgroup"
)

//go:embed rego/remit/lib/*.rego rego/remit/gate/*.rego
var sources embed.FS

//go:embed rego/remit/schema/data.json
var inputSchema []byte

type compiled struct {
	needs, decision rego.PreparedEvalQuery
}

var builtIn = sync.OnceValues(func() (*compiled, error) {
	modules, err := parsed()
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
	store := inmem.NewFromReaderWithOpts(
		bytes.NewReader(fmt.Appendf(nil, `{"remit":{"schema":%s}}`, inputSchema)), inmem.OptReturnASTValuesOnRead(true))
	prepare := func(query string) (rego.PreparedEvalQuery, error) {
		return rego.New(rego.Query(query), rego.Compiler(compiler), rego.Store(store), rego.StrictBuiltinErrors(true)).
			PrepareForEval(context.Background())
	}
	var rules compiled
	if rules.needs, err = prepare("data.remit.gate.needs"); err != nil {
		return nil, fmt.Errorf("compile policy: %w", err)
	}
	if rules.decision, err = prepare("data.remit.gate.decision"); err != nil {
		return nil, fmt.Errorf("compile policy: %w", err)
	}
	return &rules, nil
})

var parsed = sync.OnceValues(func() (map[string]*ast.Module, error) {
	names, err := fs.Glob(sources, "rego/remit/*/*.rego")
	if err != nil {
		return nil, err
	}
	options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: ast.CapabilitiesForThisVersion()}
	names = slices.DeleteFunc(names, isTest)
	files := make([]*ast.Module, len(names))
	var group errgroup.Group
	for i, name := range names {
		group.Go(func() error {
			text, err := sources.ReadFile(name)
			if err == nil {
				files[i], err = ast.ParseModuleWithOpts(name, string(text), options)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("parse policy: %w", err)
	}
	modules := map[string]*ast.Module{}
	for i, name := range names {
		modules[name] = files[i]
	}
	return modules, nil
})

func isTest(name string) bool { return strings.HasSuffix(name, "_test.rego") }

// compiledSchemas spares each evaluation the work of compiling the input's schema again.
var compiledSchemas = sync.OnceValue(func() cache.InterQueryValueCache {
	return cache.NewInterQueryValueCache(context.Background(), &cache.Config{})
})
