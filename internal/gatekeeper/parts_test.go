package gatekeeper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/invopop/jsonschema"
	"github.com/open-policy-agent/opa/v1/ast"
)

const regoFolder = "../../policy/rego/remit"

// A rule that read a fact which its part is not given would never fire.
func TestEachPartReadsOnlyTheFactsThatItIsGiven(t *testing.T) {
	given := map[string]any{
		"card": cardFacts{}, "standing": standingFacts{}, "dispatch": dispatchFacts{}, "worker": workerFacts{},
		"folder": folderFacts{}, "engine": engineFacts{}, "container": containerFacts{},
		"grants": grantsFacts{}, "approval": approvalFacts{}, "kernel": kernelFacts{},
	}
	entries, err := os.ReadDir(regoFolder + "/gate")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			facts := given[entry.Name()]
			if facts == nil {
				t.Fatal("remit never asks this part")
			}
			if faults := typeFaults(t, entry.Name(), facts); len(faults) > 0 {
				t.Errorf("add the fact to %T, or move the rule to a part that has it: %v", facts, faults)
			}
		})
	}
	if faults := typeFaults(t, "container", engineFacts{}); len(faults) == 0 {
		t.Error("the facts of another part pass too")
	}
}

func typeFaults(t *testing.T, part string, facts any) ast.Errors {
	scope := fmt.Sprintf("# METADATA\n# schemas:\n#   - input: schema.facts\npackage remit.gate.%s\n", part)
	modules := map[string]*ast.Module{
		"scope.rego": ast.MustParseModuleWithOpts(scope, ast.ParserOptions{ProcessAnnotation: true}),
	}
	for _, folder := range []string{"lib", "access", "gate/" + part} {
		files, _ := filepath.Glob(filepath.Join(regoFolder, folder, "*.rego"))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasSuffix(file, "_test.rego") {
				continue
			}
			if strings.Contains(string(text), "data.remit.gate") {
				t.Errorf("%s uses another part, whose facts it lacks; take the value from input.derived", file)
			}
			module, err := ast.ParseModule(file, string(text))
			if err != nil {
				t.Fatal(err)
			}
			module.Comments = nil // their metadata names other schemas
			modules[file] = module
		}
	}
	var schema any
	text, err := json.Marshal((&jsonschema.Reflector{Anonymous: true, DoNotReference: true}).Reflect(facts))
	if err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatal("no schema", err)
	}
	delete(schema.(map[string]any), "$schema")
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.MustParseRef("schema.facts"), schema)
	compiler := ast.NewCompiler().WithSchemas(schemas).WithUseTypeCheckAnnotations(true)
	compiler.Compile(modules)
	return compiler.Errors
}
