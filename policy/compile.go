package policy

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

func compileBuiltIn(packages ...string) (*program, error) {
	modules, err := builtInModules(packages...)
	if err != nil {
		return nil, err
	}
	splitByFile(modules, "deny")
	splitByFile(modules, "warn")
	return compile(ast.NewCompiler(), modules, map[string]any{})
}

func compile(compiler *ast.Compiler, modules map[string]*ast.Module, data map[string]any) (*program, error) {
	if compiler.Compile(modules); compiler.Failed() {
		return nil, fmt.Errorf("compile policy: %w", compiler.Errors)
	}
	return newProgram(compiler, data), nil
}

// splitByFile gives each file's part of a set a name of its own, and makes the set the union of its
// parts. The answers stay the same, but a part is remembered under the few facts that it reads.
func splitByFile(modules map[string]*ast.Module, set ast.Var) {
	var parts []string
	var pkg *ast.Package
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		modules[file] = modules[file].Copy()
		part := ast.Var(fmt.Sprintf("%s_in_%s", set, strings.TrimSuffix(path.Base(file), ".rego")))
		for _, rule := range modules[file].Rules {
			if rule.Head.Name == set {
				rule.Head.Name, rule.Head.Reference = part, ast.Ref{ast.NewTerm(part)}
				parts, pkg = append(parts, string(part)), modules[file].Package
			}
		}
	}
	if pkg != nil {
		modules[string(set)] = ast.MustParseModule(fmt.Sprintf("%s\n%s := union({%s})", pkg, set, strings.Join(slices.Compact(parts), ", ")))
	}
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
