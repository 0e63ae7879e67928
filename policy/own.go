package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

// ownRules are the operator's rules, compiled together with the built-in ones.
type ownRules struct {
	problem         string
	files           []Source // tests included
	data            map[string]any
	verdict, review rego.PreparedEvalQuery
}

// These give every rule the schema of its input, without its having to ask.
var schemaScopes = []Source{schemaScope("gate"), schemaScope("audit")}

func schemaScope(kind string) Source {
	const module = "# METADATA\n# scope: subpackages\n# schemas:\n#   - input: schema.%[1]s.data\npackage custom.%[1]s\n"
	return Source{Name: "remit/" + kind + "-scope.rego", Content: fmt.Appendf(nil, module, kind)}
}

func compileOwn(sources []Source) *ownRules {
	if len(sources) == 0 {
		return nil
	}
	own := &ownRules{}
	if err := own.compile(sources); err != nil {
		own.problem = describe(err)
	}
	return own
}

func (own *ownRules) compile(sources []Source) (err error) {
	if own.files, own.data, err = unpack(sources); err != nil {
		return err
	}
	rules := withoutTests(own.files)
	modules, err := withBuiltIn(rules)
	if err == nil {
		err = checkLayout(modules, rules)
	}
	if err != nil {
		return err
	}
	compiler := newCheckingCompiler()
	if compiler.Compile(modules); compiler.Failed() {
		return compiler.Errors
	}
	if err := checkReferences(compiler, rules, own.data); err != nil {
		return err
	}
	store := newStore(own.allData())
	if own.review, err = prepare(compiler, store, "data.remit.review.added"); err != nil {
		return err
	}
	own.verdict, err = prepare(compiler, store,
		"data.remit.verdict.decision with data.remit.gate.decision as input.builtIn with input as input.facts")
	return err
}

func (own *ownRules) allData() map[string]any {
	data := builtInData()
	maps.Copy(data, own.data)
	return data
}

func withBuiltIn(files []Source) (map[string]*ast.Module, error) {
	modules, err := builtInModules(allPackages...)
	if err != nil {
		return nil, err
	}
	parsed, err := parseAll(slices.Concat(schemaScopes, files))
	for _, file := range files {
		if err == nil && (modules[file.Name] != nil || strings.HasPrefix(file.Name, "remit/")) {
			err = fmt.Errorf("%s: the folder remit is kept for the built-in policy", file.Name)
		}
	}
	maps.Copy(modules, parsed)
	return modules, err
}

// newCheckingCompiler checks types against the inputs' schemas, and knows no way to the network,
// the clock or randomness. The one exception validates the input for the built-in policy.
func newCheckingCompiler() *ast.Compiler {
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.AllowNet = []string{}
	capabilities.Builtins = slices.DeleteFunc(slices.Clone(capabilities.Builtins), func(builtin *ast.Builtin) bool {
		return builtin.Nondeterministic && builtin.Name != ast.JSONMatchSchema.Name
	})
	schemas := ast.NewSchemaSet()
	for _, name := range []string{"gate", "audit"} {
		schemas.Put(ast.MustParseRef("schema."+name+".data"), embeddedJSON("schema/"+name))
	}
	return ast.NewCompiler().WithCapabilities(capabilities).WithSchemas(schemas).WithUseTypeCheckAnnotations(true)
}

// describe puts OPA's errors on one line, each with its file and line.
func describe(err error) string {
	var all ast.Errors
	if !errors.As(err, &all) {
		return strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "evaluate policy: ")), " ")
	}
	var faults []string
	for _, fault := range all[:min(len(all), 3)] {
		text := fault.Message
		if detail, ok := fault.Details.(*ast.RefErrInvalidDetail); ok && len(detail.OneOf) > 0 {
			text += fmt.Sprintf(" (the keys there are %v)", detail.OneOf)
		}
		if fault.Location != nil {
			text = fmt.Sprintf("%s:%d: %s", fault.Location.File, fault.Location.Row, text)
		}
		faults = append(faults, text)
	}
	return strings.Join(faults, "; ")
}
