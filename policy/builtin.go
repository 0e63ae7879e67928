package policy

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
)

//go:embed rego
var embedded embed.FS

var allPackages = []string{"lib", "access", "gate", "audit", "call", "verdict", "review"}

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
	schemas := map[string]any{
		"gate": embeddedJSON("schema/gate"), "audit": embeddedJSON("schema/audit"), "call": embeddedJSON("schema/call"),
	}
	return map[string]any{"remit": map[string]any{"schema": schemas}}
}

func embeddedJSON(folder string) (document any) {
	text, _ := embedded.ReadFile("rego/remit/" + folder + "/data.json")
	_ = json.Unmarshal(text, &document) // a schema that is absent matches nothing
	return document
}
