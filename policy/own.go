package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// ownRules are the operator's rules, compiled together with the built-in ones.
type ownRules struct {
	*program
	fault atomic.Pointer[string] // why they cannot be used
	files []Source               // tests included
	data  map[string]any
}

func (own *ownRules) problem() string {
	if fault := own.fault.Load(); fault != nil {
		return *fault
	}
	return ""
}

// anew gives the same rules without the memory of one that ran for too long.
func (own *ownRules) anew() *ownRules {
	if own.problem() != "" {
		return own
	}
	return &ownRules{program: own.program, files: own.files, data: own.data}
}

// These give every rule the schema of its input, without its having to ask.
var schemaScopes = []Source{schemaScope("gate"), schemaScope("audit"), schemaScope("call")}

func schemaScope(kind string) Source {
	const module = "# METADATA\n# scope: subpackages\n# schemas:\n#   - input: schema.%[1]s.data\npackage custom.%[1]s\n"
	return Source{Name: "remit/" + kind + "-scope.rego", Content: fmt.Appendf(nil, module, kind)}
}

const (
	maxOwnBytes       = 8 << 20
	ownCompileTimeout = 5 * time.Second
)

func compileOwn(sources []Source, limit time.Duration) *ownRules {
	if len(sources) == 0 {
		return nil
	}
	// OPA's compiler cannot be stopped, so one that takes too long is left behind.
	done := make(chan *ownRules, 1)
	go func() {
		own := &ownRules{}
		if err := own.compile(sources); err != nil {
			own.fault.Store(new(describe(err)))
		}
		done <- own
	}()
	select {
	case own := <-done:
		return own
	case <-time.After(limit):
		own := &ownRules{}
		own.fault.Store(new(fmt.Sprintf("compiling the rules (%s and any others) took more than %s", sources[0].Name, limit)))
		return own
	}
}

// checkSize refuses more Rego than can be compiled before each verdict. Long lists belong in data.json.
func checkSize(rules []Source) error {
	total := 0
	for _, file := range rules {
		total += len(file.Content)
		if total > maxOwnBytes {
			return fmt.Errorf("%s: the rules hold more than %d MiB of Rego in all; move long lists into a data.json",
				file.Name, maxOwnBytes>>20)
		}
	}
	return nil
}

func (own *ownRules) compile(sources []Source) (err error) {
	own.files, own.data, err = unpack(sources)
	if err != nil {
		return err
	}
	rules := withoutTests(own.files)
	if err := checkSize(rules); err != nil {
		return err
	}
	modules, err := withBuiltIn(rules)
	if err != nil {
		return err
	}
	if err := checkLayout(modules, rules); err != nil {
		return err
	}
	compiler := newCheckingCompiler()
	compiler.Compile(modules)
	if compiler.Failed() {
		return compiler.Errors
	}
	if err := checkReferences(compiler, rules, own.data); err != nil {
		return err
	}
	own.program = newProgram(compiler, own.data)
	return nil
}

// dataWith gives the operator's data beside the schemas of some inputs.
func (own *ownRules) dataWith(schemas []string) map[string]any {
	data := schemaData(schemas...)
	maps.Copy(data, own.data)
	return data
}

// ownQuestions are those that reach the operator's rules.
var ownQuestions = []string{"verdict.denials_in_batch", "verdict.added_to_call", "review.added"}

// withBuiltIn parses the operator's files, and adds the built-in rules that they use or that ask them.
func withBuiltIn(files []Source) (map[string]*ast.Module, error) {
	parsed, err := parseAll(slices.Concat(schemaScopes, files))
	if err != nil {
		return nil, err
	}
	needed := newSelection()
	for _, question := range ownQuestions {
		needed.add(builtInRef(question))
	}
	for _, file := range files {
		if strings.HasPrefix(file.Name, "remit/") {
			return nil, fmt.Errorf("%s: the folder remit is kept for the built-in policy", file.Name)
		}
		for _, rule := range parsed[file.Name].Rules {
			needed.addUsedBy(rule, parsed[file.Name], nil)
		}
	}
	modules, err := needed.modules()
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
	for _, name := range inputKinds {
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
