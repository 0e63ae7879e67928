package policy

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown/cache"
)

//go:embed rego
var embedded embed.FS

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

var allPackages = []string{"lib", "gate", "audit", "verdict", "review"}

var parsedPackages = func() map[string]func() (map[string]*ast.Module, error) {
	parsed := map[string]func() (map[string]*ast.Module, error){}
	for _, name := range allPackages {
		parsed[name] = sync.OnceValues(func() (map[string]*ast.Module, error) { return parseAll(builtInSources(name)) })
	}
	return parsed
}()

func builtInModules(packages ...string) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	for _, name := range packages {
		parsed, err := parsedPackages[name]()
		if err != nil {
			return nil, fmt.Errorf("parse policy: %w", err)
		}
		maps.Copy(modules, parsed)
	}
	return modules, nil
}

// builtInSources gives the Rego of some packages, without its tests.
func builtInSources(packages ...string) []Source {
	var sources []Source
	for _, name := range packages {
		paths, _ := fs.Glob(embedded, "rego/remit/"+name+"/*.rego") // embedded files always read
		for _, path := range slices.DeleteFunc(paths, isTest) {
			text, _ := embedded.ReadFile(path)
			sources = append(sources, Source{Name: strings.TrimPrefix(path, "rego/"), Content: text})
		}
	}
	return sources
}

func builtInData() map[string]any {
	schemas := map[string]any{"gate": embeddedJSON("schema/gate"), "audit": embeddedJSON("schema/audit")}
	return map[string]any{"remit": map[string]any{"schema": schemas}}
}

func embeddedJSON(folder string) (document any) {
	text, _ := embedded.ReadFile("rego/remit/" + folder + "/data.json")
	_ = json.Unmarshal(text, &document) // a schema that is absent matches nothing
	return document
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

// compiledSchemas spares each evaluation the work of compiling the input's schema again.
var compiledSchemas = sync.OnceValue(func() cache.InterQueryValueCache {
	return cache.NewInterQueryValueCache(context.Background(), &cache.Config{})
})
