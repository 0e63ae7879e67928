package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

var builtInPrograms = func() map[string]func() (*program, error) {
	programs := map[string]func() (*program, error){}
	for _, name := range allPackages {
		programs[name] = sync.OnceValues(func() (*program, error) { return compileBuiltIn("lib", "access", name) })
	}
	return programs
}()

// builtInFor gives the rules that answer a question.
func builtInFor(question string) (*program, error) {
	pkg, _, _ := strings.Cut(question, ".")
	rules, known := builtInPrograms[pkg]
	if !known {
		return nil, fmt.Errorf("the policy has no question %q", question)
	}
	return rules()
}

func compileBuiltIn(packages ...string) (*program, error) {
	modules, err := builtInModules(packages...)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler()
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, fmt.Errorf("compile policy: %w", compiler.Errors)
	}
	return newProgram(compiler, builtInData()), nil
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
